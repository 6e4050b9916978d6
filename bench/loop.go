package main

import (
	"cmp"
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
	provider
	label string
	// pid is the program that waits for saves, if there is one.
	pid int
	// finish returns once the save is applied.
	finish func(goChanged bool) []timing
	// rest, if set, returns once the work that the contender does after that is done too.
	rest func()
}

// An edit changes a string in one of a provider's files.
type edit struct {
	name string
	isGo bool
	find *regexp.Regexp
	// form is the new string, with a place for a number.
	form string
	// hurried has it follow another within a second, while tfdev is still at the whole build.
	hurried bool
}

var (
	goEdit = edit{
		name: "Go edit",
		isGo: true,
		find: regexp.MustCompile(`"Cannot create[^"]*"`),
		form: `"Cannot create %d"`,
	}
	// typeEdit is outside any function's body.
	typeEdit = edit{
		name: "Go edit of a type",
		isGo: true,
		find: regexp.MustCompile(`json:"configurable_attribute[^"]*"`),
		form: `json:"configurable_attribute%d"`,
	}
	hurriedEdit = edit{name: "Go edit, hurried", isGo: true, find: goEdit.find, form: goEdit.form, hurried: true}
	configEdit  = edit{name: ".tf edit", find: regexp.MustCompile(`"hello[^"]*"`), form: `"hello %d"`}
	edits       = []edit{goEdit, configEdit}
)

func (e edit) file(p provider) string {
	if e.isGo {
		return p.resource
	}
	return p.config()
}

// edited returns the file's text, changed in a way that no cache has seen.
func (e edit) edited(p provider) string {
	return e.find.ReplaceAllString(read(e.file(p)), fmt.Sprintf(e.form, time.Now().UnixNano()))
}

// A lap is what one turn took.
type lap struct {
	seconds, processor float64
	phases             []timing
}

// turn saves the edit, and times the contender until it is applied.
func (e edit) turn(c contender) lap {
	if e.hurried && c.rest != nil {
		goEdit.turn(c)
		time.Sleep(time.Second)
	}
	text := e.edited(c.provider)
	pid := cmp.Or(c.pid, os.Getpid())
	start, used := time.Now(), familySeconds(pid)
	write(e.file(c.provider), text)
	phases := c.finish(e.isGo)
	return lap{time.Since(start).Seconds(), familySeconds(pid) - used, phases}
}

// small compares tfdev with all that it replaces.
func small(l *lab) {
	var s shape
	race(l, edits, watching(l, s, "tfdev watch"), byHand(l, s), overriding(l, s), withAir(l, s))
}

// large compares focused builds with whole ones, and with the hand recipe.
func large(l *lab, s subject, edits ...edit) {
	whole := watching(l, s, "with `--focus=false`", "--focus=false")
	race(l, edits, watching(l, s, "tfdev watch"), whole, byHand(l, s))
}

// scaling compares tfdev with itself, on ten times the resources.
func scaling(l *lab) {
	race(l, []edit{goEdit, typeEdit, hurriedEdit},
		watching(l, shape{lines: 7_500}, "7,500 lines"),
		watching(l, shape{lines: 75_000}, "75,000 lines"))
	fmt.Println()
	race(l, []edit{goEdit, typeEdit, hurriedEdit},
		watching(l, shape{lines: 30_000, services: 3}, "30,000 lines in 3 packages"),
		watching(l, shape{lines: 300_000, services: 30}, "300,000 lines in 30 packages"))
}

// race times save-to-applied. The contenders take turns, so that a noisy moment falls on all alike.
func race(l *lab, edits []edit, contenders ...contender) {
	defer l.stop()
	fmt.Println("| Edit | Contender | Median s | Least to most | Against the first | CPU s | Phases, s | Peak MB |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	var loads []float64
	for _, e := range edits {
		laps, memory := make([][]lap, len(contenders)), make([]float64, len(contenders))
		for round := range *rounds + 1 {
			for i, c := range contenders {
				// A person does not save at the instant that the last result appears.
				time.Sleep(500 * time.Millisecond)
				if round == 0 {
					// Sampling costs time, so this turn is the one that does not count.
					memory[i] = peak(func() float64 { return c.memory(contenders) }, func() { e.turn(c) })
				} else {
					laps[i], loads = append(laps[i], e.turn(c)), append(loads, load())
				}
				// Work in the background must not slow the next contender.
				if c.rest != nil && e.isGo {
					c.rest()
				}
			}
		}
		first, _, _ := columns(laps[0])
		for i, c := range contenders {
			seconds, processor, phases := columns(laps[i])
			fmt.Printf("| %s | %s | %.2f | %.2f to %.2f | %.2fx | %.2f | %s | %.0f |\n",
				e.name, c.label, median(seconds), slices.Min(seconds), slices.Max(seconds),
				median(seconds)/median(first), median(processor), medians(phases), memory[i])
		}
	}
	fmt.Printf("\nThe load average was %.1f to %.1f.\n", slices.Min(loads), slices.Max(loads))
}

func columns(laps []lap) (seconds, processor []float64, phases [][]timing) {
	for _, l := range laps {
		seconds, processor, phases = append(seconds, l.seconds), append(processor, l.processor), append(phases, l.phases)
	}
	return seconds, processor, phases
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
