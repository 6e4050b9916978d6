package scaffold

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Plan is a set of file changes in one provider, worked out but not yet written.
type Plan struct {
	root     string
	changes  []change
	warnings []string
	doubts   []Doubt
}

// Doubt is a place that may need an edit by hand.
type Doubt struct {
	Path string // as it is after Apply, in the form of [Plan.Paths]
	Line int    // 0 for the whole file
	Text string
}

// A change creates, edits or moves one file. Paths are relative, with slashes.
type change struct {
	from, to      string // from is empty for a new file
	before, after []byte
	mode          fs.FileMode
}

func (p *Plan) create(path string, content []byte) {
	p.changes = append(p.changes, change{to: path, after: content, mode: 0o666})
}

// Paths lists the files that Apply writes: sorted, relative to the provider's
// folder, with forward slashes.
func (p *Plan) Paths() []string {
	paths := make([]string, len(p.changes))
	for i, c := range p.changes {
		paths[i] = c.to
	}
	slices.Sort(paths)
	return paths
}

// Warnings are consequences of the plan that its author should hear of.
func (p *Plan) Warnings() []string { return slices.Clone(p.warnings) }

// Doubts lists what the plan leaves alone because it could mean something else.
func (p *Plan) Doubts() []Doubt { return slices.Clone(p.doubts) }

// Diff shows the plan as a unified diff, with git's headers for moved files.
func (p *Plan) Diff() string {
	var b strings.Builder
	for _, c := range p.changes {
		from := "a/" + c.from
		fmt.Fprintf(&b, "diff --git a/%s b/%s\n", cmp.Or(c.from, c.to), c.to)
		if c.from == "" {
			from = "/dev/null"
			b.WriteString("new file mode 100644\n")
		} else if c.from != c.to {
			fmt.Fprintf(&b, "rename from %s\nrename to %s\n", c.from, c.to)
		}
		b.WriteString(udiff.Unified(from, "b/"+c.to, string(c.before), string(c.after)))
	}
	return b.String()
}

func (p *Plan) warn(format string, args ...any) {
	p.warnings = append(p.warnings, fmt.Sprintf(format, args...))
}

func (p *Plan) abs(path string) string {
	return filepath.Join(p.root, filepath.FromSlash(path))
}

// check refuses a plan that would overwrite anything that it has not read.
func (p *Plan) check() error {
	written := map[string]bool{}
	for _, c := range p.changes {
		if written[c.to] || c.from != c.to && exists(p.abs(c.to)) {
			return refuse("move it away, or choose another name", "%s already exists", c.to)
		}
		written[c.to] = true
		if c.from != "" {
			if now, err := os.ReadFile(p.abs(c.from)); err != nil || !bytes.Equal(now, c.before) {
				return refuse("run the command again", "%s changed while the edits were worked out", c.from)
			}
		}
	}
	return nil
}
