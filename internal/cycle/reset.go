package cycle

import (
	"context"
	"errors"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// ResetOptions are the flags of tfdev reset.
type ResetOptions struct{ Yes, Forget, Undo bool }

// Reset is the result of tfdev reset.
type Reset struct {
	OK        bool          `json:"ok"`
	Destroyed []string      `json:"destroyed"`
	Kept      []report.Kept `json:"kept"`
	// Forgotten are the objects left behind, with their ids.
	Forgotten []string `json:"forgotten"`
	Restored  []string `json:"restored"`
	Backup    string   `json:"backup,omitempty"`

	opts ResetOptions
}

func (Reset) Type() string { return "reset" }

func (r Reset) Lines() (lines []report.Line) {
	list := func(mark string, objects []string) {
		for _, object := range objects {
			lines = append(lines, report.Plain.Linef("  %s %s", mark, object))
		}
	}
	switch {
	case !r.OK:
		lines = append(lines, report.Bad.Linef("reset failed, after destroying %s", report.Count(len(r.Destroyed), "object")))
	case r.opts.Undo:
		lines = append(lines, report.Good.Linef("restored the records of %s; an object that was destroyed stays destroyed", report.Count(len(r.Restored), "object")))
	case len(r.Forgotten) > 0:
		lines = append(lines, report.Warn.Linef("cleared the state, and left %s behind", report.Count(len(r.Forgotten), "object")))
	case len(r.Kept) > 0:
		lines = append(lines, report.Good.Linef("destroyed %s; the state stays, for %d kept", report.Count(len(r.Destroyed), "object"), len(r.Kept)))
	default:
		lines = append(lines, report.Good.Linef("destroyed %s, and cleared the state and the lock entry", report.Count(len(r.Destroyed), "object")))
	}
	list("-", r.Destroyed[:min(len(r.Destroyed), 20)])
	list("?", r.Forgotten)
	list("=", r.Restored[:min(len(r.Restored), 20)])
	for _, kept := range r.Kept[:min(len(r.Kept), 20)] {
		lines = append(lines, report.Dim.Linef("  kept %s", kept))
	}
	if r.Backup != "" {
		lines = append(lines, report.Dim.Linef("  backup: %s", r.Backup))
	}
	return lines
}

// Reset destroys what tfdev created in the workspace, then clears the state and the lock entry.
func (c *Cycle) Reset(ctx context.Context, opts ResetOptions) (err error) {
	access, scope := workspace.Own, workspace.Created
	if opts.Yes || opts.Undo {
		access, scope = workspace.Visit, workspace.Foreign
	}
	session, err := c.Workspace.Open(ctx, access, c.Command)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	result, hadObjects := Reset{opts: opts}, len(session.State.Objects) > 0
	switch {
	case opts.Undo:
		err = session.Undo(ctx)
		result.Restored, result.Backup = tfstate.Addresses(session.State.Objects), session.LastBackup()
	case opts.Forget:
		var left []*tfstate.Object
		left, err = session.Forget()
		result.Forgotten = workspace.Describe(left)
	default:
		if doomed := session.Doomed(scope); len(doomed) > len(session.Doomed(workspace.Created)) {
			c.Reporter.Report(&report.Problem{Warning: true, What: "destroying these, as --yes asks, though tfdev did not create them all", Objects: workspace.Describe(doomed)})
		}
		result.Destroyed, err = session.Destroy(ctx, scope, func() (build.Build, error) { return c.Build(ctx) })
		result.Kept = session.Kept(scope)
	}
	if err == nil && !opts.Undo && len(session.State.Objects) == 0 {
		err = session.Unlock()
	}
	if hadObjects && len(result.Destroyed)+len(result.Forgotten) > 0 {
		result.Backup = session.LastBackup()
	}
	if result.OK = err == nil; result.OK || len(result.Destroyed) > 0 {
		c.Reporter.Report(result)
	}
	return err
}
