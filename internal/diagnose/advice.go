package diagnose

import (
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
)

const (
	upgradeLock  = "The lock file holds a version that the changed constraint refuses. Run `tfdev tf init -upgrade`."
	migrateState = "Run `tfdev tf init -migrate-state` to take the state along."
)

// advice gives the next step for a diagnostic that holds a phrase. The first row that fits wins.
var advice = []struct{ phrase, fix string }{
	{"does not match configured version constraint", upgradeLock},
	{"doesn't match the updated version constraints", upgradeLock},
	{"Backend configuration changed", migrateState},
	{"Can't ask approval for state migration", migrateState},
	{
		"No value for required variable",
		"Give it with --var, --var-file, a tfvars file, or TF_VAR_NAME in the environment or an --env-file.",
	},
	{
		"Unable to Upgrade Resource State",
		"The schema's Version was raised. Give the resource an UpgradeState for each earlier one, as its users will need.",
	},
	{
		"Unable to Upgrade Resource Identity",
		"The identity's Version was raised. Give the resource an UpgradeIdentity for each earlier one.",
	},
	{
		"Unable to Read Previously Saved State",
		"An attribute's type has changed. Raise the schema's Version, and convert the old values in UpgradeState.",
	},
	{
		"managed by newer provider version",
		"The schema's Version is lower than the one in the state. It must never go down.",
	},
	{
		"no schema available for",
		"The state holds a resource type that this build lacks, as after a rename. " +
			"Keep the old type until users have moved, with MoveState on the new one.",
	},
	{
		"Missing Resource Identity After",
		"The resource has an identity schema, so Create, Read and Update must each set resp.Identity.",
	},
	{
		"Error acquiring the state lock",
		"An engine is running in this workspace outside tfdev. Let it finish, then try again.",
	},
}

func advise(p *report.Problem, _ *engine.Outcome) bool {
	text := oneLine(p.What, p.Detail)
	for _, row := range advice {
		if strings.Contains(text, row.phrase) {
			p.Fix = row.fix
			return true
		}
	}
	return false
}
