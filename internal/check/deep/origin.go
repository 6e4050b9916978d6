package deep

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/example"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// An origin is one of the workspace's objects, and what the run has learned of its copies.
type origin struct {
	*probe.Seed
	advice probe.Advice
	way    lab.ImportWay
	// ignored are the attributes that the settings say no import gives.
	ignored []string
	// isLive says that the object exists, and copyable that a copy has been seen to be another object.
	isLive, copyable bool
	// goes says that Read was seen to lose it after its Delete.
	goes bool
	// ownParent is set where a parent can have only one such child, so that each copy needs a copy of the parent.
	ownParent *origin

	// noise holds the attributes that are wrong in a plain copy, and restless says that its plan is never empty.
	noise    []string
	restless bool
	// imported is what an import of a plain copy gives.
	imported any

	successes []success
	updates   updates
	// without gives, by argument, what the API holds for an object that was created without it.
	without map[string]any
	// replacedByUnknown holds the arguments for which an unknown value plans a replacement.
	replacedByUnknown map[string]bool
}

// A success is an argument's first other value that the provider took.
type success struct {
	argument *probe.Argument
	value    cty.Value
	inPlace  bool
}

// makeOrigins applies the workspace's objects that may be copied, as their copies need the same parents.
func (r *run) makeOrigins(ctx context.Context) error {
	var objects []*tfstate.Object
	var targets []string
	unfit := map[string]string{}
	for _, s := range r.Subjects {
		if why := WhyLeftAlone(r.Lab, s.Object, r.Applied); why != "" {
			r.leaveAlone(s.Object.Type, why)
			continue
		}
		objects, unfit[s.Object.Address] = append(objects, s.Object), r.whyUnfit(s)
		if unfit[s.Object.Address] == "" {
			targets = append(targets, s.Object.Resource())
		}
	}
	if len(targets) > 0 {
		opts := workspace.ApplyOptions{Targets: slices.Compact(targets), Trial: r.Trial}
		// An object that failed in the plain checks is unfit, so this error is a new one.
		if result, err := r.Session.Apply(ctx, r.Build, opts); err != nil && len(result.Changes) == 0 {
			return err
		}
	}
	state := r.Session.State()
	var live, gone []*tfstate.Object
	for _, o := range objects {
		if again := state.Find(o.Address); again != nil && again.Status == "" && unfit[o.Address] == "" {
			live = append(live, again)
		} else {
			gone = append(gone, o)
		}
	}
	origins, err := originsOf(r.Lab, slices.Concat(r.Seeds(live, state), r.Seeds(gone, r.Applied)))
	for _, o := range origins {
		i := slices.IndexFunc(r.Subjects, func(s Subject) bool { return s.Object.Address == o.Object.Address })
		o.way, o.isLive = r.Subjects[i].Way, slices.Contains(live, o.Object)
		o.goes = r.Subjects[i].Goes
		if why := unfit[o.Object.Address]; why != "" {
			r.leaveAlone(o.Object.Type, why)
		} else if !o.isLive {
			r.leaveAlone(o.Object.Type, o.Object.Address+" could not be created a second time")
		}
	}
	r.origins = origins
	return err
}

// whyUnfit adds to a subject's own reason that of a parent, which would have to be made again for it.
func (r *run) whyUnfit(s Subject) string {
	if s.Unfit != "" {
		return s.Unfit
	}
	needs := r.Needs(s.Object)
	for _, other := range r.Subjects {
		if other.Unfit != "" && slices.Contains(needs, tfconf.ParseAddress(other.Object.Address).Resource()) {
			return "it needs " + other.Object.Address + ", which has to be mended first"
		}
	}
	return ""
}

// WhyLeftAlone says why an object of the workspace may not be touched at all, or nothing. state has its neighbours.
func WhyLeftAlone(l *lab.Lab, o *tfstate.Object, state *tfstate.State) string {
	kept := keptResources(l)
	switch {
	case slices.Contains(l.Settings(o.Address).Skip, "deep"):
		return "skipped by check.resources"
	case kept[tfconf.ParseAddress(o.Address).Resource()] || l.Session.Protects(o.Address),
		l.Session.Protects(o.Type + "." + Prefix(0)):
		return "it is protected"
	case !l.CanCopy(o):
		return "its provider block cannot be named from the root module"
	}
	for _, resource := range l.Needs(o) {
		if kept[resource] {
			return "it belongs to " + resource + ", which is protected"
		}
	}
	for _, other := range state.Objects {
		isKept := kept[tfconf.ParseAddress(other.Address).Resource()]
		if isKept && len(other.ID()) > 2 && slices.Contains(tfstate.Leaves(o.Attributes), other.ID()) {
			return "it names " + other.Address + ", which is protected"
		}
	}
	return ""
}

