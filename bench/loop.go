package main

import (
	"fmt"
	"os"
	"regexp"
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
	finish func(goChanged bool) []timing
}

// An edit changes a string in one of a provider's files.
type edit struct {
	name string
	isGo bool
	file func(root string) string
	find *regexp.Regexp
	// form is the new string, with a place for a number.
	form string
}

var (
	goEdit = edit{
		name: "Go edit",
		isGo: true,
		file: resourceFile,
		find: regexp.MustCompile(`"Cannot create[^"]*"`),
		form: `"Cannot create %d"`,
	}
	configEdit = edit{
		name: ".tf edit",
		file: configFile,
		find: regexp.MustCompile(`"hello[^"]*"`),
		form: `"hello %d"`,
	}
	edits = []edit{goEdit, configEdit}
)

// edited returns the file's text, changed in a way that no cache has seen.
func (e edit) edited(root string) string {
	return e.find.ReplaceAllString(read(e.file(root)), fmt.Sprintf(e.form, time.Now().UnixNano()))
}

// turn saves the edit, and times the contender until it is applied.
func (e edit) turn(c contender) (seconds float64, phases []timing) {
	text := e.edited(c.root)
	start := time.Now()
	write(e.file(c.root), text)
	phases = c.finish(e.isGo)
	return time.Since(start).Seconds(), phases
}

// loop times save-to-applied. The contenders take turns, so that a noisy moment falls on all alike.
func loop(l *lab, lines int) {
	defer l.stop()
	contenders := []contender{watching(l, lines), byHand(l, lines), overriding(l, lines), withAir(l, lines)}
	fmt.Println("| Edit | Contender | Median s | Least to most | Against tfdev | Phases, s | Peak MB |")
	fmt.Println("|---|---|---|---|---|---|---|")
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
			seconds := totals[i]
			fmt.Printf("| %s | %s | %.2f | %.2f to %.2f | %.2fx | %s | %.0f |\n",
				e.name, c.name, median(seconds), slices.Min(seconds), slices.Max(seconds),
				median(seconds)/median(totals[0]), medians(phases[i]), memory[i])
		}
	}
}

// memory is that of the contender's programs: this program's descendants, less the others that wait for saves.
func (c contender) memory(all []contender) float64 {
	total := descendantsMegabytes(os.Getpid())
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
