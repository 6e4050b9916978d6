package loop

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tfdev/tfdev/internal/e2e"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

var (
	seeds = flag.Int("seeds", 2, "how many walks the random test takes")
	steps = flag.Int("steps", 12, "how many steps each walk has")
)

// Whatever is edited, fails or is killed, every object is in the state or was
// named as one that may not be, and an imported object is never destroyed.
func TestNothingIsLost(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			e2e.Tfdev(t)
			engine := e2e.AnyEngine(t, []string{"terraform", "tofu"}[(seed+seed/2)%2])
			root, err := filepath.EvalSymlinks(t.TempDir())
			w := &walk{
				T: t, random: rand.New(rand.NewPCG(uint64(seed), 0)), root: root, dir: filepath.Join(root, "testenv"), env: e2e.Env(t, root, engine),
				imported: seed%2 == 1, suffix: "_item", items: map[string]int{"a": 0}, named: map[string]bool{}, tally: map[string]int{},
			}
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
	random    *rand.Rand
	root, dir string
	env       []string
	watch     *e2e.Process
	history   strings.Builder
	tally     map[string]int

	// imported adds an object that must survive. Such a walk renames no type, which would strand it by design.
	imported bool
	stamp    int
	suffix   string
	broken   bool
	failing  string
	items    map[string]int
	// named are the objects that tfdev said may exist outside the state.
	named map[string]bool
}

func (w *walk) check(err error) {
	w.Helper()
	if err != nil {
		history := w.history.String()
		w.Fatalf("%v\n%s", err, history[max(0, len(history)-12_000):])
	}
}

func (w *walk) run() {
	if w.imported {
		w.check(os.MkdirAll(filepath.Join(w.dir, "api"), 0o755))
		w.save("testenv/api/old-1.json", `{"name":"old"}`)
	}
	w.saveConfig()
	w.start()
	defer func() { _ = w.watch.Cmd.Process.Kill() }()
	for range *steps {
		w.edit()
		if w.random.IntN(5) < 2 {
			w.interrupt()
		} else {
			w.await(-1)
		}
	}
	w.stop(os.Interrupt)
	w.fail("")
	w.reset()
	if left := slices.Collect(maps.Values(e2e.Objects(filepath.Join(w.dir, "api")))); len(left) > 0 != w.imported || len(left) > 1 {
		w.check(fmt.Errorf("%q are left after the last reset", left))
	}
}

func (w *walk) note(what string) {
	w.tally[what]++
	fmt.Fprintf(&w.history, "---- %s\n", what)
}

func (w *walk) save(name, content string) {
	path := filepath.Join(w.root, name)
	w.check(os.WriteFile(path+".tmp", []byte(content), 0o644))
	w.check(os.Rename(path+".tmp", path))
}

func (w *walk) saveCode() {
	w.stamp++
	w.save("internal/provider/knobs.go", fmt.Sprintf("package provider\nconst stamp, typeSuffix, schemaVersion, brokenDelete, strictDelete = \"%d\", %q, 0, false, true\n%s",
		w.stamp, w.suffix, map[bool]string{true: "var _ = undefined"}[w.broken]))
}

func (w *walk) saveConfig() {
	w.stamp++
	text := fmt.Sprintf("# %d\n", w.stamp)
	if w.imported {
		text += "import {\nto = files_item.old\nid = \"old-1\"\n}\nresource \"files_item\" \"old\" { name = \"old\" }\n"
	}
	for _, name := range slices.Sorted(maps.Keys(w.items)) {
		parent := "null"
		if name != "a" {
			parent = "files" + w.suffix + ".a.id"
		}
		text += fmt.Sprintf("resource \"files%s\" %q {\nname = %[2]q\nvalue = %d\nparent = %s\n}\n", w.suffix, name, w.items[name], parent)
	}
	w.save("testenv/main.tf", text)
}

func (w *walk) fail(op string) {
	_ = os.Remove(filepath.Join(w.dir, "api.fail-"+w.failing))
	if w.failing = op; op != "" {
		w.note("failing " + op)
		w.save("testenv/api.fail-"+op, w.item())
	}
}

func (w *walk) item() string { return string(rune('a' + w.random.IntN(5))) }

// edit saves one file, so that exactly one cycle follows.
func (w *walk) edit() {
	w.fail([]string{"create", "update", "delete", "", "", "", "", "", "", ""}[w.random.IntN(10)])
	switch n := w.random.IntN(10); {
	case w.broken || n < 3:
		w.note("code edit")
		w.broken = false
		w.saveCode()
	case n == 3:
		w.note("compile error")
		w.broken = true
		w.saveCode()
	case n == 4 && !w.imported:
		w.note("type rename")
		w.suffix = fmt.Sprint("_t", w.stamp)
		w.saveCode()
		w.finish(-1)
		w.saveConfig()
	default:
		w.note("workspace edit")
		for range 2 {
			if name := w.item(); name != "a" && w.random.IntN(3) == 0 {
				delete(w.items, name)
			} else {
				w.items[name]++
			}
		}
		w.saveConfig()
	}
}

