package engine

import (
	"os"

	"github.com/tfdev/tfdev/internal/report"
)

// LastLog returns the provider's own lines from the last command, with no secret masked.
func (r *Runner) LastLog() []report.Log {
	text, _ := os.ReadFile(r.logPath()) // With no log, nothing was logged.
	return (&logParser{types: r.types}).parse(string(text))
}
