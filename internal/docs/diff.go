package docs

import (
	"os"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfdev/tfdev/internal/private"
)

// A Change is how one file differs from what it should be.
type Change struct {
	Path    string `json:"path"`
	Added   int    `json:"lines_added"`
	Removed int    `json:"lines_removed"`
	// Diff is a unified one. It is given only where nothing is written, and only for Markdown.
	Diff string `json:"diff,omitempty"`
}

func compare(path, old, fresh string) Change {
	change := Change{Path: path}
	if !isMarkdown(path) {
		return change
	}
	const labels = 2
	lines := strings.SplitAfterN(udiff.Unified("old", "new", normalised(old), normalised(fresh)), "\n", labels+1)
	if len(lines) > labels {
		change.Diff = lines[labels]
	}
	for line := range strings.Lines(change.Diff) {
		switch line[0] {
		case '+':
			change.Added++
		case '-':
			change.Removed++
		}
	}
	return change
}

// replacedFolder, under .tfdev, has a folder for each run that took lines out of pages.
const replacedFolder = "docs-replaced"

// keepReplaced copies the pages that are about to lose lines, and returns where to, or nothing.
// No mark tells an author's own edit in a generated page from a line that an older schema gave.
func keepReplaced(root string, old pages, changes []Change) (string, error) {
	losing := pages{}
	for _, change := range changes {
		if change.Removed > 0 {
			losing[change.Path] = old[change.Path]
		}
	}
	if len(losing) == 0 {
		return "", nil
	}
	parent, err := private.Dir(root, replacedFolder)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, time.Now().Format("20060102-150405-"))
	if err != nil {
		return "", err
	}
	return dir, writePages(dir, nil, losing)
}
