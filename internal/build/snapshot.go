package build

import (
	"context"
	"crypto/sha256"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/reach"
)

// A snapshot is all that a build reads, at one moment.
type snapshot struct {
	packages []*goPackage
	inputs   Inputs
	// files are the Go files in the folders of the author's own packages, by path.
	files map[string]*goFile
	// others and embeds stamp the rest.
	others, embeds stamps
	// source is the Build's.
	source string

	program *reach.Program
}

// A goFile is one version of a file. Snapshots share it, so it is read and parsed once.
type goFile struct {
	stamp  stamp
	text   []byte
	sum    [sha256.Size]byte
	parsed *reach.File
}

// snapshot reads the inputs of some packages. known has files that were read before, and are good if their stamps are.
func (t Target) snapshot(packages []*goPackage, known map[string]*goFile) *snapshot {
	s := &snapshot{packages: packages, inputs: t.inputs(packages), files: map[string]*goFile{}}
	s.others, s.embeds = s.inputs.scanCode(), s.inputs.scanEmbeds()
	isOwn := map[string]bool{}
	for _, p := range packages {
		isOwn[p.Dir] = p.isOwn()
	}
	hash := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(s.others)) {
		if filepath.Ext(path) != ".go" || !isOwn[filepath.Dir(path)] {
			continue
		}
		f := known[path]
		if f == nil || f.stamp != s.others[path] {
			text, err := os.ReadFile(path)
			if err != nil {
				continue // It stays among the others, and go says what is wrong.
			}
			f = &goFile{stamp: s.others[path], text: text, sum: sha256.Sum256(text)}
		}
		s.files[path] = f
		delete(s.others, path)
		hash.Write(append([]byte(path), f.sum[:]...))
	}
	s.source = private.Digest([]any{t.settings(), hash.Sum(nil), s.others.digest(), s.embeds.digest()})
	return s
}

// settings lists what decides a development build, beside its files.
func (t Target) settings() []string {
	settings := slices.Concat(t.developmentFlags(), t.TagFlags(), []string{t.Main})
	for _, variable := range t.Environment().List() {
		isGos := strings.HasPrefix(variable, "GO") || strings.HasPrefix(variable, "CGO_")
		if isGos && !strings.HasPrefix(variable, "GOTMPDIR=") {
			settings = append(settings, variable)
		}
	}
	slices.Sort(settings)
	return settings
}

// heldSince reports whether s is what a build read that began at a moment, just after another snapshot.
func (s *snapshot) heldSince(start time.Time, before *snapshot) bool {
	now, then := s.stamps(), before.stamps()
	for path, stamp := range now {
		was, seen := then[path]
		if seen && was != stamp || !seen && stamp.modified >= start.UnixNano() {
			return false
		}
	}
	for path := range before.files {
		if s.files[path] == nil && slices.Contains(s.inputs.Packages, filepath.Dir(path)) {
			return false
		}
	}
	return true
}

func (s *snapshot) stamps() stamps {
	all := maps.Clone(s.others)
	maps.Copy(all, s.embeds)
	for path, f := range s.files {
		all[path] = f.stamp
	}
	return all
}

// hasLayoutOf reports whether go would list the same packages and files for both.
func (s *snapshot) hasLayoutOf(other *snapshot) bool {
	return maps.EqualFunc(s.files, other.files, func(a, b *goFile) bool {
		return a.sum == b.sum || outline(a.text) == outline(b.text)
	})
}

func (s *snapshot) size() (bytes int) {
	for _, f := range s.files {
		bytes += len(f.text)
	}
	return bytes
}

// parse returns the author's own packages, of the provider with this name.
func (s *snapshot) parse(ctx context.Context, provider string) (*reach.Program, error) {
	if s.program != nil {
		return s.program, nil
	}
	names, usedElsewhere := map[string]string{}, map[string]bool{}
	for _, p := range s.packages {
		names[p.ImportPath] = p.Name
		for _, imported := range p.Imports {
			usedElsewhere[imported] = usedElsewhere[imported] || !p.isOwn()
		}
	}
	var own []reach.Package
	for _, p := range s.packages {
		if !p.isOwn() {
			continue
		}
		files, err := s.parseFiles(ctx, p)
		if err != nil {
			return nil, err
		}
		isAllGo := len(p.CgoFiles)+len(p.SFiles) == 0
		own = append(own, reach.Package{Files: files, Opaque: usedElsewhere[p.ImportPath] || !isAllGo})
	}
	s.program = reach.NewProgram(provider, own, names)
	return s.program, nil
}

func (s *snapshot) parseFiles(ctx context.Context, p *goPackage) (files []*reach.File, err error) {
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		path := filepath.Join(p.Dir, name)
		f := s.files[path]
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case f == nil:
			return nil, &os.PathError{Op: "read", Path: path, Err: os.ErrNotExist}
		case f.parsed == nil:
			if f.parsed, err = reach.Parse(p.ImportPath, path, f.text); err != nil {
				return nil, err
			}
		}
		files = append(files, f.parsed)
	}
	return files, nil
}

// texts returns every file's, as a Cut of its Program leaves them. With no Cut, they are whole.
func (s *snapshot) texts(cut *reach.Cut) map[string][]byte {
	texts := make(map[string][]byte, len(s.files))
	for path, f := range s.files {
		texts[path] = f.text
	}
	if cut != nil {
		for _, f := range s.program.Files() {
			texts[f.Path] = cut.Text(f)
		}
	}
	return texts
}
