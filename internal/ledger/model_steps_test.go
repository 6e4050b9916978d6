package ledger

import (
	"fmt"
	"slices"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// step does one thing in one workspace.
func (w *world) step() {
	p, _ := pick(w, w.places)
	switch n := w.random.IntN(100); {
	case n < 35:
		w.ownApply(p)
	case n < 55:
		w.ownDestroy(p)
	case n < 67:
		w.userCommand(p)
	case n < 82:
		w.plainCommand(p)
	case n < 90:
		address, _ := pick(w, addresses)
		w.note("someone else creates", w.create(nil, address).id)
	case n < 93:
		w.swapState(p)
	case n < 94 && len(w.places) < 3:
		w.copyWorkspace(p)
	case n < 97:
		w.undo(p)
	default:
		w.forget(p)
	}
}

// open is the start of a tfdev run. A user whom it refuses tells it to work around what is there.
func (w *world) open(p *place) {
	w.sync(p, Unwitnessed)
	p.record.Accepted = true
}

// A run is a command of tfdev's own, which may be killed after any of its events.
type run struct {
	*world
	p *place
	// left is how many more events come before the kill. It is negative if there is none.
	left int
	// saved is the state as the engine last wrote it.
	saved file
	// deleted are the ids that the events at these indexes say are gone.
	deleted map[int]handle
}

func (w *world) begin(p *place, command Command) *run {
	p.record.Running = &command
	r := &run{world: w, p: p, left: -1, saved: p.file.copy(), deleted: map[int]handle{}}
	if w.chance(25) {
		r.left = w.random.IntN(8)
	}
	return r
}

// say emits an event, and reports whether the run is still alive.
func (r *run) say(kind EventKind, address, from, id string) bool {
	if r.left == 0 {
		return false
	}
	r.left--
	r.p.journal = append(r.p.journal, Event{Kind: kind, Address: address, From: from, ID: id})
	return true
}

// changed notes a change to the state, which the engine does not always write at once.
func (r *run) changed() {
	r.write(r.p)
	if r.chance(60) {
		r.saved = r.p.file.copy()
	}
}

func (r *run) delete(address string) bool {
	if r.left == 0 {
		return false
	}
	s := r.p.file.slots[address]
	r.deleteByTfdev(r.p, address)
	r.deleted[len(r.p.journal)] = s.key()
	defer r.changed()
	return r.say(DeleteComplete, address, "", "")
}

func (r *run) create(address string) bool {
	if !r.say(CreateStarted, address, "", "") {
		return false
	}
	made := r.world.create(r.p, address)
	r.note("  creates", address, made.id)
	if r.chance(10) {
		return r.say(CreateFailed, address, "", "")
	}
	if r.left == 0 {
		return false
	}
	r.p.file.slots[address] = slot{thing: made}
	defer r.changed()
	return r.say(CreateComplete, address, "", made.id)
}

func (r *run) end() {
	if r.left != 0 {
		r.sync(r.p, Failed)
		return
	}
	// The last events may not have reached the journal, and the state may be behind, or lost and put back.
	r.p.journal = r.p.journal[:max(0, len(r.p.journal)-r.random.IntN(3))]
	r.p.file = r.saved
	if r.chance(30) {
		r.p.file = r.p.last.copy()
	}
	for at, key := range r.deleted {
		if at >= len(r.p.journal) {
			r.retired[key] = true
		}
	}
	r.note("  killed, with the journal", r.p.journal, "and the state", r.p.file.addresses())
	r.disturbAll(r.p)
}

// ownApply plans up to one change of each kind, and applies them unless the ledger objects.
func (w *world) ownApply(p *place) {
	w.open(p)
	var plan []Change
	busy := map[string]bool{}
	add := func(change Change, ok bool, percent int) {
		if ok && !busy[change.Address] && !busy[change.From] && w.chance(percent) {
			plan, busy[change.Address], busy[change.From], busy[""] = append(plan, change), true, true, false
		}
	}
	for range 2 {
		from, held := pick(w, p.file.addresses())
		if held {
			to, free := w.freeAddress(p, accountOf(from))
			add(Change{Address: to, From: from, Action: report.Move}, free, 20)
		}
		address, free := w.freeAddress(p, "")
		add(Change{Address: address, Action: report.Create}, free, 70)
	}
	address, free := w.freeAddress(p, "")
	add(Change{Address: address, Action: report.Import, Importing: true}, free, 15)
	for _, action := range []report.Action{report.Delete, report.Replace} {
		address, held := pick(w, p.file.addresses())
		add(Change{Address: address, Action: action}, held, 20)
	}
	w.note(p.Dir, "applies", plan)
	if len(w.judge(p).CheckApply(plan, nil)) == 0 {
		r := w.begin(p, Command{Kind: OwnApply})
		r.apply(plan)
		r.end()
	}
}

func (r *run) apply(plan []Change) {
	planned := map[report.Action]EventKind{
		report.Create: PlannedCreate, report.Replace: PlannedCreate, report.Move: PlannedMove, report.Import: PlannedImport,
	}
	for _, change := range plan {
		if kind, tells := planned[change.Action]; tells && !r.say(kind, change.Address, change.From, "") {
			return
		}
	}
	if !r.say(PlanComplete, "", "", "") {
		return
	}
	for _, change := range plan {
		alive := true
		switch change.Action {
		case report.Move:
			r.p.file.slots[change.Address] = r.p.file.slots[change.From]
			delete(r.p.file.slots, change.From)
			r.changed()
		case report.Import:
			r.importUnlessDoomed(change.Address, plan)
		case report.Create:
			alive = r.create(change.Address)
		case report.Delete:
			alive = r.delete(change.Address)
		case report.Replace:
			alive = r.delete(change.Address) && r.create(change.Address)
		}
		if !alive {
			return
		}
	}
}

// importUnlessDoomed passes over an object that the same plan deletes. TestJudge covers that.
func (r *run) importUnlessDoomed(address string, plan []Change) {
	t, found := r.liveThing(address)
	doomed := slices.ContainsFunc(plan, func(c Change) bool {
		s, held := r.p.file.slots[c.Address]
		return found && held && s.id == t.id && (c.Action == report.Delete || c.Action == report.Replace)
	})
	if found && !doomed {
		r.p.file.slots[address] = slot{thing: t, imported: true, importedByTfdev: r.left < 0}
		r.disturb(t.id)
		r.changed()
	}
}

func (w *world) ownDestroy(p *place) {
	w.open(p)
	w.dropDeletedRecords(p)
	doomed := tfstate.Addresses(w.judge(p).Doomed(func(*tfstate.Object) bool { return true }))
	w.note(p.Dir, "destroys", doomed)
	if len(doomed) == 0 {
		return
	}
	backup, record := p.file.copy(), p.record
	r := w.begin(p, Command{Kind: OwnDestroy})
	for _, address := range doomed {
		if !r.delete(address) {
			break
		}
	}
	destroyed, killed := Destroyed(p.journal), r.left == 0
	r.end()
	if !killed && len(p.file.slots) == 0 {
		p.backup, p.backupRecord = backup, record.ForBackup(destroyed)
		w.clear(p)
	}
}

func (w *world) dropDeletedRecords(p *place) {
	p.record.Running = &Command{Kind: NoNewObjects}
	for _, e := range p.record.Objects {
		if e.Origin == Deleted {
			w.tally["dropped a deleted record"]++
			delete(p.file.slots, e.Address)
			w.write(p)
		}
	}
	w.sync(p, Succeeded)
}

func (w *world) clear(p *place) {
	p.record, p.file = p.record.Cleared(), file{slots: map[string]slot{}}
	p.last = p.file.copy()
}

func (w *world) forget(p *place) {
	w.open(p)
	w.note(p.Dir, "forgets", p.file.addresses())
	for _, s := range p.file.slots {
		w.release(s)
	}
	p.backup = file{}
	w.clear(p)
}

func (w *world) undo(p *place) {
	w.open(p)
	if len(p.file.slots) == 0 && len(p.backup.slots) > 0 {
		w.note(p.Dir, "undoes a reset, bringing back", p.backup.addresses())
		p.backupRecord.Strays = p.record.Strays
		p.file, p.record = p.backup.copy(), p.backupRecord
		w.sync(p, Unwitnessed)
	}
}

// userCommand is tfdev tf, which sees the state before and after but hears nothing, and may be killed at its prompt.
func (w *world) userCommand(p *place) {
	w.open(p)
	kind, _ := pick(w, []CommandKind{UserApply, UserImport, UserMove, NoNewObjects})
	w.note(p.Dir, "runs tf:", kind)
	p.record.Running = &Command{Kind: kind}
	if w.chance(25) {
		w.note("  killed")
		w.disturbAll(p)
		return
	}
	w.editState(p, kind, p)
	w.sync(p, Succeeded)
}

// plainCommand is the engine by itself. tfdev finds out at its next run.
func (w *world) plainCommand(p *place) {
	kind, _ := pick(w, []CommandKind{UserApply, UserImport, UserMove, NoNewObjects, OwnDestroy})
	w.note(p.Dir, "runs the plain engine:", kind)
	w.editState(p, kind, nil)
}

// editState creates, imports, moves, removes or destroys one object. through is nil for the plain engine.
func (w *world) editState(p *place, kind CommandKind, through *place) {
	from, held := pick(w, p.file.addresses())
	to, free := w.freeAddress(p, "")
	s := p.file.slots[from]
	switch {
	case kind == UserApply && free:
		p.file.slots[to] = slot{thing: w.create(through, to)}
	case kind == UserImport && free:
		t, found := w.liveThing(to)
		if !found {
			return
		}
		p.file.slots[to] = slot{thing: t, imported: true, importedByTfdev: through != nil}
		w.disturb(t.id)
	case kind == UserMove && held && free && accountOf(to) == accountOf(from):
		p.file.slots[to] = s
		delete(p.file.slots, from)
	case kind == NoNewObjects && held:
		w.release(s)
		delete(p.file.slots, from)
	case kind == OwnDestroy && held:
		key := s.key()
		w.retired[key] = true
		delete(w.live, key)
		delete(p.file.slots, from)
	default:
		return
	}
	if through == nil && held {
		w.disturb(s.id)
	}
	if through == nil && free && p.file.slots[to].thing != nil {
		w.disturb(p.file.slots[to].id)
	}
	w.note("  from", from, "to", to, "leaving", p.file.addresses())
	w.write(p)
}

// swapState puts an older copy, or another workspace's state, in place of the state.
func (w *world) swapState(p *place) {
	w.open(p)
	other, _ := pick(w, w.places)
	older, found := pick(w, other.older)
	// A copy's later states are beyond what a serial can show: they look like the plain engine's work.
	if found && (older.lineage != p.file.lineage || older.serial < p.file.serial) {
		w.note(p.Dir, "gets the state", older.lineage, older.serial, older.addresses())
		p.file = older.copy()
		for address, s := range p.file.slots {
			p.file.slots[address] = slot{thing: s.thing}
		}
		w.disturbAll(p)
		w.open(p)
	}
}

func (w *world) copyWorkspace(p *place) {
	n := len(w.places) + 1
	copied := *p
	copied.Place = Place{Dir: fmt.Sprint("/copy", n), Folder: uint64(n), State: p.State}
	copied.file, copied.last, copied.older = p.file.copy(), p.last.copy(), slices.Clone(p.older)
	copied.journal = slices.Clone(p.journal)
	w.note(p.Dir, "is copied to", copied.Dir)
	w.places = append(w.places, &copied)
}
