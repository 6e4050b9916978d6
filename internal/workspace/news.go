package workspace

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/store"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// ErrRefused marks a workspace that tfdev will not work in as asked.
var ErrRefused = fmt.Errorf("refused: %w", report.ErrReported)

// refusal says why tfdev may not reset a state unasked. It is nil if it may.
func refusal(st *store.Store) error {
	dir, record := st.Files().Dir, st.Record()
	if st.Hidden() {
		return errors.Join(ErrRefused, &report.Problem{
			What: "the state of " + dir + " is in a remote backend, or encrypted, and tfdev never resets such a state",
			Fix:  "Use --state keep to apply over it, or try the provider in a workspace with a local state.",
		})
	}
	if len(st.State().Objects) == 0 || record.Accepted {
		return nil
	}
	problem := &report.Problem{
		What:    "the state in " + dir + " holds objects that tfdev did not create, so nothing was touched",
		Objects: tfstate.Addresses(st.State().Objects),
		Fix: "To keep them, and work around them: tfdev up --state keep\n" +
			"To destroy them and start afresh: tfdev reset --yes\n" +
			"To leave them as they are, and start afresh: tfdev reset --forget --yes",
	}
	if i := slices.IndexFunc(record.Objects, func(e ledger.Entry) bool { return e.Doubt.OfWholeState() }); i >= 0 {
		problem.What = "the state in " + dir + " holds objects that may not be tfdev's, so nothing was touched"
		problem.Detail = "They are not proven to be its own, as " + record.Objects[i].Doubt.Text() + "."
	}
	return errors.Join(ErrRefused, problem)
}

// strayWarnings word what has just happened. A failed Create has its own error, so it gets none.
var strayWarnings = []struct {
	cause ledger.Cause
	what  string
}{
	{ledger.ApplyKilled, "the last run was killed during an apply"},
	{ledger.ApplyCrashed, "the apply was cut off"},
	{ledger.StateLost, "the state is not the one that tfdev saw last"},
	{ledger.Forgotten, "the engine dropped an object without destroying it"},
}

// StrayFix is what to do about an object that may be stranded.
const StrayFix = "Look for it in the service. Delete it there, or take it back with `tfdev tf import ADDRESS ID`.\n" +
	"Then run `tfdev status --dismiss`."

// tell reports what the store found when it read the state.
func tell(r report.Reporter, news store.News, state *tfstate.State) {
	if news.Restored && len(state.Objects) > 0 {
		report.Notef(r, "the state file was empty, missing or cut short, so tfdev put back its last copy, with %s; "+
			"`tfdev reset --forget` drops them for good", report.Count(len(state.Objects), "object"))
	}
	if news.Killed == ledger.OwnDestroy {
		report.Notef(r, "the last run was killed during a destroy; going on from its state")
	}
	for _, text := range strayWarnings {
		warning := &report.Problem{Warning: true, Fix: StrayFix}
		warning.What = text.what + ", so an object may exist that no state holds"
		for _, stray := range news.Strays {
			if stray.Cause == text.cause {
				warning.Objects = append(warning.Objects, stray.String())
			}
		}
		if text.cause == ledger.StateLost && news.Backup != "" {
			warning.Detail = "The last state that tfdev saw is in " + news.Backup + "."
		}
		if len(warning.Objects) > 0 {
			r.Report(warning)
		}
	}
}

// Stranded counts the objects that may exist outside the state.
func (s *Session) Stranded() int { return len(s.store.Record().Strays) }

// Warn reports the errors of a step that tfdev has found a way around, as warnings.
func Warn(r report.Reporter, problems report.Problems) {
	for _, problem := range problems {
		if !problem.Warning {
			warning := *problem
			warning.Warning = true
			r.Report(&warning)
		}
	}
}
