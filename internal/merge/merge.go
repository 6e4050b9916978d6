// Package merge carries an author's edits over to a newly generated version of a file.
package merge

import (
	"cmp"
	"go/format"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// A Conflict is a place that the author and the generator both changed.
type Conflict struct {
	// Line is where it starts in the author's version.
	Line int
	// Base, Mine and Theirs are the lines as last generated, as the author has them, and as now generated.
	Base, Mine, Theirs string
}

// Text merges the changes from base to mine with those from base to theirs, by lines. Where they conflict, it has mine.
func Text(base, mine, theirs string) (merged string, conflicts []Conflict) {
	switch {
	case mine == base:
		return theirs, nil
	case theirs == base || theirs == mine:
		return mine, nil
	}
	var out strings.Builder
	done, myLine := 0, 1
	for _, r := range regions(base, mine, theirs) {
		unchanged, old := base[done:r.start], base[r.start:r.end]
		mine, theirs := r.apply(old, true), r.apply(old, false)
		myLine += strings.Count(unchanged, "\n")
		out.WriteString(unchanged)
		switch {
		case mine == old:
			out.WriteString(theirs)
		case theirs == old || theirs == mine:
			out.WriteString(mine)
		case old == "":
			out.WriteString(bothInserted(mine, theirs))
		default:
			out.WriteString(mine)
			conflicts = append(conflicts, Conflict{Line: myLine, Base: old, Mine: mine, Theirs: theirs})
		}
		done, myLine = r.end, myLine+strings.Count(mine, "\n")
	}
	return out.String() + base[done:], conflicts
}

// bothInserted joins what the two sides added at one place, such as the end of a list.
func bothInserted(mine, theirs string) string {
	switch {
	case strings.Contains(mine, theirs):
		return mine
	case strings.Contains(theirs, mine):
		return theirs
	}
	return theirs + mine
}

type edit struct {
	udiff.Edit
	isMine bool
}

// A region is a run of edits to the base that overlap.
type region struct {
	start, end int
	edits      []edit
}

func regions(base, mine, theirs string) []region {
	var edits []edit
	for i, version := range []string{mine, theirs} {
		for _, e := range udiff.Lines(base, version) {
			edits = append(edits, edit{e, i == 0})
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })

	var all []region
	for _, e := range edits {
		// The second case is that of two insertions at one place.
		if last := len(all) - 1; last >= 0 && (e.Start < all[last].end || e.End == all[last].start) {
			all[last].end, all[last].edits = max(all[last].end, e.End), append(all[last].edits, e)
		} else {
			all = append(all, region{start: e.Start, end: e.End, edits: []edit{e}})
		}
	}
	return all
}

// apply gives one side's version of the region.
func (r region) apply(old string, isMine bool) string {
	for _, e := range slices.Backward(r.edits) {
		if e.isMine == isMine {
			old = old[:e.Start-r.start] + e.New + old[e.End-r.start:]
		}
	}
	return old
}

// Go is [Text] for Go code. gofmt realigns a whole block when one line grows, which must not count as a change to the
// other lines. If the merged code does not parse, the two sides' changes do not fit together, and that is a conflict.
func Go(base, mine, theirs string) (merged string, conflicts []Conflict) {
	if mine == base || theirs == base || theirs == mine {
		return Text(base, mine, theirs)
	}
	merged, conflicts = Text(unaligned(base), unaligned(mine), unaligned(theirs))
	formatted, err := format.Source([]byte(merged))
	if err == nil {
		return string(formatted), conflicts
	}
	if len(conflicts) == 0 {
		conflicts = []Conflict{{Line: 1, Mine: "the merged code does not parse: " + err.Error() + "\n"}}
	}
	return mine, conflicts
}

// unaligned gives code with each run of spaces between two tokens cut to one.
func unaligned(code string) string {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	s.Init(file, []byte(code), nil, scanner.ScanComments)
	var out strings.Builder
	for done := 0; ; {
		position, kind, _ := s.Scan()
		if kind == token.EOF {
			return out.String() + code[done:]
		}
		// A token never ends in a space, so those before the next one are between the two.
		start := max(done, file.Offset(position))
		text := code[done:start]
		if trimmed := strings.TrimRight(text, " "); trimmed != text {
			text = trimmed + " "
		}
		out.WriteString(text)
		done = start
	}
}
