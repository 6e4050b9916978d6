package ledger

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

var home = Place{Dir: "/w", Folder: 7, State: "terraform.tfstate"}

// object reads ADDRESS=ID, then any of @ALIAS, tainted and deposed. With no id, it has a name to be known by.
func object(text string) *tfstate.Object {
	words := strings.Fields(text)
	address, id, _ := strings.Cut(words[0], "=")
	o := &tfstate.Object{Address: address, Type: tfconf.ParseAddress(address).Type(), Attributes: map[string]any{}}
	if _, key, keyed := strings.Cut(address, "["); keyed {
		o.IndexKey = json.Number(strings.TrimSuffix(key, "]"))
	}
	if id != "" {
		o.Attributes["id"] = id
	}
	for _, word := range words[1:] {
		switch name, value, _ := strings.Cut(word, ":"); {
		case word == "tainted":
			o.Status = word
		case word == "deposed":
			o.Deposed = "0001"
		case word[0] == '@':
			o.Alias = word[1:]
		case name == "needs":
			o.Dependencies = append(o.Dependencies, value)
		case value == "null":
			o.Attributes[name] = nil
		case value != "":
			o.Attributes[name] = value
		}
	}
	return o
}

// recordOf makes a record and its state, of objects whose last word is their origin.
func recordOf(objects ...string) (Record, *tfstate.State) {
	r := Record{Place: home, Lineage: "one", Serial: 5, Accepted: true}
	state := &tfstate.State{Lineage: "one", Serial: 5}
	for _, text := range objects {
		o, words := object(text), strings.Fields(text)
		state.Objects = append(state.Objects, o)
		r.Objects = append(r.Objects, Entry{Key: keyOf(o), Origin: Origin(words[len(words)-1])})
	}
	return r, state
}

func moved(from, to string) tfconf.Lifecycle {
	return tfconf.Lifecycle{Moves: []tfconf.Move{{From: tfconf.ParseAddress(from), To: tfconf.ParseAddress(to)}}}
}

// created gives the events of a creation at t.a.
func created(id string) []Event {
	const address = "t.a"
	return []Event{
		{Kind: PlannedCreate, Address: address}, {Kind: PlanComplete},
		{Kind: CreateStarted, Address: address}, {Kind: CreateComplete, Address: address, ID: id},
	}
}

var failedCreate = append(created("")[:3], Event{Kind: CreateFailed, Address: "t.a"})

type list = []string

