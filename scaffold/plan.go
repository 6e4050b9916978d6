// Package scaffold writes and edits the source of a Terraform provider.
//
// Each operation works out a [Plan] without touching the disk, or refuses with
// an [*Error]. [Plan.Apply] then writes all of it or none.
package scaffold

import (
	"errors"
	"slices"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/report"
)

// Plan is a set of file changes in one provider, worked out but not yet written.
type Plan struct {
	edits edit.Plan
}

// Doubt is a place that may need an edit by hand.
type Doubt struct {
	Path string // as it is after Apply, in the form of [Plan.Paths]
	Line int    // 0 for the whole file
	Text string
}

// Paths lists the files that Apply writes: sorted, relative to the provider's
// folder, with forward slashes.
func (p *Plan) Paths() []string { return p.edits.Paths() }

// Warnings are consequences of the plan that its author should hear of.
func (p *Plan) Warnings() []string { return slices.Clone(p.edits.Warnings) }

// Doubts lists what the plan leaves alone because it could mean something else.
func (p *Plan) Doubts() []Doubt {
	var doubts []Doubt
	for _, doubt := range p.edits.Doubts {
		doubts = append(doubts, Doubt(doubt))
	}
	return doubts
}

// Diff shows the plan as a unified diff, with git's headers for moved files.
func (p *Plan) Diff() string { return p.edits.Diff() }

// Apply writes the whole plan, or leaves the files as they were. If the process
// is killed meanwhile, every operation refuses the folder until [Recover] has run.
func (p *Plan) Apply() error { return publicError(p.edits.Apply()) }

// Recover undoes or finishes a plan whose Apply in root was cut short, and keeps
// every edit that was saved since. It returns a sentence that says which it did,
// or "" if the folder was whole.
func Recover(root string) (string, error) {
	const cutShort = "An earlier command was cut short while it wrote files in "
	recovery, err := edit.Recover(root)
	switch recovery {
	case edit.Undone:
		return cutShort + root + ". What it had written is now undone.", publicError(err)
	case edit.Finished:
		return cutShort + root + ". It is now finished.", publicError(err)
	}
	return "", publicError(err)
}

// Error is a refusal: the request cannot be met, and nothing was written.
type Error struct {
	What string // the cause
	Fix  string // the next step; may be empty
}

func (e *Error) Error() string {
	if e.Fix == "" {
		return e.What
	}
	return e.What + ": " + e.Fix
}

// publicError turns a refusal into the type that other modules can name.
func publicError(err error) error {
	if problem, ok := errors.AsType[*report.Problem](err); ok {
		return &Error{What: problem.What, Fix: problem.Fix}
	}
	return err
}

// planEdit plans a change to the provider in root.
func planEdit(root string, change func(*codebase.Codebase) error) (*Plan, error) {
	code, err := codebase.Open(root)
	if err != nil {
		return nil, publicError(err)
	}
	if err := change(code); err != nil {
		return nil, publicError(err)
	}
	return checked(code.Plan)
}

// checked refuses now what Apply would refuse later, so that a dry run tells the truth.
func checked(edits *edit.Plan) (*Plan, error) {
	if err := edits.Check(); err != nil {
		return nil, publicError(err)
	}
	return &Plan{edits: *edits}, nil
}
