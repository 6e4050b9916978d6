package loop

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/tfdev/tfdev/internal/e2e"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

var (
	focusSeeds = flag.Int("focus-seeds", 1, "how many walks TestFocusChangesNothing takes")
	focusSteps = flag.Int("focus-steps", 6, "how many steps each of those has")
)

// kinds is how many types testdata/muxed.txtar has. The odd ones are SDKv2's.
const kinds = 8

// Two copies of a muxed provider get the same random edits, to the code and to the workspace. With focused builds
// and without, they give the same errors, plans and states.
func TestFocusChangesNothing(t *testing.T) {
	for seed := range *focusSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			e2e.Tfdev(t)
			engine := e2e.AnyEngine(t, []string{"tofu", "terraform"}[seed%2])
			p := &pair{T: t, random: rand.New(rand.NewPCG(uint64(seed), 3)), blocks: map[int]int{0: 0, 1: 0}}
			p.focused, p.whole = p.start(engine, "--focus=true"), p.start(engine, "--focus=false")
			p.compare("the start", false)
			for range *focusSteps {
				p.step()
			}
			if p.focusedCycles == 0 {
				t.Error("no build was focused")
			}
			t.Logf("%d focused cycles, %d saves outside the focus, %d errors", p.focusedCycles, p.spared, p.errors)
		})
	}
}

// A pair is two watches that take the same saves.
type pair struct {
	*testing.T
	random         *rand.Rand
	focused, whole twin
	// blocks gives the value of each kind that the workspace uses.
	blocks map[int]int

	// mending says that the save takes back one that did not compile.
	mending bool

	focusedCycles, spared, errors int
}

type twin struct {
	root  string
	watch *e2e.Process
}

func (p *pair) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func fileOf(kind int) string {
	return fmt.Sprintf("%s/kind%d.go", []string{"newer", "older"}[kind%2], kind)
}

func (p *pair) start(engine, flag string) twin {
	root, err := filepath.EvalSymlinks(p.TempDir())
	p.check(err)
	archive, err := txtar.ParseFile("testdata/muxed.txtar")
	p.check(err)
	files := map[string]string{"testenv/main.tf": p.config()}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	for kind := range kinds {
		fill := strings.NewReplacer("KIND", fmt.Sprint(kind), "PADDING", strings.Repeat("// padding\n", 2000))
		files[fileOf(kind)] = fill.Replace(files[filepath.Dir(fileOf(kind))+"/kindKIND.go"])
	}
	for name, text := range files {
		if path := filepath.Join(root, name); !strings.Contains(name, "KIND") {
			p.check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)))
		}
	}
	p.check(errors.Join(e2e.Fixture(root), os.RemoveAll(filepath.Join(root, "internal"))))
	cmd := exec.Command(e2e.Tfdev(p), "watch", "--json", flag)
	cmd.Dir, cmd.Env = root, e2e.Env(p, root, engine)
	watch, err := e2e.Start(cmd, false)
	p.check(err)
	p.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_, _, _ = watch.Wait()
	})
	return twin{root, watch}
}

func (p *pair) config() (text string) {
	for _, kind := range slices.Sorted(maps.Keys(p.blocks)) {
		text += fmt.Sprintf("resource \"files_kind%d\" \"a\" { value = \"%d\" }\n", kind, p.blocks[kind])
	}
	return text
}

func (p *pair) step() {
	kind := p.random.IntN(kinds)
	_, isUsed := p.blocks[kind]
	switch p.random.IntN(8) {
	case 0, 1:
		p.save(fileOf(kind), `"own`, `"own+`, !isUsed)
	case 2:
		p.save("shared/shared.go", `"/shared`, `"/shared+`, false)
	case 3:
		p.save(fileOf(kind), "// note", "// note+", false)
	case 4:
		p.breakAndMend(fileOf(kind), "shared.Some()", "shared.None()")
	case 5:
		// The error is then in the file of that kind, which has not changed.
		p.breakAndMend("shared/shared.go", fmt.Sprint("Part", kind), "Gone")
	default:
		before := p.config()
		// With more than five kinds in use, too little would be left out.
		if isUsed && len(p.blocks) > 1 && p.random.IntN(2) == 0 {
			delete(p.blocks, kind)
		} else {
			p.blocks[kind%5]++
		}
		p.save("testenv/main.tf", before, p.config(), false)
	}
}

func (p *pair) breakAndMend(file, good, bad string) {
	if p.save(file, good, bad, false).OK {
		p.Fatalf("%s compiles with %s", file, bad)
	}
	p.errors++
	p.mending = true
	p.save(file, bad, good, false)
	p.mending = false
}

// save makes one edit in both copies. unused says that it is to code that the workspace does not use.
func (p *pair) save(file, old, new string, unused bool) result {
	for _, t := range []twin{p.focused, p.whole} {
		p.check(e2e.Replace(filepath.Join(t.root, file), old, new))
	}
	return p.compare(fmt.Sprintf("%s: %q to %q", file, old, new), unused)
}

// A result is what a save led to, as far as both builds must agree.
type result struct {
	Type      string
	OK        bool
	Destroyed []string
	Changes   []report.Change
	Problems  []string
	state     map[string]map[string]any
}

func (p *pair) compare(edit string, unused bool) result {
	got, wasFocused := p.await(p.focused)
	want, _ := p.await(p.whole)
	if wasFocused && got.Type == "cycle" {
		p.focusedCycles++
	}
	if unused && got.Type == "unchanged" {
		// The whole build has changed, so it made the same objects again.
		p.spared++
		want = result{Type: got.Type, state: want.state}
	}
	if p.mending && len(got.Destroyed) == 0 {
		// If one package compiled before another failed, the whole build counts as changed, and makes the objects again.
		want.Destroyed, want.Changes = got.Destroyed, got.Changes
	}
	if !reflect.DeepEqual(got, want) {
		p.Fatalf("after %s\nfocused: %+v\nwhole:   %+v", edit, got, want)
	}
	return got
}

func (p *pair) await(t twin) (r result, focused bool) {
	output, err := t.watch.Await(`^\{"type":"(cycle|unchanged)".*\n`)
	p.check(err)
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(output, t.root, "")))
	last := lines[len(lines)-1]
	p.check(json.Unmarshal([]byte(last), &r))
	for _, line := range lines {
		if strings.Contains(line, `"type":"problem"`) {
			r.Problems = append(r.Problems, line)
		}
	}
	raw, _ := os.ReadFile(filepath.Join(t.root, "testenv", "terraform.tfstate"))
	state, err := tfstate.Parse(raw)
	p.check(err)
	r.state = map[string]map[string]any{}
	for _, o := range state.Objects {
		r.state[o.Address] = o.Attributes
	}
	return r, strings.Contains(last, `"focused":true`)
}
