package report

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tfdev/tfdev/internal/textfile"
)

// ErrReported fails a command whose failure has already been shown.
var ErrReported = errors.New("failed")

// A Problem is an error that carries its place and the next step.
type Problem struct {
	Warning bool   `json:"warning"`
	What    string `json:"summary"`
	Detail  string `json:"detail,omitempty"`
	// Objects are the addresses that What speaks of. A terminal shows the first few.
	Objects []string `json:"objects,omitempty"`
	Fix     string   `json:"fix,omitempty"`
	Place
	// Usage makes the exit code 2.
	Usage bool `json:"-"`
	Kind  Kind `json:"-"`
}

// A Kind lets code recognise a problem without reading its words. Most problems have none.
type Kind int

// The kinds.
const (
	// Interrupted says only that the work was cancelled.
	Interrupted Kind = iota + 1
	// ProviderCrashed is a provider that panicked, or exited without answering.
	ProviderCrashed
	// Standing is a warning about something that stays so from cycle to cycle. It is shown once.
	Standing
	// Finding is a bug that check has found. It is shown whole, however many are like it.
	Finding
)

// A Place is a position in a file. File is absolute; Source is the text of the line.
type Place struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	Source string `json:"source,omitempty"`
}

// At returns a place in a file whose content is src.
func At(file string, src []byte, line, column int) Place {
	place := Place{File: file, Line: line, Column: column}
	lines := strings.Split(string(textfile.Decode(src)), "\n")
	if line >= 1 && line <= len(lines) {
		place.Source = strings.TrimSuffix(lines[line-1], "\r")
	}
	return place
}

func (*Problem) Type() string { return "problem" }

func (p *Problem) Error() string {
	if p.File != "" && p.Line > 0 {
		return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.What)
	}
	return p.What
}

// Problems is several problems as one error.
type Problems []*Problem

func (ps Problems) Error() string {
	texts := make([]string, len(ps))
	for i, p := range ps {
		texts[i] = p.Error()
	}
	return strings.Join(texts, "\n")
}

// Err returns ps as an error, or nil when it holds only warnings.
func (ps Problems) Err() error {
	for _, p := range ps {
		if !p.Warning {
			return ps
		}
	}
	return nil
}

// Join returns ps as an error even when it holds only warnings, or nil when it is empty.
func (ps Problems) Join() error {
	if len(ps) == 0 {
		return nil
	}
	return ps
}

// ProblemsOf returns the problems in any error, joined ones included.
func ProblemsOf(err error) Problems {
	var (
		many Problems
		one  *Problem
	)
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			many = append(many, ProblemsOf(part)...)
		}
		return many
	}
	switch {
	case err == nil, errors.Is(err, ErrReported):
		return nil
	case errors.As(err, &many):
		return many
	case errors.As(err, &one):
		return Problems{one}
	case onlyCancelled(err):
		return Problems{{What: err.Error(), Kind: Interrupted}}
	}
	return Problems{{What: err.Error()}}
}

// onlyCancelled reports whether err is a cancellation with nothing added. A wrapper may say what was left undone.
func onlyCancelled(err error) bool {
	return errors.Is(err, context.Canceled) && err.Error() == context.Canceled.Error()
}
