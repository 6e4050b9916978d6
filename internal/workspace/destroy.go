package workspace

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/sandbox"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Destroy backs up the state and destroys the objects in scope, with the build and the configuration that
// made them. If those fail, the present configuration and then the build from newer get to try.
// The state is cleared only once it holds no objects.
// The addresses are those whose deletion the engine reported, and are returned with an error too.
func (s *Session) Destroy(ctx context.Context, scope Scope, newer func() (build.Build, error)) ([]string, error) {
	defer s.gate.Release()
	if err := s.read(ctx, Variation{}); err != nil {
		return nil, err
	}
	if s.store.Hidden() {
		return nil, refusal(s.store)
	}
	if err := s.dropDeletedRecords(ctx); err != nil {
		return nil, err
	}
	d := &destruction{Session: s, scope: scope}
	if doomed := s.Doomed(scope); len(doomed) > 0 {
		backup, err := s.store.BackUp()
		if err != nil {
			return nil, err
		}
		defer report.Running(s.tools.Reporter, "destroying %s", report.Count(len(doomed), "object"))()
		err = d.run(ctx, newer)
		slices.Sort(d.destroyed)
		d.destroyed = slices.Compact(d.destroyed)
		if err := errors.Join(err, backup.NoteDestroyed(d.destroyed)); err != nil {
			return d.destroyed, err
		}
	}
	if len(s.State().Objects) > 0 {
		return d.destroyed, nil
	}
	return d.destroyed, s.store.Clear()
}

// A destruction is the attempts at one destroy.
type destruction struct {
	*Session
	scope     Scope
	destroyed []string
	// firstFailure is why the build that is being tried has failed, if it has.
	firstFailure error
	// stopped is set when going on could hit another account.
	stopped error
}

func (d *destruction) run(ctx context.Context, newer func() (build.Build, error)) error {
	old, haveOld := d.oldBuild()
	if haveOld && d.tryBuild(ctx, old) {
		return nil
	}
	if d.stopped != nil {
		return d.stopped
	}
	ofOld := report.ProblemsOf(d.firstFailure)
	b, err := newer()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		d.failed(err)
		return d.gaveUp(report.ProblemsOf(d.firstFailure))
	case haveOld && b.ID == old.ID:
		// It is the same build, which has just failed.
		return d.gaveUp(ofOld)
	}
	d.firstFailure = nil
	switch {
	case d.tryBuild(ctx, b):
		if haveOld {
			Warn(d.tools.Reporter, inOldBuild(ofOld, nil))
			report.Notef(d.tools.Reporter, "the old build could not destroy its objects, so the new one did")
		}
		return nil
	case d.stopped != nil:
		return d.stopped
	}
	ofNew := report.ProblemsOf(d.firstFailure)
	return d.gaveUp(append(inOldBuild(ofOld, ofNew), ofNew...))
}

// inOldBuild marks problems as the old build's, and leaves out those that the new build has too.
func inOldBuild(ofOld, ofNew report.Problems) (marked report.Problems) {
	for _, p := range ofOld {
		same := func(other *report.Problem) bool {
			return other.What == p.What && (other.Detail == p.Detail || isCrash(p))
		}
		if slices.ContainsFunc(ofNew, same) {
			continue
		}
		old := *p
		old.What = "with the old build: " + p.What
		if filepath.Ext(p.File) == ".go" {
			old.Source = "" // The number is the old build's, but the text would be that of the file as it is now.
		}
		if isCrash(p) && slices.ContainsFunc(ofNew, isCrash) {
			old.Fix = "" // It names the file of the stack, which now holds the new build's.
		}
		marked = append(marked, &old)
	}
	return marked
}

func isCrash(p *report.Problem) bool { return p.Kind == report.ProviderCrashed }

func (d *destruction) gaveUp(reasons report.Problems) error {
	return errors.Join(reasons.Join(), &report.Problem{
		What:    "the destroy failed, so the state is kept, with these objects",
		Objects: tfstate.Describe(d.Doomed(d.scope)),
		Fix: "Fix the cause, in Delete or in the service, and run again: the new build gets to try.\n" +
			"To leave them behind: tfdev reset --forget",
	})
}

func (d *destruction) failed(err error) { d.firstFailure = cmp.Or(d.firstFailure, err) }

// tryBuild tries one build, on the configuration of the last apply and then on the present one.
func (d *destruction) tryBuild(ctx context.Context, b build.Build) (done bool) {
	then, now := d.store.Record().Applied, d.describeApply(b, sandbox.Take(d.config, nil))
	rerouting := d.rerouting(now)
	if then.Snapshot != "" && then.Snapshot != now.Snapshot {
		deleteStarted, err := d.tryAsApplied(ctx, b, rerouting)
		if err != nil && !deleteStarted {
			// Its providers may need installing, as after a change of engine.
			if ran, _ := d.Init(ctx); ran {
				deleteStarted, err = d.tryAsApplied(ctx, b, rerouting)
			}
		}
		d.failed(err)
		// Once a Delete has been called, the fault is not in the files, so the present ones would not help.
		if err == nil || deleteStarted || d.stopped != nil {
			return err == nil
		}
	}
	err := d.tryAsItIs(ctx, b, rerouting)
	d.failed(err)
	return err == nil
}

func (d *destruction) tryAsApplied(
	ctx context.Context, b build.Build, r ledger.Rerouting,
) (deleteStarted bool, err error) {
	snapshot, err := d.store.LastSnapshot()
	if err != nil {
		return false, err
	}
	// Format 1 holds the old value of an ephemeral variable, but the apply of a saved plan would take the new one.
	if snapshot.Format.Format == 1 && len(r.Variables) > 0 {
		return false, errors.New("an ephemeral variable has changed since the last apply")
	}
	site, err := d.siteAsApplied(ctx, b, snapshot)
	if err != nil {
		return false, err
	}
	defer site.Close()
	r.ProviderBlock = false // The snapshot has the old one.
	deleteStarted, err = d.trySite(ctx, b, site, r)
	if standIns := site.box.StandIns; err != nil && !deleteStarted && d.stopped == nil && len(standIns) > 0 {
		// The engine's own words would be about a value that the user never gave.
		return false, secretsWanted(standIns)
	}
	return deleteStarted, err
}

func secretsWanted(variables []string) error {
	return &report.Problem{
		What:    "the destroy could not be planned without these variables, which are secrets that tfdev does not store",
		Objects: variables,
		Fix:     "Give them as you did for the apply: with --var, --var-file or TF_VAR_NAME.",
	}
}

func (d *destruction) tryAsItIs(ctx context.Context, b build.Build, r ledger.Rerouting) error {
	if _, err := d.Init(ctx); err != nil {
		return err
	}
	site, err := d.site(ctx, b, nil)
	if err != nil {
		return err
	}
	_, err = d.trySite(ctx, b, site, r)
	return err
}
