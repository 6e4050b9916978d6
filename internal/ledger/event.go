package ledger

import "cmp"

// An Event is something that the engine said about one object.
type Event struct {
	Kind    EventKind
	Address string
	// From is where a PlannedMove starts.
	From string
	// ID is that of an object whose creation is complete, if it has one that the engine shows.
	ID string
}

// An EventKind is what an Event says.
type EventKind int

// The kinds.
const (
	PlannedCreate EventKind = iota
	PlannedImport
	PlannedMove
	// PlannedForget drops an object from the state, and leaves it standing.
	PlannedForget
	// PlanComplete follows the last of those, and has no address.
	PlanComplete
	CreateStarted
	CreateComplete
	CreateFailed
	DeleteComplete
)

// An Ending is how a command came to its end.
type Ending int

// The endings.
const (
	// Unwitnessed is the zero value, as it proves the least. Either no command was running,
	// or tfdev was killed during one. Anything may have happened since its last reading.
	Unwitnessed Ending = iota
	Succeeded
	Failed
	// Crashed means that the provider or the engine died, so that a failed Create may have done its work.
	Crashed
)

// A history is a command's events, by address.
type history struct {
	creations           map[string]creation
	movedFrom           map[string]string
	movedAway, imported map[string]bool
	forgotten, deleted  map[string]bool
	planComplete        bool
}

// A creation is the last that was heard of one.
type creation struct {
	last EventKind
	id   string
}

func historyOf(events []Event) history {
	h := history{
		creations: map[string]creation{}, movedFrom: map[string]string{}, movedAway: map[string]bool{},
		imported: map[string]bool{}, forgotten: map[string]bool{}, deleted: map[string]bool{},
	}
	for _, e := range events {
		switch e.Kind {
		case PlannedCreate, CreateStarted, CreateComplete, CreateFailed:
			h.creations[e.Address] = creation{e.Kind, e.ID}
		case PlannedImport:
			h.imported[e.Address] = true
		case PlannedMove:
			h.movedFrom[e.Address], h.movedAway[e.From] = e.From, true
		case PlannedForget:
			h.forgotten[e.Address] = true
		case PlanComplete:
			h.planComplete = true
		case DeleteComplete:
			h.deleted[e.Address] = true
		}
	}
	// The engine names a moved object by its new address, and the record by its old one.
	for to, from := range h.movedFrom {
		h.deleted[from] = h.deleted[from] || h.deleted[to]
		h.forgotten[from] = h.forgotten[from] || h.forgotten[to]
	}
	return h
}

// Destroyed lists the addresses, as they were before the command, whose deletion the engine reported.
func Destroyed(events []Event) (addresses []string) {
	h := historyOf(events)
	for _, e := range events {
		if e.Kind == DeleteComplete {
			addresses = append(addresses, cmp.Or(h.movedFrom[e.Address], e.Address))
		}
	}
	return addresses
}
