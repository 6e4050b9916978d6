package loop

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/e2e"
	"github.com/tfdev/tfdev/internal/tfstate"
)

var (
	seeds = flag.Int("seeds", 2, "how many walks the random test takes")
	steps = flag.Int("steps", 12, "how many steps each walk has")
)

// Whatever is edited, fails, is killed or is done behind tfdev's back, every object is in the
// state or was named as one that may not be, and one that must be kept is never destroyed.
func TestNothingIsLost(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			e2e.Tfdev(t)
			engine := e2e.AnyEngine(t, []string{"terraform", "tofu"}[(seed+seed/2)%2])
			root, err := filepath.EvalSymlinks(t.TempDir())
			w := &walk{
				T: t, random: rand.New(rand.NewPCG(uint64(seed), 0)), engine: engine,
				root: root, dir: filepath.Join(root, "testenv"), api: filepath.Join(root, "api"),
				keeps: seed%2 == 1, suffix: "_item", items: map[string]int{"a": 0},
				moves: map[string]int{}, kept: map[string]keptObject{}, named: map[string]bool{}, tally: map[string]int{},
			}
			w.env = append(e2e.Env(t, root, engine), "FILES_DIR="+w.api)
			w.check(err)
			w.check(e2e.Fixture(root))
			w.run()
			t.Log(w.tally)
		})
	}
}

// A walk is one provider under watch, and what the test knows it should hold.
type walk struct {
	*testing.T
	random         *rand.Rand
	engine         string
	root, dir, api string
	env            []string
	watch          *e2e.Process
	history        strings.Builder
	tally          map[string]int

	// keeps says that the walk has objects which must survive. It renames no type, which would strand them by design.
	keeps   bool
	stamp   int
	suffix  string
	broken  bool
	failing string
	// items gives the value of each object that tfdev makes, by name.
	items map[string]int
	// moves counts the moved blocks of each name.
	moves map[string]int
	// kept holds the objects that were imported by a command, by the name of their block.
	kept map[string]keptObject
	// older is a state from an earlier step.
	older []byte
	// named are the objects that tfdev said may exist outside the state.
	named map[string]bool
}

type keptObject struct{ id, name string }

func (w *walk) check(err error) {
	w.Helper()
	if err != nil {
		history := w.history.String()
		w.Fatalf("%v\n%s", err, history[max(0, len(history)-12_000):])
	}
}

func (w *walk) note(what string) {
	w.tally[what]++
	fmt.Fprintf(&w.history, "---- %s\n", what)
}

func (w *walk) run() {
	w.check(os.MkdirAll(w.api, 0o755))
	if w.keeps {
		w.save("api/old-1.json", `{"name":"old"}`)
	}
	w.saveConfig()
	w.start()
	defer func() { _ = w.watch.Cmd.Process.Kill() }()
	for range *steps {
		w.edit()
		switch n := w.random.IntN(10); {
		case n < 4:
			w.interrupt()
		case n < 7 && w.keeps:
			if cycle := w.await(-1); cycle.OK {
				w.meddle()
			}
		default:
			w.await(-1)
		}
	}
	w.stop(os.Interrupt)
	w.fail("")
	w.reset()
	left := slices.Collect(maps.Values(e2e.Objects(w.api)))
	unproven := w.unproven()
	left = slices.DeleteFunc(left, func(name string) bool { return unproven[name] || w.mustKeep(name) })
	if len(left) > 0 {
		w.check(fmt.Errorf("%q are left after the last reset", left))
	}
}

func (w *walk) mustKeep(name string) bool {
	for _, o := range w.kept {
		if o.name == name {
			return true
		}
	}
	return name == "old"
}

func (w *walk) state() *tfstate.State {
	raw, _ := os.ReadFile(filepath.Join(w.dir, "terraform.tfstate"))
	state, err := tfstate.Parse(raw)
	w.check(err)
	return state
}

// audit checks every object against the state, and returns their names.
func (w *walk) audit() (names []string) {
	state, objects := w.state(), e2e.Objects(w.api)
	if w.keeps && objects["old-1"] == "" {
		w.check(fmt.Errorf("the imported object was destroyed"))
	}
	for block, o := range w.kept {
		if objects[o.id] == "" {
			w.check(fmt.Errorf("%s, imported as %s, was destroyed", o.id, block))
		}
	}
	for id, name := range objects {
		switch {
		case id == "old-1", slices.ContainsFunc(state.Objects, func(o *tfstate.Object) bool { return o.ID() == id }):
			names = append(names, name)
		case w.named[name], w.named[anyName]:
			w.note("stray that was named")
			w.check(os.Remove(filepath.Join(w.api, id+".json")))
		default:
			w.check(fmt.Errorf("%s is in no state, and was never named", id))
		}
	}
	clear(w.named)
	slices.Sort(names)
	return names
}

// wanted lists the names of the objects that a good cycle leaves.
func (w *walk) wanted() []string {
	want := slices.Collect(maps.Keys(w.items))
	if w.keeps {
		want = append(want, "old", "steady")
	}
	for _, o := range w.kept {
		want = append(want, o.name)
	}
	slices.Sort(want)
	return slices.Compact(want)
}
