package against

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfdev/tfdev/internal/check/deep"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// applyEarlier has the old build create the objects.
func (r *run) applyEarlier(ctx context.Context) (err error) {
	r.earlier = r.readEarlier()
	if err := r.stageEarlier(ctx); err != nil {
		return r.notCompared(err)
	}
	if r.new, err = lab.New(ctx, r.session, r.tools, r.today.Build); err != nil {
		return err
	}
	if r.old, err = lab.New(ctx, r.session, r.tools, r.Past.Build); err != nil {
		return err
	}
	if r.unapplied, err = r.apply(ctx, r.old, nil); err != nil {
		return r.notCompared(err)
	}
	r.created = r.sampleState()
	state := r.session.State()
	for _, o := range slices.Concat(state.Objects, state.Data) {
		isWhole := o.Status == "" && r.unapplied[o.Address] == nil
		if isWhole && slices.Contains(r.tools.Project.Addresses(), o.Provider) {
			r.objects, r.Compared[r.addressToday(o.Address)] = append(r.objects, o), true
		}
	}
	if len(r.unapplied) == 0 {
		return nil
	}
	if len(r.objects) == 0 {
		return r.notCompared(r.unapplied[slices.Min(slices.Collect(maps.Keys(r.unapplied)))])
	}
	return r.stageEarlier(ctx)
}

func (r *run) notCompared(err error) error {
	cause := lab.FirstError(report.ProblemsOf(err))
	if cause.Kind == report.Interrupted {
		return err
	}
	return &report.Problem{
		What:   "nothing was compared, as the build at " + r.Past.Ref + " cannot apply the workspace: " + cause.What,
		Detail: cause.Detail,
		Fix:    "Check with --workspace in a folder that it can apply, or with --schema-only.",
	}
}

// apply applies the stage, less some blocks. A plan that fails for one block applies none, so the others then get
// a turn without it. It returns the errors by the addresses that they name, or else one that names none.
func (r *run) apply(ctx context.Context, with *lab.Lab, leftOut []string) (map[string]*report.Problem, error) {
	failures := map[string]*report.Problem{}
	for ctx.Err() == nil {
		overlay := without(r.session.Config(), slices.Concat(leftOut, resourcesOf(failures)))
		opts := workspace.ApplyOptions{Variation: workspace.Variation{Files: overlay}}
		result, err := r.session.Apply(ctx, with.Build, opts)
		if err == nil {
			return failures, nil
		}
		before := len(failures)
		var rejected []string
		for _, p := range r.trace(report.ProblemsOf(err), overlay) {
			for _, address := range p.Objects {
				if failures[address] == nil && !p.Warning && tfconf.ParseAddress(address).Type() != "" {
					failures[address] = p
				}
				if deep.IsRejection(p) {
					rejected = append(rejected, address)
				}
			}
		}
		if len(failures) == before {
			return failures, err
		}
		if err := r.session.Acquit(rejected); err != nil || len(result.Changes) > 0 {
			return failures, err
		}
	}
	return failures, ctx.Err()
}

// trace names the block of each error that has a line and no address, as those about a block's form do.
func (r *run) trace(problems report.Problems, overlay files) report.Problems {
	config := r.session.Config()
	for _, p := range problems {
		content, isOverlaid := overlay[p.File]
		if !isOverlaid {
			content = config.Files[p.File]
		}
		i := slices.IndexFunc(config.Modules, func(m *tfconf.Module) bool { return m.Dir == filepath.Dir(p.File) })
		if name := blockAt(content, p.Line); len(p.Objects) == 0 && i >= 0 && name != "" {
			p.Objects = []string{slices.Concat(config.Modules[i].Path, tfconf.ParseAddress(name)).Resource()}
		}
	}
	return problems
}

// blockAt names the resource, the data source or the module call around a line, or nothing.
func blockAt(content []byte, line int) string {
	file, _ := hclsyntax.ParseConfig(content, "", hcl.InitialPos)
	for _, b := range file.Body.(*hclsyntax.Body).Blocks {
		isAround := b.Range().Start.Line <= line && line <= b.Range().End.Line
		if isAround && slices.Contains([]string{"resource", "data", "module"}, b.Type) {
			return nameOf(b.Type, b.Labels)
		}
	}
	return ""
}

// errorFor returns the failure that names an object or its block, or nil.
func errorFor(failures map[string]*report.Problem, address string) *report.Problem {
	for _, named := range slices.Sorted(maps.Keys(failures)) {
		if tfconf.ParseAddress(named).Covers(tfconf.ParseAddress(address)) {
			return failures[named]
		}
	}
	return nil
}

// whyAbsent says why the old build did not make one of today's objects.
func (r *run) whyAbsent(address string) Skip {
	a, ref := tfconf.ParseAddress(address), r.Past.Ref
	if r.Past.Schema.Of("resource", a.Type()) == nil {
		return Skip{Reason: "its type is new since " + ref}
	}
	if cause := errorFor(r.unapplied, address); cause != nil {
		return unknown("the build at " + ref + " cannot apply it: " + cause.What)
	}
	for _, needed := range r.today.Session.Config().Needs(a).Resources {
		if slices.Contains(resourcesOf(r.unapplied), needed) {
			return unknown("it needs " + needed + ", which the build at " + ref + " cannot apply")
		}
	}
	isCompared := func(o *tfstate.Object) bool { return o.Type == a.Type() && !isData(o) }
	if slices.ContainsFunc(r.objects, isCompared) {
		return Skip{Reason: "other objects of its type stand for it in the workspace of " + ref}
	}
	return unknown("it needs something that is protected, or new since " + ref)
}
