package gen

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/self"
)

const releaseWorkflow = ".github/workflows/release.yml"

// ReleaseWorkflow adds to the plan the GitHub workflow that a new provider gets.
func ReleaseWorkflow(plan *edit.Plan) error {
	for _, path := range []string{releaseWorkflow, strings.TrimSuffix(releaseWorkflow, ".yml") + ".yaml"} {
		if edit.Exists(filepath.Join(plan.Root(), path)) {
			return &report.Problem{
				What: path + " already exists",
				Fix:  "remove it first; two workflows would both publish each tag",
			}
		}
	}
	if err := create(plan, releaseWorkflow, "provider/"+releaseWorkflow, nil); err != nil {
		return err
	}
	warnIfUnpinned(plan)
	return nil
}

// action is tfdev's own, at the version that writes the workflow. A build that was never released has only a branch.
func action() string { return self.Repository + "@" + cmp.Or(self.Tag(), "main") }

// warnIfUnpinned names the line of the plan's release workflow that hands the signing key to a branch.
func warnIfUnpinned(plan *edit.Plan) {
	if self.Tag() != "" {
		return
	}
	before, _, _ := strings.Cut(plan.File(releaseWorkflow).Text, action())
	plan.Warn("%s:%d gives the signing key to %s, a branch that can change, as this tfdev is not a released version. "+
		"Put a tag or a commit after the @ before you store the key.",
		releaseWorkflow, 1+strings.Count(before, "\n"), action())
}
