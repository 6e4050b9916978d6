package build

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// knobs are the parts of a three-package program that edits change.
type knobs struct {
	constant, body, padding, text  int
	field, imported, extra, tagged bool
}

// files returns the program. An empty file is absent.
func (k knobs) files() map[string]string {
	textIf := func(on bool, text string) string {
		if on {
			return text
		}
		return ""
	}
	return map[string]string{
		"go.mod": "module example.com/p\n\ngo 1.24\n",
		"main.go": "package main\n" +
			"import (\"example.com/p/data\"; \"example.com/p/mid\")\n" +
			"func main() { println(mid.F(), data.Text, mid.V.Last) }\n",
		"mid/mid.go": "package mid\nimport \"example.com/p/low\"\n" +
			textIf(k.imported, "import _ \"unicode/utf8\"\n") +
			strings.Repeat("\n", k.padding) +
			"var V = low.T{Last: 7}\nvar n int\nfunc F() int { return low.C + low.G[int]() + n }\n",
		"mid/extra.go":  textIf(k.extra, "package mid\nfunc init() { n += 100 }\n"),
		"mid/tagged.go": textIf(k.tagged, "//go:build ignore\n") + "\npackage mid\nfunc init() { n += 1000 }\n",
		"low/low.go": fmt.Sprintf("package low\nconst C = %d\n", k.constant) +
			fmt.Sprintf("type T struct { %s Last int }\n", textIf(k.field, "First string;")) +
			fmt.Sprintf("func G[N ~int]() N { return %d }\n", k.body),
		"data/data.go": "package data\nimport _ \"embed\"\n//go:embed text\nvar Text string\n",
		"data/text":    fmt.Sprint("text", k.text),
	}
}

// output returns what the program prints.
func (k knobs) output() string {
	sum := k.constant + k.body
	if k.extra {
		sum += 100
	}
	if !k.tagged {
		sum += 1000
	}
	return fmt.Sprintf("%d text%d 7\n", sum, k.text)
}

// turnOne makes one edit. Those that direct can repeat are twice as likely as the others.
func (k *knobs) turnOne(random *rand.Rand) {
	switch random.IntN(12) {
	case 0, 1:
		k.constant++
	case 2, 3:
		k.body++
	case 4, 5:
		k.padding = random.IntN(3)
	case 6, 7:
		k.field = !k.field
	case 8:
		k.imported = !k.imported
	case 9:
		k.extra = !k.extra
	case 10:
		k.tagged = !k.tagged
	case 11:
		k.text++
	}
}

// routes counts the builds that went through go.
type routes struct{ viaGo int }

func (r *routes) Hide(...string) {}

func (r *routes) Report(event report.Event) {
	if trace, ok := event.(report.Trace); ok && strings.HasPrefix(trace.Text, "go list") {
		r.viaGo++
	}
}

// Over random edits, some of which do not compile, the shortcut gives the very bytes that go does.
func TestDirectEqualsGo(t *testing.T) {
	if testing.Short() {
		t.Skip("it links some sixty programs")
	}
	// go words its commands in two ways.
	for seed, folder := range []string{"plain", "my prövider"} {
		t.Run(folder, func(t *testing.T) { editAtRandom(t, filepath.Join(t.TempDir(), folder), uint64(seed)) })
	}
}

func editAtRandom(t *testing.T, root string, seed uint64) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	written := map[string]string{}
	write := func(files map[string]string) (saved []string) {
		for name, content := range files {
			if written[name] == content {
				continue
			}
			written[name] = content
			path := filepath.Join(root, name)
			saved = append(saved, path)
			check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)))
			if content == "" {
				check(os.Remove(path))
			}
		}
		return saved
	}
	var k knobs
	write(k.files())
	target := targetIn(root)
	var taken routes
	builder, err := New(target, true, &taken)
	check(err)
	defer builder.Close()

	const steps = 16
	random := rand.New(rand.NewPCG(seed, 2))
	for step := range steps {
		k.turnOne(random)
		if random.IntN(5) == 0 {
			// low compiles, and breaks its importer.
			broken := k.files()
			broken["low/low.go"] = strings.Replace(broken["low/low.go"], "const C", "const Gone", 1)
			_, err := builder.Build(t.Context(), write(broken), func() { t.Error("the compile was said to have passed") })
			problems := report.ProblemsOf(err)
			if len(problems) != 1 || problems[0].File != filepath.Join(root, "mid", "mid.go") {
				t.Fatalf("step %d: got %v, want an error in mid.go", step, err)
			}
		}
		got, err := builder.Build(t.Context(), write(k.files()), nil)
		check(err)
		plain := filepath.Join(t.TempDir(), "plain")
		check(target.Compile(t.Context(), report.Discard, plain, target.developmentFlags()...))
		id, err := plugin.ID(plain)
		check(err)
		out, err := exec.Command(got.Path).CombinedOutput()
		check(err)
		if want := k.output(); string(out) != want || got.ID != id {
			t.Fatalf("step %d, %+v: build %s prints %q; want %s and %q", step, k, got.ID, out, id, want)
		}
	}
	if taken.viaGo == 1 || taken.viaGo > steps*2/3 {
		t.Errorf("%d builds went through go; want both routes tried", taken.viaGo)
	}
}

// The cycle destroys during the link only if it is told that the code has compiled.
func TestAWholeBuildTellsOfAnEditBeforeTheLink(t *testing.T) {
	if testing.Short() {
		t.Skip("it links programs")
	}
	t.Run("small", func(t *testing.T) { editAndListen(t, "", []string{"p_thing"}) })
	t.Run("large, with focus off", func(t *testing.T) { editAndListen(t, strings.Repeat("// padding\n", 10_000), nil) })
}

func editAndListen(t *testing.T, padding string, types []string) {
	root := t.TempDir()
	main := filepath.Join(root, "main.go")
	if err := os.WriteFile(filepath.Join(root, "go.mod"), []byte("module example.com/p\ngo 1.22\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	builder, err := New(targetIn(root), true, report.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer builder.Close()
	// The first two builds may go through go, which tells nothing.
	for step, number := range []int{1, 2, 3, 3} {
		code := fmt.Appendf(nil, "package main\nfunc main() { println(%d) }\n%s", number, padding)
		if err := os.WriteFile(main, code, 0o644); err != nil {
			t.Fatal(err)
		}
		told := false
		if _, err := builder.BuildFor(t.Context(), types, []string{main}, func() { told = true }); err != nil {
			t.Fatal(err)
		}
		if isEdit := step == 2; step >= 2 && told != isEdit {
			t.Errorf("step %d: told is %t", step, told)
		}
	}
}

func targetIn(root string) Target {
	return Target{
		Source:   project.Source{Root: root, Module: "example.com/p", Main: "."},
		Name:     "p",
		Platform: plugin.Host,
		Env:      project.Environ(),
	}
}
