package against

import (
	"context"
	"slices"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A sample holds the attributes that one build gave some objects, by address.
type sample map[string]any

// A suspect is a difference that may yet turn out to be chance, as that of two ids or two times is.
type suspect struct {
	object *tfstate.Object
	delta.Difference
}

// mostRepeats is above one, as a short list in a random order often comes twice in the same.
const mostRepeats = 2

// compareSamples reports where today's sample differs from the old build's, and that build repeats itself.
// The repeats come after today's, so that a value which grows with time shows as one that moves.
func (r *run) compareSamples(
	cause finding.Cause, old, now sample, repeat func() (sample, error),
	isExcused func(*tfstate.Object, delta.Difference) bool,
) error {
	var suspects []suspect
	for _, o := range r.objects {
		if old[o.Address] == nil || now[o.Address] == nil || !r.isDue(o, finding.Behaviour) {
			continue
		}
		for _, d := range delta.Between(r.old.Fields(lab.Subject(o)).Type, old[o.Address], now[o.Address], nil) {
			if !d.IsBlank() && !d.Under("timeouts") && r.isShared(o, d.Attribute) && !isExcused(o, d) {
				suspects = append(suspects, suspect{o, d})
			}
		}
	}
	for i := 0; i < mostRepeats && len(suspects) > 0; i++ {
		again, err := repeat()
		if err != nil {
			return err
		}
		suspects = slices.DeleteFunc(suspects, func(s suspect) bool {
			if again[s.object.Address] == nil {
				r.skip(s.object, finding.Behaviour, unknown("the build at "+r.Past.Ref+" failed when it was asked again"))
				return true
			}
			return isChance(s.Difference, delta.At(again[s.object.Address], s.Path...))
		})
	}
	for _, s := range suspects {
		evidence := r.new.Evidence(s.object, s.Difference, r.Past.Ref+" gives", "this build")
		r.differ(s.object, finding.Behaviour, Difference{Cause: cause, Evidence: evidence})
	}
	return nil
}

// isChance reports whether the old build's second value explains a difference. It never explains a missing one.
func isChance(d delta.Difference, again any) bool {
	isMissing := tfstate.Zero(d.Got) && !tfstate.Zero(again)
	return tfstate.Display(again) != tfstate.Display(tfstate.Undynamic(d.Want)) && !isMissing
}

func (r *run) sampleState() sample {
	values := sample{}
	for _, o := range r.session.State().Objects {
		if o.Status == "" {
			values[o.Address] = o.Attributes
		}
	}
	return values
}

// compareCreates has today's build create the same objects from the same files.
func (r *run) compareCreates(ctx context.Context) error {
	if err := r.destroy(ctx, everything); err != nil {
		return err
	}
	if err := r.stageEarlier(ctx); err != nil {
		return err
	}
	failures, err := r.apply(ctx, r.new, r.newView.refused)
	if err != nil {
		return err
	}
	created := r.sampleState()
	if err := r.destroy(ctx, everything); err != nil {
		return err
	}
	var again sample
	repeat := func() (sample, error) {
		_, err := r.apply(ctx, r.old, nil)
		if again = r.sampleState(); err != nil {
			return nil, err
		}
		return again, r.destroy(ctx, everything)
	}
	err = r.compareSamples(finding.OtherCreated, r.created, created, repeat, r.isNotComputed)
	if err == nil && again == nil && len(failures) > 0 {
		_, err = repeat()
	}
	for _, o := range r.objects {
		switch cause := errorFor(failures, o.Address); {
		case isData(o), cause == nil && created[o.Address] != nil:
		case cause == nil:
			r.skip(o, finding.Behaviour, unknown("this build did not get to create it"))
		case again[o.Address] == nil:
			r.skip(o, finding.Behaviour, unknown("neither build can create it a second time: "+cause.What))
		default:
			r.differ(o, finding.Behaviour, Difference{Cause: finding.Fails, Problem: cause})
		}
	}
	return err
}

// isNotComputed reports whether a plan has fixed a value before the create. Only SDKv2 may then store another.
func (r *run) isNotComputed(o *tfstate.Object, d delta.Difference) bool {
	along := r.old.Fields(o.Type).Along(d.Attribute)
	field := along[len(along)-1]
	return !field.Computed || field.Settable && r.isWritten(o, d.Path[0])
}

func (r *run) isWritten(o *tfstate.Object, argument string) bool {
	return r.applied.Written(tfconf.ParseAddress(o.Address)).Field(argument) != nil
}
