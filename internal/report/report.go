// Package report describes what tfdev has to say as plain data. Only package ui prints it.
package report

import "fmt"

// An Event is one thing to tell the user. Under --json it is one line: its
// fields, plus Type as "type". Both are a lasting promise.
type Event interface{ Type() string }

// A Reporter takes events from any goroutine.
type Reporter interface {
	Report(Event)
	// Hide masks these values in every later event. Only fields of the plain
	// type string are masked, so give fixed words a named type.
	Hide(secrets ...string)
}

// Discard is a Reporter that drops everything.
var Discard Reporter = discard{}

type discard struct{}

func (discard) Report(Event)   {}
func (discard) Hide(...string) {}

// A Result is an event that words itself. Its lines go to standard output.
type Result interface {
	Event
	Lines() []Line
}

// A Line is one line of a Result.
type Line struct {
	Tone Tone
	Text string
}

// A Tone gives a line its mark and colour.
type Tone int

// The tones. Good, Bad and Warn lines start with ✓, ✗ and !.
const (
	Plain Tone = iota
	Dim
	Good
	Bad
	Warn
)

// Linef formats a line in this tone.
func (t Tone) Linef(format string, args ...any) Line {
	return Line{t, fmt.Sprintf(format, args...)}
}

// Progress says what tfdev is busy with or, with Done, no longer is.
type Progress struct {
	Text string `json:"text"`
	Work Work   `json:"-"`
	Done bool   `json:"-"`
}

func (Progress) Type() string { return "progress" }

// Work is the kind of a Progress.
type Work int

// The kinds. Ctrl+C cancels a build, but waits for the engine.
const (
	OtherWork Work = iota
	BuildWork
	EngineWork
)

// Busy reports progress and returns the function that ends it.
func Busy(r Reporter, format string, args ...any) (done func()) {
	return begin(r, OtherWork, fmt.Sprintf(format, args...))
}

// Building is Busy for a Go build. The text follows the word "building".
func Building(r Reporter, format string, args ...any) (done func()) {
	return begin(r, BuildWork, "building "+fmt.Sprintf(format, args...))
}

// Running is Busy for work of the engine's.
func Running(r Reporter, format string, args ...any) (done func()) {
	return begin(r, EngineWork, fmt.Sprintf(format, args...))
}

func begin(r Reporter, work Work, text string) (done func()) {
	r.Report(Progress{Text: text, Work: work})
	return func() { r.Report(Progress{Text: text, Work: work, Done: true}) }
}

// A Notice is worth knowing and needs no action.
type Notice struct {
	Text string `json:"text"`
}

func (Notice) Type() string { return "notice" }

// Notef reports a Notice.
func Notef(r Reporter, format string, args ...any) {
	r.Report(Notice{fmt.Sprintf(format, args...)})
}

// A Trace is a tool's command line or raw output, shown under --verbose.
type Trace struct {
	Text string `json:"text"`
	// FromProvider says that the provider wrote the text, which may then hold any value that it was given.
	FromProvider bool `json:"-"`
}

func (Trace) Type() string { return "trace" }

// Count words a number of things: "1 object", "2 objects".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