func (w *walk) command(args ...string) *e2e.Process {
	cmd := exec.Command(e2e.Tfdev(w), append(args, "--json", "--verbose")...)
	cmd.Dir, cmd.Env = w.root, w.env
	p, err := e2e.Start(cmd, false)
	w.check(err)
	return p
}

func (w *walk) start() {
	w.watch = w.command("watch")
	w.await(-1)
}

// read takes in some output, and returns the cycle that it ends, if any.
func (w *walk) read(output string) (cycle *report.Cycle) {
	for line := range strings.Lines(output) {
		var problem report.Problem
		if !strings.HasPrefix(line, `{"type":"trace","text":"/`) {
			w.history.WriteString(line)
		}
		if strings.HasPrefix(line, `{"type":"cycle"`) && strings.HasSuffix(line, "\n") {
			w.check(json.Unmarshal([]byte(line), &cycle))
		} else if json.Unmarshal([]byte(line), &problem) == nil && strings.Contains(problem.What, "may exist that no state holds") {
			for _, object := range problem.Objects {
				address, _, _ := strings.Cut(object, " ")
				w.named[strings.TrimPrefix(filepath.Ext(address), ".")] = true
			}
		}
	}
	return cycle
}

// finish reads until the cycle ends, or for so many lines if that is not negative.
func (w *walk) finish(lines int) (cycle *report.Cycle) {
	for ; lines != 0 && cycle == nil; lines-- {
		line, err := w.watch.Await(`.*\n`)
		w.check(err)
		cycle = w.read(line)
	}
	return cycle
}

func (w *walk) await(lines int) {
	cycle := w.finish(lines)
	if cycle == nil {
		return
	}
	held := w.account()
	want := slices.Sorted(maps.Keys(w.items))
	if w.imported {
		want = append(want, "old")
	}
	switch {
	case !cycle.OK && !w.broken && w.failing == "":
		w.check(fmt.Errorf("the cycle failed for no reason"))
	case cycle.OK && !slices.Equal(held, want):
		w.check(fmt.Errorf("the service holds %q, want %q", held, want))
	}
}

// account checks every object against the state, and returns their names.
func (w *walk) account() (names []string) {
	raw, _ := os.ReadFile(filepath.Join(w.dir, "terraform.tfstate"))
	state, err := tfstate.Parse(raw)
	w.check(err)
	objects := e2e.Objects(filepath.Join(w.dir, "api"))
	if w.imported && objects["old-1"] == "" {
		w.check(fmt.Errorf("the imported object was destroyed"))
	}
	for id, name := range objects {
		switch {
		case id == "old-1", slices.ContainsFunc(state.Objects, func(o *tfstate.Object) bool { return o.ID() == id }):
			names = append(names, name)
		case w.named[name]:
			w.note("stray that was named")
			w.check(os.Remove(filepath.Join(w.dir, "api", id+".json")))
		default:
			w.check(fmt.Errorf("%s is in no state, and was never named", id))
		}
	}
	clear(w.named)
	slices.Sort(names)
	return names
}

func (w *walk) interrupt() {
	w.await(w.random.IntN(30))
	signal := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, os.Kill, os.Kill, os.Kill}[w.random.IntN(6)]
	w.note(signal.String())
	w.stop(signal)
	if signal != os.Kill {
		w.account()
	}
	if w.random.IntN(4) == 0 && w.failing == "" {
		w.reset()
	}
	w.start()
}

func (w *walk) stop(signal os.Signal) {
	w.check(w.watch.Cmd.Process.Signal(signal))
	output, code, err := w.watch.Wait()
	w.check(err)
	w.read(output)
	left := e2e.ProcessesIn(w.dir)
	if signal != os.Kill && (code != 130 || len(left) > 0) {
		w.check(fmt.Errorf("it ended with code %d, and left the processes %v", code, left))
	}
	w.check(e2e.Until(func() bool {
		left = e2e.ProcessesIn(w.dir)
		e2e.Kill(left...)
		return len(left) == 0
	}))
}

func (w *walk) reset() {
	w.note("reset")
	output, code, err := w.command("reset").Wait()
	w.check(err)
	if w.read(output); code != 0 {
		w.check(fmt.Errorf("reset ended with code %d", code))
	}
	w.account()
}
