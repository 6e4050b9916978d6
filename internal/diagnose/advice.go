package diagnose

import (
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// advice gives the next step for a diagnostic that holds a phrase.
var advice = []struct{ phrase, fix string }{
	{"does not match configured version constraint", "The lock file holds a version that the changed constraint refuses. Run `tfdev tf init -upgrade`."},
	{"doesn't match the updated version constraints", "The lock file holds a version that the changed constraint refuses. Run `tfdev tf init -upgrade`."},
	{"Backend configuration changed", "Run `tfdev tf init -migrate-state` to take the state along."},
	{"Can't ask approval for state migration", "Run `tfdev tf init -migrate-state` to take the state along."},
	{"No value for required variable", "Give it with --var, --var-file, a tfvars file, or TF_VAR_NAME in the environment or an --env-file."},
	{"Error acquiring the state lock", "An engine is running in this workspace outside tfdev. Let it finish, then try again."},
}

func (s Scene) advise(p *report.Problem) {
	text := strings.Join(strings.Fields(p.What+" "+p.Detail), " ") // The engine wraps its text.
	for _, known := range advice {
		if strings.Contains(text, known.phrase) {
			p.Fix = known.fix
			return
		}
	}
}