func TestUpdate(t *testing.T) {
	tests := map[string]struct {
		before, after list
		command       CommandKind
		seen          Observation
		// origins are those of after. strays are each ADDRESS CAUSE.
		origins, strays string
	}{
		"a create that tfdev saw": {
			after: list{"t.a=1"}, command: OwnApply, seen: Observation{Ending: Succeeded, Events: created("1")},
			origins: "created",
		},
		"an object that no command explains": {before: list{"t.a=1 created"}, after: list{"t.a=1", "t.b=2"},
			origins: "created foreign"},
		"another object at the address that was created": {
			after: list{"t.a=2"}, command: OwnApply, seen: Observation{Events: created("1")},
			origins: "unproven", strays: "t.a (id 1) killed",
		},
		"a create with no id, followed to its end": {
			after: list{"t.a name:x"}, command: OwnApply, seen: Observation{Ending: Succeeded, Events: created("")},
			origins: "created",
		},
		"a create with no id, and then a kill": {
			after: list{"t.a name:x"}, command: OwnApply, seen: Observation{Events: created("")},
			origins: "unproven", strays: "t.a killed",
		},
		"a create with its id, and then a kill": {
			after: list{"t.a=1"}, command: OwnApply, seen: Observation{Events: created("1")}, origins: "created",
		},
		"a kill before the plan was heard": {command: OwnApply, strays: "whatever the apply was creating killed"},
		"a killed destroy strands nothing": {before: list{"t.a=1 created"}, command: OwnDestroy},
		"a failed create that saved an id": {
			after: list{"t.a=1 tainted"}, command: OwnApply, seen: Observation{Ending: Failed, Events: failedCreate},
			origins: "created",
		},
		"a failed create that saved nothing": {
			command: OwnApply, seen: Observation{Ending: Failed, Events: failedCreate}, strays: "t.a failed_create",
		},
		"a crash in create": {
			command: OwnApply, seen: Observation{Ending: Crashed, Events: failedCreate}, strays: "t.a crashed",
		},
		"a failed replacement puts the old object back": {
			before: list{"t.a=1 tainted foreign"}, after: list{"t.a=1 tainted"}, command: OwnApply,
			seen:    Observation{Ending: Failed, Events: failedCreate},
			origins: "foreign", strays: "t.a failed_create",
		},
		"a deposed object keeps its own origin": {
			before: list{"t.a=1 imported"}, after: list{"t.a=2", "t.a=1 deposed"}, command: OwnApply,
			seen: Observation{Ending: Failed, Events: created("2")}, origins: "created imported",
		},
		"an update that changes the id": {
			before: list{"t.a=1 created"}, after: list{"t.a=2"}, command: OwnApply, seen: Observation{Ending: Succeeded},
			origins: "created",
		},
		"another id at the address, with no command": {
			before: list{"t.a=1 created"}, after: list{"t.a=2"}, origins: "unproven",
		},
		"the same id in another account": {
			before: list{"t.a=1 created"}, after: list{"t.a=1 @prod"}, origins: "unproven",
		},
		"an import": {
			after: list{"t.a=1"}, command: OwnApply,
			seen:    Observation{Ending: Succeeded, Events: []Event{{Kind: PlannedImport, Address: "t.a"}}},
			origins: "imported",
		},
		"two with one id, both moved": {
			before: list{"t.a=1 created", "t.b=1 @prod imported"}, after: list{"t.c=1 @prod", "t.d=1"}, command: OwnApply,
			seen: Observation{Ending: Succeeded, Events: []Event{
				{Kind: PlannedMove, Address: "t.c", From: "t.b"}, {Kind: PlannedMove, Address: "t.d", From: "t.a"},
			}},
			origins: "imported created",
		},
		"a move by the plain engine, by a moved block": {
			before: list{"t.a=1 created"}, after: list{"t.b=1"}, seen: Observation{Lifecycle: moved("t.a", "t.b")},
			origins: "created",
		},
		"a move with no block, which may be an import": {
			before: list{"t.a=1 created"}, after: list{"t.b=1"}, origins: "unproven",
		},
		"an import at the target of a move that never happened": {
			before: list{"t.a=1 created"}, after: list{"t.a=1", "t.b=1"}, seen: Observation{Lifecycle: moved("t.a", "t.b")},
			origins: "created foreign",
		},
		"an imported object stays so, however it moves": {
			before: list{"t.a=1 imported"}, after: list{"t.b=1"}, origins: "imported",
		},
		"letting go of one of two with an id": {
			before: list{"t.a=1 created", "t.b=1 imported"}, after: list{"t.a=1"}, command: NoNewObjects,
			seen: Observation{Ending: Succeeded}, origins: "imported",
		},
		"tfdev tf state mv": {
			before: list{"t.a=1 created"}, after: list{"t.b=1"}, command: UserMove, seen: Observation{Ending: Succeeded},
			origins: "created",
		},
		"tfdev tf apply": {
			after: list{"t.a=1"}, command: UserApply, seen: Observation{Ending: Succeeded}, origins: "created",
		},
		"tfdev tf apply, during which another's object left": {
			before: list{"t.a=1 foreign"}, after: list{"t.b=2", "u.c=3"}, command: UserApply,
			seen: Observation{Ending: Succeeded}, origins: "unproven created",
		},
		"tfdev tf apply, with a move to another type": {
			before: list{"t.a=1 foreign"}, after: list{"u.b=2"}, command: UserApply,
			seen: Observation{Ending: Succeeded, Lifecycle: moved("t.a", "u.b")}, origins: "foreign",
		},
		"count is added, and the plain engine applies": {
			before: list{"t.a=1 created"}, after: list{"t.a[0]=1"}, origins: "created",
		},
		"tfdev tf import, beside the address that count would move": {
			before: list{"t.a=1 created"}, after: list{"t.a=1", "t.a[0]=2"}, command: UserImport,
			seen: Observation{Ending: Succeeded}, origins: "created imported",
		},
		"a failed create that saved an entry with no id": {
			after: list{"t.a id:null tainted"}, command: OwnApply, seen: Observation{Ending: Failed, Events: failedCreate},
			origins: "created", strays: "t.a failed_create",
		},
		"tfdev tf apply, killed": {
			after: list{"t.a=1"}, command: UserApply,
			origins: "unproven", strays: "whatever the apply was creating killed",
		},
		"a deletion that a kill kept out of the state": {
			before: list{"t.a=1 created"}, after: list{"t.a=1"}, command: OwnDestroy,
			seen: Observation{Events: []Event{{Kind: DeleteComplete, Address: "t.a"}}}, origins: "deleted",
		},
		"a deleted object's id, found alive again": {
			before: list{"t.a=1 deleted"}, after: list{"t.a=1"}, command: OwnApply, seen: Observation{Ending: Succeeded},
			origins: "foreign",
		},
		"forgotten, and not destroyed": {
			before: list{"t.a=1 created"}, command: OwnDestroy,
			seen:   Observation{Ending: Succeeded, Events: []Event{{Kind: PlannedForget, Address: "t.a"}}},
			strays: "t.a (id 1) forgotten",
		},
		"forgotten as a removed block asks": {
			before: list{"t.a=1 created"}, command: OwnApply,
			seen: Observation{
				Ending: Succeeded, Events: []Event{{Kind: PlannedForget, Address: "t.a"}},
				Lifecycle: tfconf.Lifecycle{Released: []tfconf.Address{tfconf.ParseAddress("t.a")}},
			},
		},
	}
	for name, test := range tests {
		record, last := recordOf(test.before...)
		if test.command != "" {
			record.Running = &Command{Kind: test.command}
		}
		seen := test.seen
		_, seen.State = recordOf(test.after...)
		seen.State.Serial, seen.Last, seen.Place = 6, last, home
		record, _ = record.Update(seen)
		if origins, strays := summary(record); origins != test.origins || strays != test.strays {
			t.Errorf("%s: got %q and the strays %q; want %q and %q", name, origins, strays, test.origins, test.strays)
		}
	}
}