// keptResources holds those whose objects tfdev keeps, or will once they exist.
func keptResources(l *lab.Lab) map[string]bool {
	kept, config := map[string]bool{}, l.Session.Config()
	for _, k := range l.Session.Verdicts(workspace.Rebuild).Kept() {
		kept[tfconf.ParseAddress(k.Address).Resource()] = true
	}
	lifecycle := config.Lifecycle()
	for _, a := range config.Resources() {
		guard, _ := lifecycle.Block(a)
		if guard != tfconf.NoGuard || lifecycle.Imported(a) || l.Session.Protects(a.String()) {
			kept[a.Resource()] = true
		}
	}
	return kept
}

// originsOf adds to each seed what the settings, the examples and the other seeds say of its arguments.
func originsOf(l *lab.Lab, seeds []*probe.Seed) (origins []*origin, _ error) {
	seen := map[string]map[string][]cty.Value{}
	for _, seed := range seeds {
		seen[seed.Object.Type] = map[string][]cty.Value{}
	}
	for _, seed := range slices.Concat(seeds, seedsInExamples(l, seen)) {
		seed.AddValuesTo(seen[seed.Object.Type])
	}
	for _, seed := range seeds {
		settings := l.Settings(seed.Object.Address)
		values, err := probe.ParseValues(seed.Fields, settings.Values)
		for _, name := range settings.Fixed {
			if err == nil && !slices.Contains(seed.Fields.ArgumentNames(), name) {
				err = fmt.Errorf("%s is not one of its arguments", name)
			}
		}
		if err != nil {
			return nil, &report.Problem{
				What: fmt.Sprintf("check.resources is wrong for %s: %v", seed.Object.Type, err),
				Fix:  "Correct it under fixed or values. Its arguments are: " + strings.Join(seed.Fields.ArgumentNames(), ", "),
			}
		}
		origins = append(origins, &origin{
			Seed: seed, ignored: settings.Ignore,
			advice:  probe.Advice{Fixed: settings.Fixed, Values: values, Seen: seen[seed.Object.Type]},
			without: map[string]any{}, replacedByUnknown: map[string]bool{},
		})
	}
	return origins, nil
}

// Arguments lists those that a run would try in these seeds: each argument of each type once.
func Arguments(l *lab.Lab, seeds []*probe.Seed) (arguments []*probe.Argument, _ error) {
	origins, err := originsOf(l, seeds)
	for _, p := range pickArguments(origins) {
		arguments = append(arguments, p.argument)
	}
	return arguments, err
}

func seedsInExamples(l *lab.Lab, types map[string]map[string][]cty.Value) (seeds []*probe.Seed) {
	for _, e := range example.Find(l.Tools.Project, l.Tools.Engine.Kind) {
		if !slices.ContainsFunc(e.Uses, func(use example.Use) bool { return types[use.Name] != nil }) {
			continue
		}
		config, _ := tfconf.Load(e.Dir, tfconf.Options{}) // What it could read is enough.
		for _, a := range config.Resources() {
			if types[a.Type()] != nil {
				// With attributes, though none, it takes no stand-in for what only an engine could work out.
				o := &tfstate.Object{Address: a.String(), Type: a.Type(), Attributes: map[string]any{}}
				seeds = append(seeds, probe.NewSeed(o, l.Fields(a.Type()), config.Written(a), probe.Surroundings{}))
			}
		}
	}
	return seeds
}

// A pick is an argument, in the object that it is tried in.
type pick struct {
	origin   *origin
	argument *probe.Argument
}

// pickArguments takes each argument of each type once: in the first object that sets it, or else that has the block for
// it, or else in the first of all.
func pickArguments(origins []*origin) (picks []pick) {
	index := map[string]int{}
	for _, o := range origins {
		for _, a := range o.Arguments(o.advice) {
			key := o.Object.Type + " " + a.Name
			if i, taken := index[key]; !taken {
				index[key], picks = len(picks), append(picks, pick{o, a})
			} else if first := picks[i].argument; a.IsWritten() && !first.IsWritten() || first.Invented && !a.Invented {
				picks[i] = pick{o, a}
			}
		}
	}
	return picks
}

// originOf returns an object's, or nil.
func (r *run) originOf(o *tfstate.Object) *origin {
	if i := slices.IndexFunc(r.origins, func(other *origin) bool { return other.Object.Address == o.Address }); i >= 0 {
		return r.origins[i]
	}
	return nil
}

// parentOf returns the origin that a link leads to, if that can be copied as it is.
func (r *run) parentOf(link probe.Link) *origin {
	if parent := r.originOf(link.To); parent != nil && parent.copyable && parent.ownParent == nil {
		return parent
	}
	return nil
}
