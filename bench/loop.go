package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A timing is the seconds of one phase.
type timing struct {
	Phase   string
	Seconds float64
}

// A contender turns a saved file into an applied result.
type contender struct {
	name, root string
	// pid is the program that waits for saves, if there is one.
	pid int
	// finish returns once the save is applied.
	finish func(goEdit bool) []timing
}

// An edit changes a file in a way that no cache has seen.
type edit struct {
	name string
	file func(root string) string
	find *regexp.Regexp
	form string
}

var edits = []edit{
	{"Go edit", resourceFile, regexp.MustCompile(`"Cannot create[^"]*"`), `"Cannot create %d"`},
	{".tf edit", func(root string) string { return filepath.Join(root, "testenv", "main.tf") }, regexp.MustCompile(`"hello[^"]*"`), `"hello %d"`},
}

func (e edit) turn(c contender) (seconds float64, phases []timing) {
	text := e.find.ReplaceAllString(read(e.file(c.root)), fmt.Sprintf(e.form, time.Now().UnixNano()))
	start := time.Now()
	write(e.file(c.root), text)
	phases = c.finish(e.name == edits[0].name)
	return time.Since(start).Seconds(), phases
}

// loop times save-to-applied. The contenders take turns, so that a noisy moment falls on all alike.
func loop(l *lab, lines int) {
	defer l.stop()
	contenders := []contender{watching(l, lines), byHand(l, lines), overriding(l, lines), withAir(l, lines)}
	fmt.Println("| Edit | Contender | Median s | Least to most | Against tfdev | Phases, s | Peak MB |\n|---|---|---|---|---|---|---|")
	for _, e := range edits {
		totals, memory := make([][]float64, len(contenders)), make([]float64, len(contenders))
		phases := make([][][]timing, len(contenders))
		for round := range *rounds + 1 {
			for i, c := range contenders {
				// A person does not save at the instant that the last result appears.
				time.Sleep(500 * time.Millisecond)
				if round == 0 {
					// Sampling costs time, so this turn is the one that does not count.
					memory[i] = peak(func() float64 { return c.memory(contenders) }, func() { e.turn(c) })
					continue
				}
				seconds, parts := e.turn(c)
				totals[i], phases[i] = append(totals[i], seconds), append(phases[i], parts)
			}
		}
		for i, c := range contenders {
			fmt.Printf("| %s | %s | %.2f | %.2f to %.2f | %.2fx | %s | %.0f |\n", e.name, c.name, median(totals[i]), slices.Min(totals[i]), slices.Max(totals[i]), median(totals[i])/median(totals[0]), medians(phases[i]), memory[i])
		}
	}
}

// memory is that of the contender's programs: this program's family, less the others that wait for saves.
func (c contender) memory(all []contender) float64 {
	total := family(os.Getpid())
	for _, other := range all {
		if other.pid != 0 && other.pid != c.pid {
			total -= megabytes(other.pid)
		}
	}
	return total
}

func medians(turns [][]timing) string {
	var order, texts []string
	seconds := map[string][]float64{}
	for _, t := range slices.Concat(turns...) {
		if seconds[t.Phase] == nil {
			order = append(order, t.Phase)
		}
		seconds[t.Phase] = append(seconds[t.Phase], t.Seconds)
	}
	for _, phase := range order {
		texts = append(texts, fmt.Sprintf("%s %.2f", phase, median(seconds[phase])))
	}
	return strings.Join(texts, ", ")
}

func watching(l *lab, lines int) contender {
	root := l.provider("watched", lines)
	watch := l.start(root, "tfdev", "watch", "--json")
	c := contender{"tfdev watch", root, watch.pid, func(goEdit bool) []timing {
		var cycle struct {
			Phases             []timing
			Destroyed, Changes []json.RawMessage
		}
		line := watch.await(`"type":"cycle"`)
		if check(json.Unmarshal([]byte(line), &cycle)); len(cycle.Changes) != 1 || goEdit != (len(cycle.Destroyed) == 1) {
			panic("the cycle did not do its work: " + line)
		}
		return cycle.Phases
	}}
	c.finish(false)
	return c
}

var apply = []string{"terraform", "apply", "-auto-approve", "-no-color"}

// byHand is the usual Makefile. It strands the last build's objects, where tfdev destroys them.
func byHand(l *lab, lines int) contender {
	root := l.provider("manual", lines)
	workspace := filepath.Join(root, "testenv")
	plugins := filepath.Join(l.dir, ".terraform.d", "plugins", "terraform.local", "local", "manual", "0.0.1", runtime.GOOS+"_"+runtime.GOARCH)
	c := contender{name: "hand recipe", root: root, finish: func(goEdit bool) (phases []timing) {
		if goEdit {
			phases = append(phases, timing{"build", l.time(root, "go", "build", "-o", "terraform-provider-manual")})
			check(errors.Join(
				os.MkdirAll(plugins, 0o755), os.Rename(filepath.Join(root, "terraform-provider-manual"), filepath.Join(plugins, "terraform-provider-manual")),
				os.RemoveAll(filepath.Join(workspace, ".terraform.lock.hcl")), os.RemoveAll(filepath.Join(workspace, "terraform.tfstate")),
			))
			phases = append(phases, timing{"init", l.time(workspace, "terraform", "init")})
		}
		return append(phases, timing{"apply", l.time(workspace, apply...)})
	}}
	c.finish(true)
	return c
}

// overridden returns a provider, and the variable that makes the engine run the build in its bin/.
func overridden(l *lab, name string, lines int) (root, variable string) {
	root = l.provider(name, lines)
	config := filepath.Join(root, "dev.tfrc")
	write(config, fmt.Sprintf("provider_installation {\n  dev_overrides {\n    \"terraform.local/local/%s\" = %q\n  }\n}\n", name, filepath.Join(root, "bin")))
	return root, "TF_CLI_CONFIG_FILE=" + config
}

// overriding applies over the old state, so an edit to Create shows nothing.
func overriding(l *lab, lines int) contender {
	root, variable := overridden(l, "overridden", lines)
	c := contender{name: "dev_overrides", root: root, finish: func(goEdit bool) (phases []timing) {
		if goEdit {
			phases = append(phases, timing{"build", l.time(root, "go", "build", "-o", "bin/")})
		}
		return append(phases, timing{"apply", l.with(variable).time(filepath.Join(root, "testenv"), apply...)})
	}}
	c.finish(true)
	return c
}

// withAir runs the dev_overrides script on every save, with air's own default delay.
func withAir(l *lab, lines int) contender {
	l.run(l.dir, "go", "install", "github.com/air-verse/air@v1.67.4")
	root, variable := overridden(l, "aired", lines)
	script := fmt.Sprintf("go build -o bin/ && cd testenv && %s %s", variable, strings.Join(apply, " "))
	write(filepath.Join(root, ".air.toml"), fmt.Sprintf("[build]\ncmd = %q\nentrypoint = [\"true\"]\ninclude_ext = [\"go\", \"tf\"]\n", script))
	air := l.start(root, "air")
	c := contender{"air", root, air.pid, func(bool) []timing { air.await("Apply complete!"); return nil }}
	c.finish(true)
	return c
}
