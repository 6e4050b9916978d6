package build

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// compiledLine matches what go -v prints for each package that it does not find in its cache.
var compiledLine = regexp.MustCompile(`^[\w./~+-]+$`)

// A dependencyWatch is the standard error of a go command that has -v. It says why a
// build is slow, once go starts on a package that is not the provider's own.
type dependencyWatch struct {
	target   Target
	reporter report.Reporter
	// messages are the lines that name no package, and partial is the start of one.
	messages, partial []byte
	// done ends the progress, if it has begun.
	done func()
}

func (w *dependencyWatch) Write(p []byte) (int, error) {
	w.partial = append(w.partial, p...)
	for {
		line, rest, whole := bytes.Cut(w.partial, []byte("\n"))
		if !whole {
			return len(p), nil
		}
		w.partial = rest
		isOwn := strings.HasPrefix(string(line)+"/", w.target.Module+"/")
		switch {
		case !compiledLine.Match(line):
			w.messages = append(append(w.messages, line...), '\n')
		case !isOwn && w.done == nil:
			w.done = report.Building(w.reporter, "%s and its dependencies, which later builds reuse", w.target.Name)
		}
	}
}

// Bytes returns what go said, less the packages' names.
func (w *dependencyWatch) Bytes() []byte { return append(w.messages, w.partial...) }

func (w *dependencyWatch) end() {
	if w.done != nil {
		w.done()
	}
}