func summary(r Record) (origins, strays string) {
	var parts [2][]string
	for _, e := range r.Objects {
		parts[0] = append(parts[0], string(e.Origin))
	}
	for _, s := range r.Strays {
		parts[1] = append(parts[1], fmt.Sprint(s, " ", s.Cause))
	}
	return strings.Join(parts[0], " "), strings.Join(parts[1], ", ")
}

func TestARecordBelongsToOneState(t *testing.T) {
	const both, lost = "unproven imported", "t.b (id 2) state_lost"
	tests := map[string]struct {
		change          func(*Observation)
		want            Doubt
		origins, strays string
	}{
		"unchanged":    {func(*Observation) {}, "", "created imported", ""},
		"moved":        {func(o *Observation) { o.Place.Dir = "/x" }, "", "created imported", ""},
		"mounted anew": {func(o *Observation) { o.Place.Folder = 8 }, "", "created imported", ""},
		"copied":       {func(o *Observation) { o.Place.Dir, o.Place.Folder = "/x", 8 }, WorkspaceCopied, both, ""},
		"moved, and copied back": {
			func(o *Observation) { o.Place.Dir, o.OldPlaceInUse = "/x", true }, WorkspaceCopied, both, "",
		},
		"another backend": {func(o *Observation) { o.Place.State = "s3:1" }, BackendChanged, both, ""},
		"another lineage": {func(o *Observation) { o.State.Lineage = "two" }, StateReplaced, both, ""},
		"an older copy": {
			func(o *Observation) { o.State.Serial, o.State.Objects = 4, o.State.Objects[:1] },
			StateReplaced, "unproven", lost,
		},
		"another branch": {
			func(o *Observation) { o.State.Objects = o.State.Objects[:1] }, StateReplaced, "unproven", lost,
		},
		"a later state": {
			func(o *Observation) { o.State.Serial, o.State.Objects = 6, o.State.Objects[:1] }, "", "created", "",
		},
	}
	for name, test := range tests {
		record, last := recordOf("t.a=1 created", "t.b=2 imported")
		state := *last
		seen := Observation{State: &state, Last: last, Place: home}
		test.change(&seen)
		record, news := record.Update(seen)
		origins, strays := summary(record)
		if news.Discontinuity != test.want || origins != test.origins || strays != test.strays {
			t.Errorf("%s: got %q, %q and the strays %q", name, news.Discontinuity, origins, strays)
		}
		if record.Accepted != (test.want == "") || news.Unexplained != (len(state.Objects) < 2) {
			t.Errorf("%s: accepted is %t, and unexplained %t", name, record.Accepted, news.Unexplained)
		}
	}
}

func TestAnIdentityMayComeAndGo(t *testing.T) {
	record, state := recordOf("t.a name:x created")
	for _, identity := range []string{`{"name":"x"}`, ``} {
		state.Objects[0].Identity = json.RawMessage(identity)
		record, _ = record.Update(Observation{State: state, Place: home})
		if origins, strays := summary(record); origins != "created" || strays != "" {
			t.Errorf("with the identity %q: got %q and the strays %q", identity, origins, strays)
		}
	}
}

func TestStraysStayUntilTheStateTakesThemBack(t *testing.T) {
	record, state := recordOf()
	record.Strays = []Stray{{Address: "t.a", ID: "1"}, {Address: "t.b"}}
	state.Objects = []*tfstate.Object{object("t.a=1"), object("t.b=2")}
	record, _ = record.Cleared().Update(Observation{State: state, Place: home})
	if !slices.Equal(record.Strays, []Stray{{Address: "t.b"}}) {
		t.Errorf("got %v; a later object at t.b does not show that the first is gone", record.Strays)
	}
}

func TestAGuardOutlastsItsBlock(t *testing.T) {
	record, state := recordOf("t.a=1 created")
	for i, step := range []struct {
		guards   map[string]tfconf.Guard
		unparsed bool
		want     tfconf.Guard
	}{
		{guards: map[string]tfconf.Guard{"t.a": tfconf.NeverDestroy}, want: tfconf.NeverDestroy},
		{want: tfconf.NeverDestroy},
		{guards: map[string]tfconf.Guard{"t.a": tfconf.NoGuard}, unparsed: true, want: tfconf.NeverDestroy},
		{guards: map[string]tfconf.Guard{"t.a": tfconf.NoGuard}, want: tfconf.NoGuard},
	} {
		lifecycle := tfconf.Lifecycle{Guards: step.guards}
		record, _ = record.Update(Observation{State: state, Place: home, Lifecycle: lifecycle, Unparsed: step.unparsed})
		if got := record.Objects[0].Guard; got != step.want {
			t.Errorf("step %d: got %q, want %q", i, got, step.want)
		}
	}
}
