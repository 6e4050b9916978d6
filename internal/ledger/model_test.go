package ledger

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

var walks = flag.Int("walks", 1000, "how many walks of 100 steps the model test takes")

// The model knows who really made each object, and gives the ledger only what tfdev would see. Over 100,000 steps:
//
//   - tfdev deletes only what it made in that workspace, and nothing imported or protected;
//   - whatever it made is in the state, or named as a stray, or was let go by the user;
//   - what it made and nothing has disturbed stays its own, so that keeping everything would not pass.
//
// Ids are often names, which two accounts share and others take again. One thing is left out, as no record could
// show it: the id of an object whose deletion tfdev never heard of is not given out again.
func TestModel(t *testing.T) {
	const steps = 100
	tally := map[string]int{}
	for seed := range *walks {
		w := newWorld(t, seed, tally)
		for range steps {
			w.step()
		}
	}
	for _, what := range []string{
		"deleted by tfdev", "kept a foreign object", "kept one of two with an id", "named a stray",
		"id taken again", "proven after a kill", "dropped a deleted record",
	} {
		if tally[what] < 100 {
			t.Errorf("%q happened only %d times, so the model proves little", what, tally[what])
		}
	}
	t.Log(tally)
}

// A thing is a real object.
type thing struct {
	account, id string
	// maker is the workspace whose tfdev created it, under the address madeAt. It is nil for anyone else.
	maker  *place
	madeAt string
	// released says that the user took it out of the state.
	released bool
	// disturbed says that something happened which may rightly cost tfdev its claim.
	disturbed bool
}

// A handle is what the service finds an object by: the account and the id.
type handle [2]string

func (t *thing) key() handle { return handle{t.account, t.id} }

// A slot is one entry of a state.
type slot struct {
	*thing
	importedByTfdev, imported, protected bool
}

// A file is a state file.
type file struct {
	lineage string
	serial  int64
	slots   map[string]slot
}

func (f file) copy() file {
	f.slots = maps.Clone(f.slots)
	return f
}

func (f file) addresses() []string { return slices.Sorted(maps.Keys(f.slots)) }

func (f file) state() *tfstate.State {
	state := &tfstate.State{Lineage: f.lineage, Serial: f.serial}
	for _, address := range f.addresses() {
		s := f.slots[address]
		state.Objects = append(state.Objects, &tfstate.Object{
			Address: address, Type: "t", Alias: s.account, Attributes: map[string]any{"id": s.id},
		})
	}
	return state
}

// A place is a workspace, with tfdev's folder in it.
type place struct {
	Place
	file, last file
	record     Record
	journal    []Event
	// older are earlier forms of the state, and backup is what reset --undo brings back.
	older        []file
	backup       file
	backupRecord Record
}

type world struct {
	*testing.T
	random *rand.Rand
	tally  map[string]int
	log    []string

	places  []*place
	live    map[handle]*thing
	retired map[handle]bool
	used    map[handle]bool
	counter int
}

func newWorld(t *testing.T, seed int, tally map[string]int) *world {
	first := &place{Place: Place{Dir: "/first", Folder: 1, State: "terraform.tfstate"}}
	first.file.slots = map[string]slot{}
	return &world{
		T: t, random: rand.New(rand.NewPCG(uint64(seed), 0)), tally: tally, log: []string{fmt.Sprint("seed ", seed)},
		places: []*place{first}, live: map[handle]*thing{}, retired: map[handle]bool{}, used: map[handle]bool{},
	}
}

func (w *world) fail(format string, args ...any) {
	w.Helper()
	w.Fatalf("%s\n%s", strings.Join(w.log, "\n"), fmt.Sprintf(format, args...))
}

func (w *world) note(parts ...any) { w.log = append(w.log, strings.TrimSpace(fmt.Sprintln(parts...))) }

func (w *world) chance(percent int) bool { return w.random.IntN(100) < percent }

func pick[T any](w *world, items []T) (item T, ok bool) {
	if len(items) == 0 {
		return item, false
	}
	return items[w.random.IntN(len(items))], true
}

// An address says which provider block, and so which account, it belongs to.
var addresses = []string{"t.dev1", "t.dev2", "t.dev3", "t.dev4", "t.prod1", "t.prod2", "t.prod3"}

func accountOf(address string) string { return strings.TrimRight(address[2:], "1234") }

// The setting names one address. It goes on protecting an object that moves away from there.
const protectedAddress = "t.dev4"

var modelRules = Rules{
	Protect: []tfconf.Pattern{tfconf.NewPattern(protectedAddress)},
	Needs:   func(tfconf.Address) tfconf.Needs { return tfconf.Needs{} },
}

func (w *world) freeAddress(p *place, account string) (string, bool) {
	return pick(w, slices.DeleteFunc(slices.Clone(addresses), func(address string) bool {
		return p.file.slots[address].thing != nil || account != "" && accountOf(address) != account
	}))
}

