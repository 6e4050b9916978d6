package against

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/check/deep"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// A trial is an input under an address of its own, so that one plan can hold hundreds.
type trial struct {
	input
	word string
	// old and now are the two builds' answers.
	old, now answer
}

func (t *trial) address() string { return t.object().Type + "." + t.word }

// compareTrials has both builds plan each input over their own reading of the same object. Nothing is applied.
func (r *run) compareTrials(ctx context.Context) error {
	seeds := r.old.Seeds(r.nameable(r.comparable()), r.session.State())
	arguments, err := deep.Arguments(r.old, seeds)
	if err != nil {
		return err
	}
	var trials []*trial
	add := func(in input) *trial {
		trials = append(trials, &trial{input: in, word: r.word()})
		return trials[len(trials)-1]
	}
	unchanged := map[*probe.Seed]*trial{}
	for _, seed := range seeds {
		unchanged[seed] = add(input{seed: seed})
		add(input{seed: seed, isNew: true})
	}
	for _, a := range arguments {
		if r.isShared(a.Seed.Object, a.Name) {
			for _, in := range inputsFor(a) {
				add(in)
			}
		}
	}
	// The engine's time grows faster than the number of blocks, and a command line has its limit.
	const mostAtOnce = 300
	for some := range slices.Chunk(trials, mostAtOnce) {
		if err := r.planTrials(ctx, r.old, r.oldView, some, func(t *trial) *answer { return &t.old }); err != nil {
			return err
		}
		if err := r.planTrials(ctx, r.new, r.newView, some, func(t *trial) *answer { return &t.now }); err != nil {
			return err
		}
	}
	for _, t := range trials {
		r.judgeTrial(t, unchanged[t.seed])
	}
	return nil
}

// nameable leaves out the objects whose provider block the root module cannot name.
func (r *run) nameable(objects []*tfstate.Object) []*tfstate.Object {
	return slices.DeleteFunc(objects, func(o *tfstate.Object) bool {
		isOutOfReach := !r.old.CanCopy(o)
		if isOutOfReach {
			r.skip(o, finding.Behaviour, unknown("its provider block cannot be named from the root module"))
		}
		return isOutOfReach
	})
}

func (r *run) planTrials(ctx context.Context, with *lab.Lab, v view, trials []*trial, into func(*trial) *answer) error {
	// A secret is written as the author's expression, which may refer to any other object.
	var around []*tfstate.Object
	for _, o := range r.session.State().Objects {
		if isOurs := slices.Contains(r.tools.Project.Addresses(), o.Provider); !isOurs || v.read[o.Address] != nil {
			around = append(around, v.recordOf(o, with))
		}
	}
	var records []*tfstate.Object
	trialOf := map[string]*trial{}
	for _, t := range trials {
		records, trialOf[t.address()] = append(records, v.recordOf(t.object(), with).InRoot(t.word)), t
	}
	base := without(r.session.Config(), v.refused)
	try := func(records []*tfstate.Object) (report.Problems, error) {
		overlay, state := files{r.fileOf("tfdev-unknown"): []byte(probe.UnknownSource)}, slices.Clone(around)
		maps.Copy(overlay, base)
		for _, record := range records {
			t := trialOf[record.Address]
			overlay[r.fileOf(t.word)] = t.configuration(with)
			if !t.isNew {
				state = append(state, record)
			}
		}
		op := engine.Op{NoRefresh: true, Targets: tfstate.Addresses(records)}
		plan, problems, err := with.Plan(ctx, workspace.Variation{Files: overlay}, state, op)
		if plan == nil {
			return traceToFiles(problems, trials), err
		}
		changes := engine.ByAddress(plan.ResourceChanges)
		for _, record := range records {
			into(trialOf[record.Address]).change = changes[record.Address]
		}
		return nil, nil
	}
	return lab.Isolate(ctx, records, try, func(f lab.Failure) { into(trialOf[f.Object.Address]).refusal = f.Cause })
}

func (t *trial) configuration(with *lab.Lab) []byte {
	block := with.PlainCopy(t.seed, t.word, t.values())
	block.Word = uniqueWord
	if t.isUnknown {
		block.Unknown = t.argument.Path
	}
	return block.HCL()
}

// traceToFiles names the trial of each error that has only a place.
func traceToFiles(problems report.Problems, trials []*trial) report.Problems {
	for _, p := range problems {
		i := slices.IndexFunc(trials, func(t *trial) bool { return filepath.Base(p.File) == t.word+".tf" })
		if i >= 0 && len(p.Objects) == 0 {
			p.Objects = []string{trials[i].address()}
		}
	}
	return problems
}

// judgeTrial goes by the object's unchanged trial too: what is wrong there would be wrong in every other.
func (r *run) judgeTrial(t, unchanged *trial) {
	o := t.object()
	switch {
	case unchanged.old.change == nil || unchanged.now.change == nil:
		why := "no plan"
		if refusal := firstRefusal(unchanged.old, unchanged.now); refusal != nil {
			why = refusal.What
		}
		r.skip(o, finding.Behaviour, unknown("other values were not tried, as a copy of its block fails: "+why))
		return
	case !t.isNew && (unchanged.old.change.Actions.Replace() || unchanged.now.change.Actions.Replace()):
		r.skip(o, finding.Behaviour, unknown("changes were not tried, as every plan replaces it"))
		return
	case t == unchanged:
		return // That is the upgrade check's.
	}
	r.Inputs++
	show := func(attribute string, value any) string { return r.new.Show(o, attribute, value) }
	j := judge{
		fields: r.old.Fields(o.Type), show: show, unchanged: unchanged,
		isShared: func(attribute string) bool { return r.isShared(o, attribute) },
	}
	for _, c := range j.contrasts(t) {
		values := []finding.Value{{Text: t.words(show)}, {Label: r.Past.Ref, Text: c.old}, {Label: "this build", Text: c.now}}
		evidence := finding.Evidence{Attribute: c.attribute, Values: values}
		r.differ(o, finding.Behaviour, Difference{Cause: c.cause, Evidence: evidence})
	}
}

func firstRefusal(a, b answer) *report.Problem {
	if a.refusal != nil {
		return a.refusal
	}
	return b.refusal
}
