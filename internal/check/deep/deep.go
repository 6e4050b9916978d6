// Package deep tries other values than the author's, on copies of the workspace's objects.
//
// A lane is one copy, which takes a few steps on one argument. In a round, every lane takes its next step, so that one
// plan, one apply, one more plan and one import serve them all. What a step shows is a sighting; conclude turns
// those into findings, one for each cause.
package deep

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// A Subject is one of the workspace's objects, as the plain checks saw it.
type Subject struct {
	Object *tfstate.Object
	// Unfit says why it must not be copied. It is empty if it may be.
	Unfit string
	// Way imports it. It is zero if no import worked.
	Way lab.ImportWay
	// Goes says that Read was seen to lose it after its Delete.
	Goes bool
}

// Options are what a run goes by.
type Options struct {
	Outline  Outline
	Subjects []Subject
	// Applied is the state in which the subjects existed.
	Applied *tfstate.State
	Trial   *workspace.Trial
	// Known are the findings so far, which are not made again.
	Known finding.List
	// Wants picks the data sources to try, and WantsProvider says whether to try the provider block.
	Wants         func(typeName string) bool
	WantsProvider bool
	// SeeksDefaults creates twice without each argument, which tells a default from a value that is made up each time.
	SeeksDefaults bool
}

// A Result is what a run has found, and how far it looked.
type Result struct {
	Findings finding.List
	Tried    map[string]*Tried
	Outcomes []probe.Outcome
	// Objects and Steps count what it did. Refused counts the Creates that it takes to have made nothing.
	Objects, Steps, Refused int
}

// Tried is what was tried of one type. Arguments go by their dotted names.
type Tried struct {
	UpdateRan bool
	// Changed holds those that the provider was given another value for.
	Changed map[string]bool
	// Why says why another was not.
	Why map[string]string
}

// A run is one deep check.
type run struct {
	*lab.Lab
	Options
	Result
	origins []*origin
	// waiting lanes have no object yet. words counts the unique words given out.
	waiting, active []*lane
	words           int
	sightings       []sighting
	// ofPlainCopies are the scouts' sightings. They have no argument, so they are neither weighed nor made smaller.
	ofPlainCopies []*sighting
	// stopped says, for a type, why no more of it is made.
	stopped map[string]string
}

// Run leaves objects in the workspace's state, for the caller to destroy.
// With an error, it still returns what it found.
func Run(ctx context.Context, l *lab.Lab, opts Options) (Result, error) {
	r := &run{Lab: l, Options: opts, Result: Result{Tried: map[string]*Tried{}}, stopped: map[string]string{}}
	var err error
	phases := []func(context.Context) error{r.makeOrigins, r.scout, r.vary}
	if opts.Outline.only == nil {
		phases = append(phases, r.crowd, r.probeUnknowns)
	}
	for _, phase := range phases {
		if err == nil {
			err = errors.Join(phase(ctx), ctx.Err())
		}
	}
	cases := conclude(r.sightings, r.origins, r.Known)
	if err == nil {
		err = r.shrink(ctx, cases)
	}
	return r.Result, errors.Join(err, r.report(slices.Concat(r.ofPlainCopies, cases)))
}

func (r *run) tried(typeName string) *Tried {
	if r.Tried[typeName] == nil {
		r.Tried[typeName] = &Tried{Changed: map[string]bool{}, Why: map[string]string{}}
	}
	return r.Tried[typeName]
}

// noteChanged also notes each block around the argument.
func (r *run) noteChanged(a *probe.Argument) {
	steps := strings.Split(a.Name, ".")
	for i := range steps {
		r.tried(a.Seed.Object.Type).Changed[strings.Join(steps[:i+1], ".")] = true
	}
}

func (r *run) noteWhy(a *probe.Argument, why string) { r.tried(a.Seed.Object.Type).Why[a.Name] = why }

// leaveAlone gives one reason for all of a type's arguments that have none yet.
func (r *run) leaveAlone(typeName, why string) {
	for _, name := range r.Fields(typeName).ArgumentNames() {
		if r.tried(typeName).Why[name] == "" {
			r.tried(typeName).Why[name] = why
		}
	}
}

// Prefix starts every unique word of the run with this seed, and so is in the name of all that it makes.
func Prefix(seed int) string { return "tfd" + base36(seed, 4) }

// Seeds is the number of different seeds.
const Seeds = 36 * 36 * 36 * 36

// word returns a new unique word. They have one length, so none is the start of another.
func (r *run) word() string {
	r.words++
	return Prefix(r.Outline.Seed) + base36(r.words, 3)
}

func base36(n, width int) string {
	digits := strings.Repeat("0", width) + strconv.FormatInt(int64(n), 36)
	return digits[len(digits)-width:]
}

// vary starts a lane for each argument of each type.
func (r *run) vary(ctx context.Context) error {
	copyable := slices.DeleteFunc(slices.Clone(r.origins), func(o *origin) bool { return !o.copyable })
	for _, pick := range r.Outline.picks(copyable) {
		if pick.argument.IsFixed() {
			r.noteWhy(pick.argument, pick.argument.WhyLeftAlone())
			continue
		}
		r.startSearch(pick.origin, pick.argument)
	}
	return r.explore(ctx)
}

// crowd changes an argument of an object that has every other one set, as only a value that is there can be erased.
func (r *run) crowd(ctx context.Context) error {
	const mostMovers = 2
	for _, o := range r.origins {
		var movers []success
		base := o.BaseWith(o.advice)
		plain := base
		for _, s := range o.successes {
			fitsBase := len(s.argument.Path) == 1 && !s.argument.Invented && !s.value.RawEquals(probe.Elsewhere)
			if !fitsBase || r.hasSighting(o, s.argument.Name) {
				continue
			}
			if s.inPlace && len(movers) < mostMovers {
				movers = append(movers, s)
			}
			if s.argument.Present().IsNull() {
				base = probe.With(base, s.argument.Path, s.value)
			}
		}
		for _, s := range movers {
			first := probe.Step{Kind: probe.Setup, Value: s.argument.Present()}
			if !probe.With(base, s.argument.Path, first.Value).RawEquals(plain) {
				r.queue(&lane{origin: o, argument: s.argument, base: base, role: crowding}, first, change(s.value))
			}
		}
	}
	return r.explore(ctx)
}

func change(value cty.Value) probe.Step { return probe.Step{Kind: probe.Change, Value: value} }

func (r *run) hasSighting(o *origin, argument string) bool {
	return slices.ContainsFunc(r.sightings, func(s sighting) bool {
		return s.origin == o && s.attribute == argument && s.cause != finding.Erased
	})
}
