package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A Stray is an object that may exist though the state does not hold it.
type Stray struct {
	// Address is empty if an apply was killed before tfdev heard what it would create.
	Address string    `json:"address"`
	ID      string    `json:"id,omitempty"`
	Cause   Cause     `json:"cause"`
	Time    time.Time `json:"time"`
}

// A Cause is how an object may have been stranded.
type Cause string

// The causes.
const (
	ApplyKilled  Cause = "killed"
	ApplyCrashed Cause = "crashed"
	// FailedCreate may have made the object before it failed, and saved no id.
	FailedCreate Cause = "failed_create"
	// StateLost covers one that was deleted, replaced, or left behind by a change of backend.
	StateLost Cause = "state_lost"
	// Forgotten ones were dropped from the state by the engine, with no removed block to ask for it.
	Forgotten Cause = "forgotten"
)

var causeTexts = map[Cause]string{
	ApplyKilled:  "tfdev was killed during the apply",
	ApplyCrashed: "the apply was cut off during its Create",
	FailedCreate: "its Create failed, and saved no id",
	StateLost:    "the state that held it was lost or replaced",
	Forgotten:    "the engine dropped it from the state, and did not destroy it",
}

// Text words the cause.
func (c Cause) Text() string { return causeTexts[c] }

func (s Stray) String() string {
	return tfstate.WithID(cmp.Or(s.Address, "whatever the apply was creating"), s.ID)
}

// strays lists what the command, or the loss of the state, may have stranded. entries must have run.
func (t *tracer) strays() []Stray {
	strays := slices.Concat(t.unsavedCreations(), t.droppedObjects())
	sawPlan := t.command.Kind == OwnApply && t.planComplete
	mayCreate := t.command.Kind == OwnApply || t.command.Kind == UserApply
	if t.Ending == Unwitnessed && mayCreate && !sawPlan {
		strays = append(strays, Stray{Cause: ApplyKilled})
	}
	for i := range strays {
		strays[i].Time = t.Time
	}
	slices.SortStableFunc(strays, func(a, b Stray) int { return cmp.Compare(a.Address, b.Address) })
	return strays
}

func (t *tracer) unsavedCreations() (strays []Stray) {
	for address, c := range t.creations {
		stray := Stray{Address: address, ID: c.id, Cause: ApplyCrashed}
		switch {
		case t.created[address] && (c.last != CreateFailed || !t.lacksItsID(address)):
			continue
		case t.Ending == Unwitnessed:
			// The last events may be lost, so one that was only planned counts too.
			stray.Cause = ApplyKilled
		case c.last == PlannedCreate:
			continue
		case c.last == CreateFailed && t.Ending != Crashed:
			stray.Cause = FailedCreate
		}
		strays = append(strays, stray)
	}
	return strays
}

// lacksItsID reports whether the object at an address has an id attribute with nothing in it. No Delete can find it.
func (t *tracer) lacksItsID(address string) bool {
	o := t.State.Find(address)
	_, hasAttribute := o.Attributes["id"]
	return hasAttribute && o.ID() == ""
}

func (t *tracer) droppedObjects() (strays []Stray) {
	ids := map[Key]string{}
	if t.Last != nil && len(t.departed) > 0 {
		for _, o := range t.Last.Objects {
			ids[keyOf(o)] = o.ID()
		}
	}
	for _, e := range t.departed {
		released := tfconf.AnyCovers(t.Lifecycle.Released, tfconf.ParseAddress(e.Address))
		switch {
		case t.discontinuity != "":
			strays = append(strays, Stray{Address: e.Address, ID: ids[e.Key], Cause: StateLost})
		case t.forgotten[e.Address] && !released:
			strays = append(strays, Stray{Address: e.Address, ID: ids[e.Key], Cause: Forgotten})
		}
	}
	return strays
}

// remember joins the new strays to the known ones, and leaves out any that the state has taken back.
func remember(known, found []Stray, state *tfstate.State) (all []Stray) {
	type name struct{ address, id string }
	leftOut := map[name]bool{}
	for _, o := range state.Objects {
		leftOut[name{o.Address, o.ID()}] = o.ID() != ""
	}
	// Of two with one name, the later stays.
	for _, stray := range slices.Backward(slices.Concat(known, found)) {
		if !leftOut[name{stray.Address, stray.ID}] {
			leftOut[name{stray.Address, stray.ID}] = true
			all = append(all, stray)
		}
	}
	slices.Reverse(all)
	return all
}
