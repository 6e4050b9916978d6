package against

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/deep"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// compareBare has the old build create one object of each type without its optional arguments, and plans over that.
// SDKv2 stores "", 0 or false for many of those, which a port then wants to change to null.
func (r *run) compareBare(ctx context.Context) error {
	seeds := r.old.Seeds(r.nameable(r.comparable()), r.session.State())
	arguments, err := deep.Arguments(r.old, seeds)
	if err != nil {
		return err
	}
	blocks, originals := files{}, map[string]*tfstate.Object{}
	var replaced []*tfstate.Object
	for _, seed := range seeds {
		// In the original's place, a copy needs no name of its own, and is sure to be no second one of a kind.
		o, takesPlace := seed.Object, r.isLoose(seed.Object)
		values := barest(seed, arguments, takesPlace)
		mayBeMade := r.isDue(o, finding.Upgrade) && r.MayCopy(r.addressToday(o.Address))
		if values.IsNull() || !mayBeMade || !takesPlace && !probe.IsNamed(values) {
			continue
		}
		if takesPlace {
			replaced = append(replaced, o)
		}
		word := r.word()
		blocks[r.fileOf(word)], originals[o.Type+"."+word] = r.old.Copy(seed, word, values).HCL(), o
	}
	if len(blocks) == 0 {
		return nil
	}
	failures, err := r.createBare(ctx, blocks, replaced)
	if err != nil {
		return err
	}
	var copies []*tfstate.Object
	for _, address := range slices.Sorted(maps.Keys(originals)) {
		if cause := failures[address]; cause != nil {
			const note = "no %s without its optional arguments was tried, as the build at %s cannot create one: %s"
			report.Notef(r.tools.Reporter, note, typeOf(address), r.Past.Ref, cause.What)
		} else if o := r.session.State().Find(address); o != nil {
			copies = append(copies, o)
		}
	}
	return r.judgeBare(ctx, copies, originals)
}

func (r *run) judgeBare(ctx context.Context, copies []*tfstate.Object, originals map[string]*tfstate.Object) error {
	now, err := r.look(ctx, r.new, copies)
	if err != nil {
		return err
	}
	copies = slices.DeleteFunc(copies, func(o *tfstate.Object) bool {
		change := now.answers[o.Address].change
		return change != nil && change.Actions.NoOp()
	})
	old, err := r.look(ctx, r.old, copies)
	known := len(r.Differences)
	for _, o := range copies {
		if was := old.answers[o.Address]; was.change != nil {
			r.judgeUpgrade(originals[o.Address], was, now.answers[o.Address], nil)
		}
	}
	for i := known; i < len(r.Differences); i++ {
		e := &r.Differences[i].Evidence
		e.Values = slices.Insert(e.Values, 0, finding.Value{Text: "in a copy without its optional arguments"})
	}
	return err
}

// barest returns a seed's values without all that may be left out. They are null if that takes none of the arguments
// that are tried in this seed, and so in no other of its type.
func barest(seed *probe.Seed, arguments []*probe.Argument, keepsNames bool) cty.Value {
	var fixed []string
	for _, a := range arguments {
		if a.Seed.Object.Type == seed.Object.Type && a.IsFixed() {
			fixed = append(fixed, a.Path[0])
		}
	}
	for _, a := range arguments {
		if a.Seed != seed || len(a.Path) > 1 || !a.IsWritten() {
			continue
		}
		values := a.Base
		if keepsNames {
			values = seed.Values
		}
		if bare := seed.Smallest(values, fixed...); probe.Get(bare, a.Path).IsNull() {
			return bare
		}
	}
	return probe.Unset
}

// isLoose reports whether an object is the only one of its block, and no other object rests on it.
func (r *run) isLoose(o *tfstate.Object) bool {
	block := resourceOf(o.Address)
	return !slices.ContainsFunc(r.session.State().Objects, func(other *tfstate.Object) bool {
		isSibling := other.Address != o.Address && resourceOf(other.Address) == block
		return isSibling || slices.Contains(r.old.Needs(other), block)
	})
}

// createBare returns the errors for the copies that the old build cannot create.
func (r *run) createBare(
	ctx context.Context, blocks files, replaced []*tfstate.Object,
) (map[string]*report.Problem, error) {
	var gone []string
	for _, o := range replaced {
		gone = append(gone, resourceOf(o.Address))
	}
	if len(replaced) > 0 {
		if err := r.destroy(ctx, workspace.Scope{Only: tfstate.Addresses(replaced)}); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(r.edit(without(r.session.Config(), gone)), r.edit(blocks), r.session.Reread()); err != nil {
		return nil, err
	}
	failures, err := r.apply(ctx, r.old, nil)
	if err != nil {
		return nil, err
	}
	return failures, errors.Join(r.edit(without(r.session.Config(), resourcesOf(failures))), r.session.Reread())
}
