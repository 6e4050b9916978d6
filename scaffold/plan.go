package scaffold

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Plan is a set of file changes in one provider, worked out but not yet written.
type Plan struct {
	root    string
	changes []change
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

func (p *Plan) abs(path string) string {
	return filepath.Join(p.root, filepath.FromSlash(path))
}

// check refuses a plan that would overwrite anything that it has not read.
func (p *Plan) check() error {
	for _, c := range p.changes {
		if c.from != c.to {
			if _, err := os.Lstat(p.abs(c.to)); err == nil {
				return refuse("move it away, or choose another name", "%s already exists", c.to)
			}
		}
		if c.from != "" {
			if now, err := os.ReadFile(p.abs(c.from)); err != nil || !bytes.Equal(now, c.before) {
				return refuse("run the command again", "%s changed while the edits were worked out", c.from)
			}
		}
	}
	return nil
}
