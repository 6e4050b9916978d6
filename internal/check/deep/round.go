package deep

import (
	"context"
	"errors"
	"slices"

	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/workspace"
)

// mostAtOnce bounds the objects that exist together. The engine writes its whole state after each change,
// so without a bound the time would grow with the square of their number.
const mostAtOnce = 100

// explore runs rounds until every lane has ended.
func (r *run) explore(ctx context.Context) error {
	for r.admit(); len(r.active) > 0; r.admit() {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := r.round(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) round(ctx context.Context) error {
	expected := max(r.Steps, r.Outline.Steps)
	defer report.Running(r.Tools.Reporter, "deep check: %d of about %d steps taken", r.Steps, expected)()
	draft, err := r.plan(ctx)
	if draft != nil && ctx.Err() == nil {
		err = r.take(ctx, draft)
	}
	if err != nil || ctx.Err() != nil {
		return err
	}
	return r.sweep(ctx)
}

// admit starts waiting lanes while there is room.
func (r *run) admit() {
	alive := 0
	for _, l := range r.active {
		alive += l.objects()
	}
	for len(r.waiting) > 0 && alive+r.waiting[0].objects() <= mostAtOnce {
		l := r.waiting[0]
		r.waiting = r.waiting[1:]
		why := r.stopped[l.origin.Object.Type]
		if r.Objects+l.objects() > r.Outline.MostObjects {
			why = "the run had made as many objects as it said it would"
		}
		if why != "" {
			r.leaveAlone(l.origin.Object.Type, why)
			continue
		}
		l.word = r.word()
		r.active, r.Objects, alive = append(r.active, l), r.Objects+l.objects(), alive+l.objects()
	}
}

// busy lists the lanes that have a step to take.
func (r *run) busy() []*lane {
	return slices.DeleteFunc(slices.Clone(r.active), func(l *lane) bool { return len(l.steps) == 0 })
}

// plan plans every lane's step. One error fails a whole plan, so the lanes that are refused go on to their next step,
// and it plans again. It returns nil if none has a step left.
func (r *run) plan(ctx context.Context) (*workspace.Draft, error) {
	for lanes := r.busy(); len(lanes) > 0 && ctx.Err() == nil; lanes = r.busy() {
		draft, problems, err := r.draft(ctx, lanes)
		if draft != nil || err != nil {
			return draft, err
		}
		if !slices.ContainsFunc(lanes, func(l *lane) bool { return lab.ErrorAbout(problems, l.address()) != nil }) {
			if problems, err = r.narrowDown(ctx, lanes, problems); err != nil {
				return nil, err
			}
		}
		for _, l := range lanes {
			if cause := lab.ErrorAbout(problems, l.address()); cause != nil {
				r.settle(l, attempt{failure: cause, said: saidOf(problems, l.address())})
			}
		}
	}
	return nil, nil
}

func (r *run) draft(ctx context.Context, lanes []*lane) (*workspace.Draft, report.Problems, error) {
	var targets []string
	for _, l := range lanes {
		targets = append(targets, l.address())
		if l.hasSpare {
			targets = append(targets, r.spareOf(l.argument).Object.Type+"."+l.word+spareEnding)
		}
	}
	draft, problems, err := r.Session.Draft(ctx, r.Build, r.files(lanes), targets)
	trace(problems, addressesOf(lanes))
	return draft, problems, err
}

// narrowDown finds a lane behind an error that names none, by halves. It fails if the error is no lane's.
func (r *run) narrowDown(ctx context.Context, lanes []*lane, problems report.Problems) (report.Problems, error) {
	for len(lanes) > 1 && ctx.Err() == nil {
		half := lanes[:len(lanes)/2]
		draft, _, err := r.draft(ctx, half)
		if err != nil {
			return nil, err
		}
		if draft == nil {
			lanes = half
		} else {
			lanes = lanes[len(half):]
		}
	}
	draft, own, err := r.draft(ctx, lanes[:1])
	switch {
	case err != nil:
		return nil, err
	case draft != nil, !lab.IsBug(lab.FirstError(own)) && lab.ErrorAbout(own, lanes[0].address()) == nil:
		return nil, problems
	}
	lab.FirstError(own).Objects = []string{lanes[0].address()}
	return own, nil
}

// take applies a draft, looks at what came of it, and moves each lane on.
func (r *run) take(ctx context.Context, draft *workspace.Draft) error {
	lanes, pace := r.busy(), workspace.Together
	if slices.ContainsFunc(lanes, func(l *lane) bool { return !l.isProven() }) {
		pace = workspace.OneAtATime
	}
	outcome, problems, err := draft.Apply(ctx, pace)
	if err != nil {
		return err
	}
	trace(problems, addressesOf(lanes))
	neverReached := blameCrash(outcome, problems, addressesOf(lanes))
	if pace == workspace.OneAtATime {
		err = r.Session.Acquit(neverReached)
	}
	planned, state := engine.ByAddress(draft.Plan.ResourceChanges), r.Session.State()
	attempts := map[*lane]*attempt{}
	for _, l := range lanes {
		a := &attempt{planned: planned[l.address()], failure: lab.ErrorAbout(problems, l.address())}
		a.saved, a.said = state.Find(l.address()), saidOf(problems, l.address())
		isDone := slices.ContainsFunc(outcome.Completed, func(c engine.Change) bool {
			return c.Resource.Address == l.address() && c.Action != report.Delete
		})
		if a.planned != nil && (isDone || a.failure != nil || a.planned.Actions.NoOp()) {
			attempts[l] = a
		}
	}
	if len(attempts) == 0 {
		return errors.Join(err, problems.Err(), errors.New("the deep check cannot go on, as its apply did nothing"))
	}
	err = errors.Join(err, r.observe(ctx, lanes, attempts))
	for _, l := range lanes {
		if a := attempts[l]; a != nil && err == nil {
			r.settle(l, *a)
		}
	}
	return errors.Join(err, r.acquit())
}

// blameCrash gives a crash to the first object that failed with no error of its own. With one object at a time,
// the provider was gone for the later ones, which it returns.
func blameCrash(
	outcome *engine.Outcome, problems report.Problems, addresses map[string]string,
) (neverReached []string) {
	i := slices.IndexFunc(problems, func(p *report.Problem) bool { return p.Kind == report.ProviderCrashed })
	if i < 0 {
		return nil
	}
	for _, failed := range outcome.Errored {
		named := wordsIn(failed.Resource.Address, addresses)
		switch {
		case problems[i].Objects != nil:
			neverReached = append(neverReached, failed.Resource.Address)
		case len(named) == 1 && lab.ErrorAbout(problems, named[0]) == nil:
			problems[i].Objects = named
		}
	}
	return neverReached
}

// acquit takes the failed Creates that made nothing off the list of what may be stranded.
func (r *run) acquit() error {
	var addresses []string
	for _, l := range r.active {
		if !l.mayHaveLeft && l.failedCreate == nil {
			addresses = append(addresses, l.address())
		}
	}
	return r.Session.Acquit(addresses)
}
