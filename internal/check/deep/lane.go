package deep

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A lane is one copy of an origin, and the steps that it has yet to take.
type lane struct {
	origin *origin
	// argument is nil for a scout.
	argument *probe.Argument
	// base is the configuration that each step puts its value in.
	base cty.Value
	role role
	// steps starts with the present one. The lane has ended when it is empty.
	steps []probe.Step
	// word is its resource's name, and is in the names of its objects.
	word string
	// search is set while it looks for a first other value that is taken.
	search *search
	// about is the sighting that a witness or a shrinking lane is to bear out.
	about *sighting
	// hasSpare says that it has a second copy of the object that its argument refers to.
	hasSpare bool

	// held is the last configuration that was applied, and imported what an import then gave.
	held     cty.Value
	imported any
	// record is the state's last one that Read was seen to find, or that Create has just given.
	record *tfstate.Object
	// noise holds the attributes that were wrong from its first step.
	noise []string
	// isLost says that Read no longer finds the object by the state's record.
	isLost bool
	// failedCreate is the last step's Create, if that failed and saved nothing.
	failedCreate *sighting
	// mayHaveLeft says that one of its Creates may have left an object.
	mayHaveLeft bool
	restarts    int
	pasts       []past
	// wentBack says that a Delete has failed, and the argument was then put back.
	wentBack bool
}

// A role is what a lane is for.
type role int

const (
	// varying tries values of one argument.
	varying role = iota
	// scouting makes a plain copy.
	scouting
	// crowding changes one argument while every other is set.
	crowding
	// witnessing creates with a value that an update was refused for.
	witnessing
	// shrinking shows a sighting again, with fewer arguments.
	shrinking
)

func (l *lane) step() probe.Step { return l.steps[0] }

func (l *lane) address() string { return l.origin.Object.Type + "." + l.word }

func (l *lane) path() probe.Path {
	if l.argument == nil {
		return nil
	}
	return l.argument.Path
}

// values is the configuration of the present step.
func (l *lane) values() cty.Value {
	if l.argument == nil {
		return l.base
	}
	return probe.With(l.base, l.argument.Path, l.step().Value)
}

// isProven reports whether the present step creates just what the scout did.
func (l *lane) isProven() bool {
	return l.role != scouting && l.record == nil && l.values().RawEquals(l.origin.BaseWith(l.origin.advice))
}

// objects counts those that it has at one time.
func (l *lane) objects() int {
	n := 1
	if l.origin.ownParent != nil {
		n++
	}
	if l.hasSpare {
		n++
	}
	return n
}

func (r *run) queue(l *lane, steps ...probe.Step) {
	l.steps = steps
	leadsElsewhere := func(step probe.Step) bool {
		return step.Value != cty.NilVal && step.Value.RawEquals(probe.Elsewhere)
	}
	l.hasSpare = slices.ContainsFunc(steps, leadsElsewhere)
	r.waiting = append(r.waiting, l)
}

// files returns the configuration of some lanes. Each has a file of its own, by which an error can be traced to it.
func (r *run) files(lanes []*lane) map[string][]byte {
	files := map[string][]byte{}
	for _, l := range lanes {
		files[r.fileOf(l.word)] = r.configuration(l)
	}
	return files
}

func (r *run) fileOf(word string) string { return filepath.Join(r.Session.Dir(), word+".tf") }

// The endings of the names of a lane's other objects.
const (
	ownParentEnding = "p"
	spareEnding     = "s"
)

// configuration writes a lane's blocks. References to the workspace's objects are written as their values, so that
// a fault in a parent's plan is not taken for the child's.
func (r *run) configuration(l *lane) (text []byte) {
	block := r.block(l.origin, l.word, l.values())
	block.Refer = func(link probe.Link, elsewhere bool) string {
		ending := ownParentEnding
		if elsewhere {
			ending = spareEnding
		} else if parent := l.origin.ownParent; parent == nil || parent.Object.Address != link.To.Address {
			return ""
		}
		return link.To.Type + "." + l.word + ending + "." + link.Attribute
	}
	text = block.HCL()
	if parent := l.origin.ownParent; parent != nil {
		text = append(text, r.block(parent, l.word+ownParentEnding, parent.BaseWith(parent.advice)).HCL()...)
	}
	if spare := r.spareOf(l.argument); l.hasSpare {
		text = append(text, r.block(spare, l.word+spareEnding, spare.BaseWith(spare.advice)).HCL()...)
	}
	return text
}

// spareOf returns the origin of the object that an argument refers to, if a second one can be made. a may be nil.
func (r *run) spareOf(a *probe.Argument) *origin {
	if a == nil {
		return nil
	}
	link, isLinked := a.Seed.LinkOf(a.Name)
	if !isLinked {
		return nil
	}
	return r.parentOf(link)
}

func (r *run) block(o *origin, word string, values cty.Value) probe.Block {
	return r.Copy(o.Seed, word, values)
}

// trace makes each error name the address that it is about, as far as its address, its file or its words tell.
// addresses are by unique word. An error about a lane's other objects counts as the lane's.
func trace(problems report.Problems, addresses map[string]string) {
	for _, p := range problems {
		clues := []string{strings.Join(p.Objects, " "), filepath.Base(p.File), p.What + " " + p.Detail}
		if p.Kind == report.ProviderCrashed {
			// A crash names all that were in flight.
			p.Objects, clues = nil, nil
		}
		for _, clue := range clues {
			if named := wordsIn(clue, addresses); len(named) == 1 {
				p.Objects = named
				break
			}
		}
	}
}

func wordsIn(text string, addresses map[string]string) (named []string) {
	for word, address := range addresses {
		if strings.Contains(strings.ToLower(text), word) {
			named = append(named, address)
		}
	}
	return named
}

func addressesOf(lanes []*lane) map[string]string {
	addresses := map[string]string{}
	for _, l := range lanes {
		addresses[l.word] = l.address()
	}
	return addresses
}

// saidOf joins the errors about an address, each as a paragraph.
func saidOf(problems report.Problems, address string) (text string) {
	for _, p := range problems {
		if !p.Warning && slices.Contains(p.Objects, address) {
			text += p.What + ".\n" + p.Detail + "\n\n"
		}
	}
	return text
}

// inShort words an error on one line.
func inShort(p *report.Problem) string {
	const longest = 160
	text := []rune(strings.Join(strings.Fields(strings.TrimSuffix(fmt.Sprint(p.What, ": ", p.Detail), ": ")), " "))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}
