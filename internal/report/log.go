package report

import "slices"

// A Level is how much a log line matters.
type Level string

// The levels that tfdev itself gives or asks for.
const (
	Debug Level = "debug"
	Info  Level = "info"
)

// Levels lists them all, the least first.
var Levels = []Level{"trace", Debug, Info, "warn", "error"}

// Shows reports whether a line of a level is shown at this one. The empty level shows none.
func (l Level) Shows(line Level) bool {
	return l != "" && slices.Index(Levels, line) >= slices.Index(Levels, l)
}

// A Log is one thing that the provider logged or printed.
type Log struct {
	Level Level  `json:"level"`
	Text  string `json:"text"`
	// Resource is the type that the provider was working on, if it said.
	Resource string `json:"resource,omitempty"`
}

func (Log) Type() string { return "log" }
