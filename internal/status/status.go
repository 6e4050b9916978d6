// Package status says whose each object is, what the next save would destroy, and what may be stranded.
package status

import (
	"context"
	"errors"
	"time"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/service"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/workspace"
)

// Options are the flags of tfdev status.
type Options struct {
	Dismiss, StopService bool
	// Arguments are the --var and --var-file flags.
	Arguments []tfconf.Var
}

// Status is the result of tfdev status.
type Status struct {
	Workspace string            `json:"workspace"`
	Mode      project.StateMode `json:"state"`
	// Remote says that the state is remote or encrypted, so that Objects is from tfdev's last run, and has no ids.
	Remote bool `json:"remote"`
	// Refused says why a cycle would not run here, if it would not.
	Refused   string     `json:"refused,omitempty"`
	Objects   []Object   `json:"objects"`
	Stranded  []Stranded `json:"stranded"`
	Dismissed bool       `json:"dismissed"`
}

// An Object is one in the state.
type Object struct {
	Address string        `json:"address"`
	ID      string        `json:"id,omitempty"`
	Origin  ledger.Origin `json:"origin"`
	Fate    Fate          `json:"fate"`
	Why     string        `json:"why"`
}

// A Fate is what the next cycle does to an object.
type Fate string

// The fates.
const (
	// Destroyed ones go when the build changes or, if they are tainted or have lost their block, in any cycle.
	Destroyed Fate = "destroy"
	// Kept ones are never destroyed unasked.
	Kept Fate = "keep"
	// Left ones are tfdev's, but only reset or an edit to their block destroys them.
	Left Fate = "leave"
)

// Stranded is an object that may exist outside the state.
type Stranded struct {
	// Address is empty if an apply was killed before tfdev heard what it would create.
	Address string       `json:"address"`
	ID      string       `json:"id,omitempty"`
	Cause   ledger.Cause `json:"cause"`
	Why     string       `json:"why"`
	Time    time.Time    `json:"time"`
}

func (Status) Type() string { return "status" }

// Run reports the status of the project's workspace and service. It builds nothing and starts no engine.
func Run(ctx context.Context, p *project.Project, opts Options, r report.Reporter) error {
	if opts.StopService {
		return service.Stop(ctx, p, r)
	}
	// The workspace comes first, as it tells which secrets to mask in the service's log.
	return errors.Join(reportWorkspace(ctx, p, opts, r), service.Report(p, r))
}

func reportWorkspace(ctx context.Context, p *project.Project, opts Options, r report.Reporter) error {
	env, err := p.Settings.WithoutMissingEnvFiles().Env(r)
	if err != nil {
		return err
	}
	config := tfconf.Options{
		Tofu: engine.LikelyKind(p.Settings, p.Workspace) == engine.Tofu,
		Env:  env,
		Vars: toolset.Vars(p.Settings, opts.Arguments),
	}
	how := workspace.SurveyOptions{Config: config, Reporter: r, Dismiss: opts.Dismiss}
	survey, err := workspace.TakeSurvey(ctx, p, how)
	if err != nil {
		return err
	}
	for _, warning := range survey.Warnings {
		r.Report(warning)
	}
	status := statusOf(survey, p.Settings.State)
	status.Dismissed = opts.Dismiss
	r.Report(status)
	return nil
}

func statusOf(survey workspace.Survey, mode project.StateMode) Status {
	status := Status{Workspace: survey.Dir, Mode: mode, Remote: survey.Hidden, Objects: []Object{}, Stranded: []Stranded{}}
	if refusals := report.ProblemsOf(survey.Refusal); len(refusals) > 0 && mode == project.Fresh {
		status.Refused = refusals[0].What
	}
	doomed, undeclared := setOf(survey.Doomed), setOf(survey.Undeclared)
	for _, v := range survey.Verdicts {
		o := Object{Address: v.Object.Address, ID: v.Object.ID(), Origin: v.Entry.Origin}
		switch {
		case v.Kept != ledger.NotKept:
			o.Fate, o.Why = Kept, v.Why()
		case status.Refused != "":
			o.Fate, o.Why = Left, "created by tfdev, but no cycle runs here"
		case undeclared[v.Object]:
			o.Fate, o.Why = Destroyed, "created by tfdev, and its block is gone"
		case v.Object.Status != "" || v.Object.Deposed != "":
			o.Fate, o.Why = Destroyed, "created by tfdev, and tainted or deposed by a failed apply"
		case mode == project.Keep:
			o.Fate, o.Why = Left, "created by tfdev; the state is kept over a rebuild"
		case doomed[v.Object]:
			o.Fate, o.Why = Destroyed, "created by tfdev"
		default:
			o.Fate, o.Why = Left, "created by tfdev, with another provider"
		}
		status.Objects = append(status.Objects, o)
	}
	for _, s := range survey.Strays {
		status.Stranded = append(status.Stranded, Stranded{s.Address, s.ID, s.Cause, s.Cause.Text(), s.Time})
	}
	return status
}

func setOf(objects []*tfstate.Object) map[*tfstate.Object]bool {
	set := make(map[*tfstate.Object]bool, len(objects))
	for _, o := range objects {
		set[o] = true
	}
	return set
}
