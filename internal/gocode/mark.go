package gocode

import (
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
)

// Mark starts the comment above whatever generated code leaves to its author.
const Mark = "TODO(tfdev): "

// Marks lists those in a file of a plan.
func Marks(f *edit.File) (marks []edit.Doubt) {
	for i, line := range strings.Split(f.Text, "\n") {
		if text, isMarked := strings.CutPrefix(strings.TrimSpace(line), "// "+Mark); isMarked {
			marks = append(marks, edit.Doubt{Path: f.Path, Line: i + 1, Text: text})
		}
	}
	return marks
}