func (w *world) create(maker *place, address string) *thing {
	name, _ := pick(w, []string{"admin", "guest"})
	key := handle{accountOf(address), name}
	if w.chance(40) || w.live[key] != nil || w.retired[key] {
		w.counter++
		key[1] = fmt.Sprintf("id-%04d", w.counter)
	}
	if w.used[key] {
		w.tally["id taken again"]++
	}
	w.used[key], w.live[key] = true, &thing{account: key[0], id: key[1], maker: maker, madeAt: address}
	return w.live[key]
}

// liveThing picks one that an address could import.
func (w *world) liveThing(address string) (*thing, bool) {
	var things []*thing
	for _, t := range w.live {
		if t.account == accountOf(address) {
			things = append(things, t)
		}
	}
	slices.SortFunc(things, func(a, b *thing) int { return strings.Compare(a.id, b.id) })
	return pick(w, things)
}

// write notes that the engine has saved the state.
func (w *world) write(p *place) {
	if p.file.lineage == "" {
		w.counter++
		p.file.lineage = fmt.Sprint("lineage-", w.counter)
	}
	p.file.serial++
}

// disturb notes that tfdev may lose its claim to the objects with a thing's id.
func (w *world) disturb(id string) {
	for _, t := range w.live {
		t.disturbed = t.disturbed || t.id == id
	}
}

// release notes that the user lets go of whatever a slot's id names now.
func (w *world) release(s slot) {
	if t := w.live[s.key()]; t != nil {
		t.released = true
	}
	w.disturb(s.id)
}

func (w *world) disturbAll(p *place) {
	for _, t := range w.live {
		t.disturbed = t.disturbed || t.maker == p
	}
}

// sync is tfdev reading the state, as it does before and after every command.
func (w *world) sync(p *place, ending Ending) {
	before := p.record
	var news News
	p.record, news = before.Update(Observation{
		State: p.file.state(), Last: p.last.state(), Place: p.Place, OldPlaceInUse: true,
		Events: p.journal, Ending: ending,
	})
	w.tally["named a stray"] += len(news.Strays)
	if before.Running != nil && ending == Unwitnessed {
		for _, e := range p.record.Objects {
			if e.Origin == Created && p.last.slots[e.Address].thing == nil {
				w.tally["proven after a kill"]++
			}
		}
	}
	if p.last.serial != p.file.serial {
		p.older = append(p.older, p.file.copy())
	}
	p.last, p.journal = p.file.copy(), nil
	if s, held := p.file.slots[protectedAddress]; held {
		s.protected = true
		p.file.slots[protectedAddress] = s
	}
	seen := map[handle]bool{}
	for _, s := range p.file.slots {
		if seen[s.key()] {
			w.disturb(s.id) // Two entries that are one object cannot always be told apart.
		}
		seen[s.key()] = true
	}
	w.checkNothingIsLost(p)
}

func (w *world) checkNothingIsLost(p *place) {
	held := map[handle]bool{}
	for _, s := range p.file.slots {
		held[s.key()] = true
	}
	for key, t := range w.live {
		if t.maker != p || held[key] || t.released {
			continue
		}
		named := slices.ContainsFunc(p.record.Strays, func(s Stray) bool {
			return s.ID == t.id || s.ID == "" && (s.Address == "" || s.Address == t.madeAt)
		})
		if !named {
			w.fail("%s in %s is in no state, and is not among the strays %v", t.id, t.account, p.record.Strays)
		}
		t.released = true // The user has been told.
	}
}

// judge returns the verdicts, having checked that they let go of what is plainly tfdev's.
func (w *world) judge(p *place) Verdicts {
	verdicts := p.record.Judge(p.file.state(), modelRules)
	for _, v := range verdicts {
		s := p.file.slots[v.Object.Address]
		plainlyOurs := s.maker == p && !s.disturbed && w.live[s.key()] == s.thing
		switch {
		case plainlyOurs && v.Entry.Origin != Created:
			w.fail("%s is tfdev's, but counts as %s (%s)", v.Object.Address, v.Entry.Origin, v.Entry.Doubt)
		case v.Kept == IsForeign:
			w.tally["kept a foreign object"]++
		case v.Kept == MayBeSame:
			w.tally["kept one of two with an id"]++
		}
	}
	return verdicts
}

// deleteByTfdev calls Delete with a slot's id, which hits whatever has that id now.
func (w *world) deleteByTfdev(p *place, address string) {
	s := p.file.slots[address]
	key := s.key()
	hit := w.live[key]
	if hit != nil {
		if hit.maker != p {
			w.fail("tfdev deleted %s, and with it %s in %s, which it did not make there", address, s.id, s.account)
		}
		for other, o := range p.file.slots {
			if o.thing == hit && (o.importedByTfdev || o.protected || o.imported && other != address) {
				w.fail("tfdev deleted %s, whose object is imported or protected as %s", address, other)
			}
		}
		w.tally["deleted by tfdev"]++
	}
	delete(w.live, key)
	delete(p.file.slots, address)
}
