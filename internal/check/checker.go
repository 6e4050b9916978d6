package check

import (
	"context"
	"errors"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/check/against"
	"github.com/tfdev/tfdev/internal/check/deep"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// A checker is one run in one workspace.
type checker struct {
	*lab.Lab
	opts Options
	// outline is that of the deep check, if there is to be one.
	outline deep.Outline
	trial   *workspace.Trial
	// narrowed, if set, are the resources that applies are aimed at.
	narrowed []string
	// variation is that of the last apply.
	variation workspace.Variation
	table     Table
	// unplaced are the errors that are about no row.
	unplaced report.Problems
	// applied is the state that the first apply left.
	applied  *tfstate.State
	seen     map[string]*sightings
	log      []report.Log
	outcomes []probe.Outcome
}

// sightings are what the checks have seen of one object, for later checks to go by.
type sightings struct {
	// plan is that of the last look. Its Before is what Read gave. It is nil if the plan failed.
	plan *tfjson.Change
	// found says that Read has found the object.
	found bool
	// restless says that every plan would make it anew.
	restless bool
	way      lab.ImportWay
	// imported is the plan of its import. It is nil if none worked.
	imported *tfjson.Change
	// refreshed holds the attributes that Read was seen to take from the API.
	refreshed []string
	// leaves says why the object may outlast its Delete. It is empty if it was seen to go.
	leaves string
}

func (k *checker) of(address string) *sightings {
	if k.seen[address] == nil {
		k.seen[address] = &sightings{leaves: "it was not seen to be destroyed"}
	}
	return k.seen[address]
}

// A step is one or more checks. It fails only if the run cannot go on: what it finds goes in the table.
type step func(context.Context) error

// run fills the table. past is nil without --against.
func (k *checker) run(ctx context.Context, past *earlier) error {
	// What an earlier comparison left would have the names of this run's objects.
	if err := against.Sweep(ctx, k.Lab); err != nil {
		return err
	}
	k.trial = k.Session.StartTrial()
	k.Listen = k.hear
	err := k.aim()
	if err == nil {
		err = runSteps(ctx, k.checkApply, k.checkPlan, k.checkImport, k.noteOutcomes,
			k.checkRefresh, k.judgeImports, k.checkUpdates)
	}
	if err == nil {
		err = k.checkDestroy(ctx)
	}
	// Whatever has happened, what was made must go.
	leftovers := k.destroy(proc.Patient(ctx), workspace.Scope{Trial: k.trial})
	k.Listen = nil
	err = errors.Join(err, ctx.Err())
	if err == nil && len(k.table.Resources) == 0 {
		return errors.Join(k.nothingToCheck(), leftovers)
	}
	if err == nil {
		k.checkSecrets()
		err = k.lookAgain(ctx)
	}
	if k.opts.Deep && err == nil && leftovers == nil {
		err, leftovers = k.checkDeep(ctx), k.destroyTrial(proc.Patient(ctx))
	}
	if past != nil && err == nil && leftovers == nil {
		err = k.checkAgainst(ctx, past)
	}
	return errors.Join(k.unplaced.Join(), err, leftovers)
}

func runSteps(ctx context.Context, steps ...step) error {
	for _, run := range steps {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (k *checker) nothingToCheck() error {
	if len(k.opts.Types) > 0 {
		return &report.Problem{
			What: "the workspace has no resource of a type that --type picks, so there is nothing to check",
			Fix:  "Add one to " + k.Session.Dir() + ", or use --examples.",
		}
	}
	return &report.Problem{
		What: "the workspace has none of this provider's resources, so there is nothing to check",
		Fix:  "Add one of each type to " + k.Session.Dir() + ".",
	}
}

// types lists the resource types that are to be checked.
func (k *checker) types() []string {
	all := slices.Sorted(maps.Keys(k.Schema.ResourceSchemas))
	return slices.DeleteFunc(all, func(name string) bool { return !k.opts.wants(name) })
}

// objects lists those in the state that have a row.
func (k *checker) objects() []*tfstate.Object {
	return slices.DeleteFunc(k.Session.ProviderObjects(), func(o *tfstate.Object) bool { return !k.table.has(o.Address) })
}
