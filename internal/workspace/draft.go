package workspace

import (
	"context"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A Draft is a saved plan of other files over the real state, for a caller that looks at it before it is applied.
type Draft struct {
	// Plan holds secrets in clear.
	Plan *tfjson.Plan

	session *Session
	build   build.Build
	files   map[string][]byte
	planned *plan
	apply   engine.Op
}

// Draft plans the targets. It returns the plan, or else the engine's errors, or else an error of tfdev's own.
func (s *Session) Draft(
	ctx context.Context, b build.Build, files map[string][]byte, targets []string,
) (*Draft, report.Problems, error) {
	defer s.gate.Release()
	if err := s.read(ctx, Variation{}); err != nil {
		return nil, nil, err
	}
	site, err := s.site(ctx, b, files)
	if err != nil {
		return nil, nil, err
	}
	defer site.Close()
	p := site.plan(ctx, engine.Op{Targets: append([]string{noTarget}, targets...), PlanFile: s.Scratch("draft.tfplan")})
	if p.Err != nil {
		return nil, s.Explain(ctx, b, p.Outcome), nil
	}
	shown, err := site.Runner.Show(ctx, p.op.PlanFile)
	if err != nil {
		return nil, nil, err
	}
	s.gate.Hide(s.tools.Secrets().InPlan(shown)...)
	return &Draft{Plan: shown, session: s, build: b, files: files, planned: p, apply: site.ApplyOf(p.op)}, nil, nil
}

// A Pace is how many objects the engine works on at once.
type Pace int

// The paces.
const (
	Together Pace = iota
	// OneAtATime keeps a crash over one object from cutting off the Create of another.
	OneAtATime
)

// Apply applies the draft, unless it would so much as update a kept object. A failed apply is no error here:
// the outcome and the problems tell of it.
func (d *Draft) Apply(ctx context.Context, pace Pace) (*engine.Outcome, report.Problems, error) {
	s := d.session
	defer s.gate.Release()
	if err := s.read(ctx, Variation{}); err != nil {
		return nil, nil, err
	}
	command, err := s.prepareApply(ledger.OwnApply, d.build, d.files)
	if err != nil {
		return nil, nil, err
	}
	if err := d.check(command); err != nil {
		return nil, nil, err
	}
	if err := s.serve(ctx, s.runner, d.build); err != nil {
		return nil, nil, err
	}
	if pace == OneAtATime {
		// Of two such arguments, the engine takes the later.
		arguments := s.config.Env["TF_CLI_ARGS_apply"] + " -parallelism=1"
		s.runner.UseEnv(project.Env(s.config.Env).With(project.Env{"TF_CLI_ARGS_apply": arguments}))
	}
	outcome, _, err := s.transact(ctx, s.applying(ctx, command, d.apply, d.planned, d.files))
	if err != nil {
		return nil, nil, err
	}
	return outcome, s.Explain(ctx, d.build, outcome), nil
}

func (d *Draft) check(command ledger.Command) error {
	s := d.session
	if rerouting := s.rerouting(command.Apply); rerouting.Any() {
		return &report.Problem{
			What: "the way to the API changed while objects were being tried: " + rerouting.String(),
			Fix:  "Run it again, and leave the provider block and its files as they are meanwhile.",
		}
	}
	verdicts, changes := s.Verdicts(Rebuild), inLedgerTerms(d.planned.Planned)
	if toKept := verdicts.KeptChanges(changes); len(toKept) > 0 {
		return &report.Problem{
			What:    "the apply would change protected objects, and a check leaves those as they are",
			Objects: slices.Sorted(maps.Keys(toKept)),
			Fix:     "Apply that change first with `tfdev up`.",
		}
	}
	return overruled(verdicts.CheckApply(changes, nil))
}

// Protects reports whether protect: would keep an object at this address.
func (s *Session) Protects(address string) bool {
	matches := func(text string) bool { return tfconf.NewPattern(text).Match(tfconf.ParseAddress(address)) }
	return slices.ContainsFunc(s.protection.Patterns, matches)
}

// Acquit takes addresses off the list of those whose Create may have left an object. It needs evidence.
func (s *Session) Acquit(addresses []string) error { return s.store.Acquit(addresses) }

// LastLog returns the provider's own lines from the last apply or destroy, with no secret masked.
func (s *Session) LastLog() []report.Log { return s.runner.LastLog() }
