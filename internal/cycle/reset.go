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
	// Stranded counts the objects that may exist outside the state.
	Stranded int `json:"stranded,omitempty"`

	opts ResetOptions
}

func (Reset) Type() string { return "reset" }

// mostListed bounds each list but that of the forgotten objects, which is the user's last sight of them.
const mostListed = 20

func (r Reset) Lines() []report.Line {
	lines := []report.Line{r.headline()}
	list := func(mark string, objects []string) {
		for _, object := range objects {
			lines = append(lines, report.Plain.Linef("  %s %s", mark, object))
		}
	}
	list("-", r.Destroyed[:min(len(r.Destroyed), mostListed)])
	list("?", r.Forgotten)
	list("=", r.Restored[:min(len(r.Restored), mostListed)])
	for _, kept := range r.Kept[:min(len(r.Kept), mostListed)] {
		lines = append(lines, report.Dim.Linef("  kept %s", kept))
	}
	if r.Backup != "" {
		lines = append(lines, report.Dim.Linef("  backup: %s", r.Backup))
	}
	if r.Stranded > 0 {
		lines = append(lines, report.Warn.Linef("%s", report.StrandedLine(r.Stranded)))
	}
	return lines
}

func (r Reset) headline() report.Line {
	destroyed := report.Count(len(r.Destroyed), "object")
	switch {
	case !r.OK:
		return report.Bad.Linef("reset failed, after destroying %s", destroyed)
	case r.opts.Undo:
		restored := report.Count(len(r.Restored), "object")
		return report.Good.Linef("restored the records of %s; an object that was destroyed stays destroyed", restored)
	case len(r.Forgotten) > 0:
		return report.Warn.Linef("cleared the state, and left %s behind", report.Count(len(r.Forgotten), "object"))
	case len(r.Kept) > 0:
		return report.Good.Linef("destroyed %s; the state stays, for %d kept", destroyed, len(r.Kept))
	}
	return report.Good.Linef("destroyed %s, and cleared the state and the lock entry", destroyed)
}

// Reset destroys what tfdev created in the workspace, then clears the state and the lock entry.
func (c *Cycle) Reset(ctx context.Context, opts ResetOptions) (err error) {
	access := workspace.Own
	if opts.Yes || opts.Undo {
		access = workspace.Visit
	}
	session, err := c.workspace.Open(ctx, access)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	result := Reset{opts: opts}
	switch {
	case opts.Undo:
		err = session.Undo(ctx)
		result.Restored = tfstate.Addresses(session.State().Objects)
	case opts.Forget:
		var left []*tfstate.Object
		left, err = session.Forget()
		result.Forgotten = tfstate.Describe(left)
	default:
		result.Destroyed, result.Kept, err = c.destroyAll(ctx, session, opts.Yes)
	}
	if err == nil && !opts.Undo && len(session.State().Objects) == 0 {
		err = session.RemoveLockEntries()
	}
	if opts.Undo || len(result.Destroyed)+len(result.Forgotten) > 0 {
		result.Backup = session.LastBackup()
	}
	result.OK, result.Stranded = err == nil, session.Stranded()
	if result.OK || len(result.Destroyed) > 0 {
		c.tools.Reporter.Report(result)
	}
	return err
}

func (c *Cycle) destroyAll(
	ctx context.Context, session *workspace.Session, anyOrigin bool,
) (destroyed []string, kept []report.Kept, err error) {
	scope := workspace.Scope{AllProviders: true, AnyOrigin: anyOrigin}
	doomed, created := session.Doomed(scope), session.Doomed(workspace.Scope{AllProviders: true})
	if len(doomed) > len(created) {
		c.tools.Reporter.Report(&report.Problem{
			Warning: true,
			What:    "destroying these, as --yes asks, though tfdev did not create them all",
			Objects: tfstate.Describe(doomed),
		})
	}
	destroyed, err = session.Destroy(ctx, scope, func() (build.Build, error) { return c.tools.Build(ctx) })
	return destroyed, session.Verdicts(scope).Kept(), err
}
