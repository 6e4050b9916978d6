// Package edit changes the files of a folder, all or none.
//
// A [Plan] holds the folder in memory. Each step sees what the steps before it did, so any number of them share one
// reading of the disk, and a file that several of them change is written once. Nothing is written before [Plan.Apply].
package edit

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/report"
)

// A Plan is a folder's files as they were read, and as they are to be. Its paths are relative, with forward slashes.
type Plan struct {
	// Warnings are consequences that the author should hear of.
	Warnings []string
	// Doubts are places that were left alone because they could mean something else.
	Doubts []Doubt

	root      string
	entries   []*entry          // in the order read or created
	byPath    map[string]*entry // by the path that each file is to have
	touched   []*entry          // in the order first changed
	links     []string
	stateDirs []string
}

// A Doubt is a place that may need an edit by hand.
type Doubt struct {
	Path string // as it is after Apply
	Line int    // 0 for the whole file
	Text string
}

// An entry follows one file through the plan.
type entry struct {
	before    *File // nil for a new file
	after     *File // nil for a deleted one
	isTouched bool
}

// NewPlan starts a plan that has read nothing, and so can only create. The folder need not exist.
func NewPlan(root string) *Plan {
	return &Plan{root: root, byPath: map[string]*entry{}}
}

// Root is the plan's folder.
func (p *Plan) Root() string { return p.root }

// Links lists the symbolic links that Read met, and did not follow.
func (p *Plan) Links() []string { return p.links }

// StateDirs lists the folders in which Read met an engine's state.
func (p *Plan) StateDirs() []string { return p.stateDirs }

// File gives a file as the plan has it so far, or nil.
func (p *Plan) File(path string) *File {
	if e := p.byPath[path]; e != nil {
		return e.after
	}
	return nil
}

// Files lists every file as the plan has it so far. Later steps do not change the list.
func (p *Plan) Files() []*File {
	var files []*File
	for _, e := range p.entries {
		if e.after != nil {
			files = append(files, e.after)
		}
	}
	return files
}

// Create adds a text file.
func (p *Plan) Create(path, text string) error {
	return p.create(&File{Path: path, Text: text, mode: 0o666})
}

// SetText gives a text file new text. It keeps its byte order mark, line endings and mode.
func (p *Plan) SetText(path, text string) error {
	e, err := p.entryToChange(path)
	if err != nil {
		return err
	}
	if e.after.Binary {
		return &report.Problem{What: path + " is not a text file", Fix: "save it as UTF-8"}
	}
	edited := *e.after
	edited.Text = text
	e.after = &edited
	return nil
}

// Move gives a file a new path.
func (p *Plan) Move(from, to string) error {
	if err := p.checkIsFree(to); err != nil {
		return err
	}
	e, err := p.entryToChange(from)
	if err != nil {
		return err
	}
	moved := *e.after
	moved.Path = to
	e.after = &moved
	delete(p.byPath, from)
	p.byPath[to] = e
	return nil
}

// Delete removes a file.
func (p *Plan) Delete(path string) error {
	e, err := p.entryToChange(path)
	if err != nil {
		return err
	}
	e.after = nil
	delete(p.byPath, path)
	return nil
}

// CopyTo starts a plan that creates, in another folder, those of this plan's files that keep accepts.
func (p *Plan) CopyTo(root string, keep func(*File) bool) (*Plan, error) {
	target := NewPlan(root)
	target.links = slices.Clone(p.links)
	for _, f := range p.Files() {
		if !keep(f) {
			continue
		}
		if err := p.loadBinary(f); err != nil {
			return nil, err
		}
		copied := *f
		copied.mode |= 0o600 // The module cache, for one, is read-only.
		if err := target.create(&copied); err != nil {
			return nil, err
		}
	}
	return target, nil
}

// Warn adds to the plan's Warnings.
func (p *Plan) Warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func (p *Plan) create(f *File) error {
	if err := p.checkIsFree(f.Path); err != nil {
		return err
	}
	e := &entry{after: f}
	p.add(e)
	p.touch(e)
	return nil
}

func (p *Plan) add(e *entry) {
	p.entries = append(p.entries, e)
	p.byPath[e.after.Path] = e
}

func (p *Plan) touch(e *entry) {
	if !e.isTouched {
		e.isTouched = true
		p.touched = append(p.touched, e)
	}
}

func (p *Plan) entryToChange(path string) (*entry, error) {
	e := p.byPath[path]
	if e == nil {
		return nil, &fs.PathError{Op: "edit", Path: path, Err: fs.ErrNotExist}
	}
	if err := p.loadBinary(e.after); err != nil {
		return nil, err
	}
	p.touch(e)
	return e, nil
}

func (p *Plan) loadBinary(f *File) (err error) {
	if f.Binary && f.data == nil {
		f.data, err = os.ReadFile(p.onDisk(f.Path))
	}
	return err
}

func (p *Plan) checkIsFree(path string) error {
	if !filepath.IsLocal(filepath.FromSlash(path)) {
		return &report.Problem{What: path + " is outside " + p.root, Fix: "choose another name"}
	}
	if p.byPath[path] != nil {
		return alreadyExists(path)
	}
	return nil
}

func alreadyExists(path string) error {
	return &report.Problem{What: path + " already exists", Fix: "move it away, or choose another name"}
}

func (p *Plan) onDisk(path string) string {
	return filepath.Join(p.root, filepath.FromSlash(path))
}
