// Package against looks for what a user would notice when today's build takes the place of an earlier one.
//
// The earlier build applies a workspace of its own, the stage. Both builds then get the same questions over copies of
// that state: a plan, an import, and a plan for each other value of each argument. Last, each creates the same objects.
// Where two answers differ, the earlier build is asked again, as a value that it does not repeat proves nothing.
package against

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/check/deep"
	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Options are what a run goes by.
type Options struct {
	Past  *schema.Past
	Wants func(typeName string) bool
	// MayCopy reports whether one more of today's object at an address may be made.
	MayCopy func(address string) bool
	// Then is given the earlier build at the end, in a workspace that it can apply and that has no objects.
	Then func(context.Context, *lab.Lab) error
}

// A Cell is one check of one object, which goes by the address that it has today.
type Cell struct {
	Address string
	Check   finding.Check
}

// A Skip is why a cell has no answer. Unknown says that it should have had one.
type Skip struct {
	Reason  string
	Unknown bool
}

// A Difference is one thing that a user would notice.
type Difference struct {
	Cell
	// Subject is a type, or lab.Data and a type.
	Subject string
	Cause   finding.Cause
	// Evidence has no attribute if it is about the whole object.
	Evidence finding.Evidence
	// Problem is the error of today's build, if that is the difference.
	Problem *report.Problem
}

// A Result is what a run has seen. A cell has passed if its object was compared, and it has no skip or difference.
type Result struct {
	Compared    map[string]bool
	Skips       map[Cell]Skip
	Differences []Difference
	// Inputs counts the configurations that both builds planned, beside the workspace's own.
	Inputs int
	// Absent says why one of today's objects is not among those that were compared.
	Absent func(address string) Skip
}

// A run is one comparison.
type run struct {
	Options
	Result
	*stage
	old, new *lab.Lab
	// earlier is the ref's own workspace, or else today's. applied is the stage, as the old build applied it.
	earlier, applied *tfconf.Config
	// moves has today's moved blocks.
	moves tfconf.Lifecycle
	// breaks are the breaking differences between the schemas.
	breaks schema.Differences
	// unapplied has the old build's errors, by the addresses that they name.
	unapplied map[string]*report.Problem

	// objects are this provider's in the stage's first state, and then its data sources' results.
	objects          []*tfstate.Object
	oldView, newView view
	created          sample
	words            int
	prefix           string
}

// Run compares. It leaves no object, and with an error it still returns what it saw.
func Run(ctx context.Context, today *lab.Lab, opts Options) (_ Result, err error) {
	r := &run{Options: opts, stage: stageOf(today), breaks: schema.Compare(opts.Past.Schema, today.Schema).Breaking()}
	r.moves, r.prefix = today.Session.Config().Lifecycle(), deep.Prefix(rand.N(deep.Seeds))
	r.Result = Result{Compared: map[string]bool{}, Skips: map[Cell]Skip{}, Absent: r.whyAbsent}
	defer func() { err = errors.Join(err, r.close(ctx)) }()
	for _, phase := range []struct {
		doing string
		run   func(context.Context) error
	}{
		{"applying with the build at %s", r.applyEarlier},
		{"planning over the state of %s", r.compareLooks},
		{"comparing imports with %s", r.compareImports},
		{"comparing plans with %s", r.compareTrials},
		{"planning over the barest objects of %s", r.compareBare},
		{"comparing creates with %s", r.compareCreates},
		{"checking the build at %s", func(ctx context.Context) error { return r.Then(ctx, r.old) }},
	} {
		done := report.Running(today.Tools.Reporter, phase.doing, r.Past.Ref)
		err = phase.run(ctx)
		done()
		if err = errors.Join(err, ctx.Err()); err != nil || len(r.objects) == 0 {
			// A cell that lacks some of its phases has not passed.
			clear(r.Compared)
			break
		}
	}
	return r.Result, err
}

func resourcesOf(failures map[string]*report.Problem) (resources []string) {
	for _, address := range slices.Sorted(maps.Keys(failures)) {
		resources = append(resources, resourceOf(address))
	}
	return resources
}

func resourceOf(address string) string { return tfconf.ParseAddress(address).Resource() }

func isData(o *tfstate.Object) bool { return tfconf.ParseAddress(o.Address).IsData() }

// addressToday follows today's moved blocks.
func (r *run) addressToday(address string) string {
	return r.moves.FinalName(tfconf.ParseAddress(address)).String()
}

func pathOf(o *tfstate.Object) string {
	if isData(o) {
		return "data source " + o.Type
	}
	return "resource " + o.Type
}

// isBroken reports whether the schemas alone show that the old configuration of an object may no longer do.
func (r *run) isBroken(o *tfstate.Object) bool {
	return slices.ContainsFunc(r.breaks, func(d schema.Difference) bool {
		return !d.StrandsState && delta.IsOrUnder(d.Path, pathOf(o))
	})
}

// isShared reports whether both schemas have an attribute, and the same kind of value in it.
func (r *run) isShared(o *tfstate.Object, attribute string) bool {
	was, is := r.old.Fields(lab.Subject(o)).Along(attribute), r.new.Fields(lab.Subject(o)).Along(attribute)
	if len(was) == 0 || len(was) != len(is) {
		return false
	}
	then, now := was[len(was)-1], is[len(is)-1]
	return then.IsBlock == now.IsBlock && then.Type.FriendlyName() == now.Type.FriendlyName()
}

// isDue reports whether the settings leave a check of an object in.
func (r *run) isDue(o *tfstate.Object, check finding.Check) bool {
	address := r.addressToday(o.Address)
	isWanted := r.Wants(o.Type) || r.Wants(tfconf.ParseAddress(address).Type())
	return isWanted && !slices.Contains(r.today.Settings(address).Skip, string(check))
}

func (r *run) cell(o *tfstate.Object, check finding.Check) Cell {
	return Cell{r.addressToday(o.Address), check}
}

// skip keeps a cell's first reason.
func (r *run) skip(o *tfstate.Object, check finding.Check, why Skip) {
	if _, has := r.Skips[r.cell(o, check)]; !has {
		r.Skips[r.cell(o, check)] = why
	}
}

func unknown(reason string) Skip { return Skip{Reason: reason, Unknown: true} }

// differ keeps the first evidence for each cause in each attribute of a type.
func (r *run) differ(o *tfstate.Object, check finding.Check, d Difference) {
	d.Cell, d.Subject = r.cell(o, check), lab.Subject(o)
	isRepeat := func(other Difference) bool {
		return other.Cell == d.Cell && other.Cause == d.Cause && other.Evidence.Attribute == d.Evidence.Attribute
	}
	if r.isDue(o, check) && !slices.ContainsFunc(r.Differences, isRepeat) {
		r.Differences = append(r.Differences, d)
	}
}

// word returns a new one, to name a block and its file by.
func (r *run) word() string {
	r.words++
	return fmt.Sprint(r.prefix, r.words)
}

func (r *run) fileOf(word string) string { return filepath.Join(r.dir, word+".tf") }

func finalName(config *tfconf.Config, address string) string {
	return config.Lifecycle().FinalName(tfconf.ParseAddress(address)).String()
}

func typeOf(address string) string { return tfconf.ParseAddress(address).Type() }
