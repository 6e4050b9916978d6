package against

import (
	"context"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// compareLooks does what a user does: it plans with today's build over what the old one applied.
func (r *run) compareLooks(ctx context.Context) (err error) {
	if r.oldView, err = r.look(ctx, r.old, r.objects); err != nil {
		return err
	}
	if r.newView, err = r.look(ctx, r.new, r.objects); err != nil {
		return err
	}
	// The files as they were say most, as an edit of the workspace is not the provider's doing. Today's decide where
	// users have to edit theirs too: after a break in the schema, and for a moved block.
	var toEdit []*tfstate.Object
	for _, o := range r.objects {
		now := r.newView.answers[o.Address]
		isMoved := r.addressToday(o.Address) != o.Address
		mustEdit := now.change == nil && (now.refusal == nil || r.isBroken(o))
		if !mustEdit {
			r.judgeUpgrade(o, r.oldView.answers[o.Address], now, nil)
		}
		if !isData(o) && (mustEdit || isMoved) {
			toEdit = append(toEdit, o)
		}
	}
	if err := r.lookWithTodaysFiles(ctx, toEdit); err != nil {
		return err
	}
	readAgain := func() (sample, error) {
		again, err := r.look(ctx, r.old, r.objects)
		return again.read, err
	}
	return r.compareSamples(finding.OtherRead, r.oldView.read, r.newView.read, readAgain, r.isPlanned)
}

// isPlanned reports whether the upgrade check has named an attribute already.
func (r *run) isPlanned(o *tfstate.Object, d delta.Difference) bool {
	return slices.ContainsFunc(r.Differences, func(known Difference) bool {
		return known.Subject == lab.Subject(o) && known.Evidence.Attribute == d.Attribute
	})
}

func (r *run) lookWithTodaysFiles(ctx context.Context, objects []*tfstate.Object) error {
	objects = slices.DeleteFunc(objects, func(o *tfstate.Object) bool {
		return r.today.Session.Config().Written(tfconf.ParseAddress(r.addressToday(o.Address))) == nil
	})
	if len(objects) == 0 {
		return nil
	}
	today, err := r.stageToday(ctx)
	if err != nil {
		return err
	}
	seen, err := r.look(ctx, r.new, objects)
	for _, o := range objects {
		then := r.applied.Written(tfconf.ParseAddress(o.Address))
		now := today.Written(tfconf.ParseAddress(r.addressToday(o.Address)))
		r.judgeUpgrade(o, r.oldView.answers[o.Address], seen.answers[o.Address], func(d delta.Difference) bool {
			return r.isEdit(o, d.Path[0], then, now)
		})
	}
	if err != nil {
		return err
	}
	return r.stageEarlier(ctx)
}

// isEdit reports whether today's workspace gives an argument another value for a reason of its own. One that has
// another type, or that may have taken another's place, is for the upgrader to get right.
func (r *run) isEdit(o *tfstate.Object, argument string, then, now *tfconf.Written) bool {
	old, new := r.old.Fields(o.Type), r.new.Fields(typeOf(r.addressToday(o.Address)))
	was, is := old.Field(argument), new.Field(argument)
	if was != nil {
		return is != nil && was.Type.Equals(is.Type) && !isSameText(then.Field(argument), now.Field(argument))
	}
	for _, f := range old.Fields {
		if new.Field(f.Name) == nil {
			return false
		}
	}
	return now.Field(argument) != nil
}

func isSameText(a, b *tfconf.Written) bool {
	if a == nil || b == nil {
		return a == b
	}
	for name := range a.Fields {
		if !isSameText(a.Fields[name], b.Fields[name]) {
			return false
		}
	}
	isSame := a.Text == b.Text && a.Value.RawEquals(b.Value)
	return isSame && len(a.Fields) == len(b.Fields) && slices.EqualFunc(a.Items, b.Items, isSameText)
}

// judgeUpgrade finds fault with what today's build plans and the old one does not. isEdit may be nil.
func (r *run) judgeUpgrade(o *tfstate.Object, old, now answer, isEdit func(delta.Difference) bool) {
	switch {
	case now.refusal != nil && old.refusal != nil:
		r.skip(o, finding.Upgrade, unknown("neither build can plan it: "+now.refusal.What))
	case now.refusal != nil:
		r.differ(o, finding.Upgrade, Difference{Cause: finding.Fails, Problem: now.refusal})
	case now.change == nil:
		r.skip(o, finding.Upgrade, unknown("it needs an object that this build cannot plan"))
	case !now.change.Actions.NoOp():
		r.judgeChange(o, old.change, now.change, isEdit)
	}
}

func (r *run) judgeChange(o *tfstate.Object, old, now *tfjson.Change, isEdit func(delta.Difference) bool) {
	fields := r.new.Fields(typeOf(r.addressToday(o.Address)))
	planned := delta.Planned(fields.Type, now)
	own := slices.DeleteFunc(newlyPlanned(r.old.Fields(o.Type).Type, old, planned), func(d delta.Difference) bool {
		return isEdit != nil && isEdit(d)
	})
	for _, d := range own {
		evidence := r.new.Evidence(o, d, "the plan "+actionOf(now)+" for", "the state has")
		r.differ(o, finding.Upgrade, Difference{Cause: finding.Changed, Evidence: evidence})
	}
	isExplained := len(own) > 0 || isEdit != nil && len(planned) > 0 || old != nil && actionOf(old) == actionOf(now)
	switch {
	case isExplained:
	case now.Before != nil && r.hasUnknownArgument(o, now):
		r.skip(o, finding.Upgrade, unknown("its plan follows another object's change"))
	default:
		evidence := finding.Evidence{Values: []finding.Value{{Label: "the plan", Text: actionOf(now)}}}
		r.differ(o, finding.Upgrade, Difference{Cause: finding.Changed, Evidence: evidence})
	}
}

// newlyPlanned leaves out the attributes that the old build never settles either.
func newlyPlanned(t cty.Type, old *tfjson.Change, planned []delta.Difference) []delta.Difference {
	restless := delta.Planned(t, old)
	return slices.DeleteFunc(slices.Clone(planned), func(d delta.Difference) bool {
		return slices.ContainsFunc(restless, func(other delta.Difference) bool { return delta.Overlap(d.Path, other.Path) })
	})
}

func (r *run) hasUnknownArgument(o *tfstate.Object, change *tfjson.Change) bool {
	config := r.session.Config()
	written := config.Written(tfconf.ParseAddress(finalName(config, o.Address)))
	return slices.ContainsFunc(delta.Unknowns(change.AfterUnknown), func(path []string) bool {
		return len(path) > 0 && written.Field(path[0]) != nil
	})
}

// actionOf words what a plan does to an object.
func actionOf(change *tfjson.Change) string {
	switch actions := change.Actions; {
	case actions.NoOp():
		return "leaves it as it is"
	case actions.Update():
		return "updates it"
	case actions.Replace():
		return "replaces it"
	case actions.Create():
		return "creates it"
	default:
		return strings.Trim(tfstate.Display(actions), `[]"`) + "s it"
	}
}
