package migrate

import (
	"context"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/report"
)

// A Next is the command that compares the provider with what it was before a migration.
type Next struct {
	Command string `json:"command"`
	// HasRef is false if git has no commit to compare with, so that the command has a placeholder.
	HasRef bool `json:"has_ref"`
}

// Proof gives the command that proves a plan. It names the commit, since HEAD moves once the port is committed.
func Proof(ctx context.Context, plan *edit.Plan) Next {
	commit, err := git.Repo(plan.Root()).Commit(ctx, "HEAD")
	if err != nil {
		return Next{Command: "tfdev check --against REF"}
	}
	return Next{Command: "tfdev check --against " + git.Short(commit), HasRef: true}
}

// Type names the event.
func (Next) Type() string { return "next" }

// Lines tell of the command.
func (n Next) Lines() []report.Line {
	lines := []report.Line{report.Plain.Linef("To prove that users see no difference: %s", n.Command)}
	if !n.HasRef {
		lines = append(lines, report.Dim.Linef("REF is the provider from before this change. Git has no commit here."))
	}
	return lines
}
