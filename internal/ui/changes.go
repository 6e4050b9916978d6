package ui

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

var actions = []struct {
	action           report.Action
	symbol, did, due string
}{
	{report.Import, "←", "imported", "to import"},
	{report.Create, "+", "added", "to add"},
	{report.Update, "~", "changed", "to change"},
	{report.Replace, "-/+", "replaced", "to replace"},
	{report.ReplaceFirst, "+/-", "replaced", "to replace"},
	{report.Move, "→", "moved", "to move"},
	{report.Forget, ".", "forgotten", "to forget"},
	{report.Delete, "-", "destroyed", "to destroy"},
}

func summary(c report.Cycle) string {
	var words []string
	counts := map[string]int{}
	count := func(word string, n int) {
		if counts[word] == 0 && n > 0 {
			words = append(words, word)
		}
		counts[word] += n
	}
	count("destroyed", len(c.Destroyed))
	for _, a := range actions {
		word := a.did
		if c.PlanOnly {
			word = a.due
		}
		for _, change := range c.Changes {
			if change.Action == a.action {
				count(word, 1)
			}
		}
	}
	count("kept", len(c.Kept))
	for i, word := range words {
		words[i] = fmt.Sprintf("%d %s", counts[word], word)
	}
	if len(words) == 0 {
		return "no changes"
	}
	return strings.Join(words, ", ")
}

func (u *UI) changeLines(c report.Cycle) (lines []string) {
	remade := map[string]bool{}
	for _, change := range c.Changes {
		remade[change.Address] = change.Action == report.Create
	}
	var changes []report.Change
	destroyed := map[string]bool{}
	for _, address := range c.Destroyed {
		destroyed[address] = true
		if !remade[address] {
			changes = append(changes, report.Change{Address: address, Action: report.Delete})
		}
	}
	// Under watch, making the same objects again is the routine, and the first line counts them.
	changes = append(changes, slices.DeleteFunc(c.Changes, func(change report.Change) bool {
		return u.history.watching && destroyed[change.Address] && remade[change.Address]
	})...)
	for i, change := range changes {
		if i == mostLines && !u.Verbose {
			return append(lines, u.out.dim(fmt.Sprintf("… and %d more", len(changes)-i)))
		}
		lines = append(lines, u.changeLine(change))
	}
	return lines
}

func (u *UI) changeLine(change report.Change) string {
	symbol := "?"
	for _, a := range actions {
		if a.action == change.Action {
			symbol = a.symbol
		}
	}
	paint := u.out.warn
	switch change.Action {
	case report.Create:
		paint = u.out.good
	case report.Delete:
		paint = u.out.bad
	}
	var details []string
	for i, a := range change.Attributes {
		if i == 3 {
			details = append(details, fmt.Sprintf("%d more", len(change.Attributes)-i))
			break
		}
		details = append(details, fmt.Sprintf("%s: %s → %s", a.Name, shorten(a.Before, 40), shorten(a.After, 40)))
	}
	text := strings.Join(details, ", ")
	if len(change.ForcedBy) > 0 {
		text += " (" + strings.Join(change.ForcedBy, ", ") + " forces replacement)"
	}
	return strings.TrimRight(paint(symbol)+" "+u.clean(change.Address+"   "+strings.TrimSpace(text)), " ")
}

func (u *UI) outputLines(c report.Cycle) (lines []string) {
	if !c.OK {
		return nil
	}
	shown := u.history.outputs
	u.history.outputs = map[string]string{}
	for _, output := range c.Outputs {
		var value bytes.Buffer
		if output.Sensitive {
			value.WriteString(report.Masked)
		} else if err := json.Compact(&value, output.Value); err != nil {
			value.WriteString("(known after apply)")
		}
		u.history.outputs[output.Name] = value.String()
		if shown[output.Name] != value.String() {
			lines = append(lines, u.clean(output.Name+" = "+shorten(value.String(), 100)))
		}
	}
	if len(lines) > mostLines && !u.Verbose {
		lines = append(lines[:mostLines], u.out.dim(fmt.Sprintf("… and %d more outputs", len(lines)-mostLines)))
	}
	return lines
}
