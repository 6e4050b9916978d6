package scaffold

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	maxFiles    = 100_000
	maxTextSize = 16 << 20
	bom         = "\ufeff"
)

// A tree is a provider's files in memory.
type tree struct {
	root     string
	files    []*file
	links    []string // symbolic links, which are never followed
	hasState []string // folders that hold an engine's state
}

// A file's text has no byte order mark and, if all its lines ended in CRLF,
// LF endings; encode puts both back.
type file struct {
	path      string
	mode      fs.FileMode
	raw       []byte // nil for a binary file, which is read only if it has to be copied
	text      string
	bom, crlf bool
}

func readTree(root string) (*tree, error) {
	t := &tree{root: root}
	// The separator makes WalkDir enter a root that is itself a link.
	err := filepath.WalkDir(root+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		rel, _ := filepath.Rel(root, name)
		rel = filepath.ToSlash(rel)
		switch {
		case err != nil && rel != "." && os.IsPermission(err):
			return fs.SkipDir // such as a container's data volume
		case err != nil:
			return err
		case rel == ".":
		case strings.Contains(entry.Name(), ".tfstate") && !strings.Contains(rel, "testdata/"):
			t.hasState = append(t.hasState, path.Dir(rel))
			return skip(entry)
		case isForeign(name, rel, entry):
			return skip(entry)
		case entry.Type()&fs.ModeSymlink != 0:
			t.links = append(t.links, rel)
		case entry.Type().IsRegular():
			if len(t.files) == maxFiles {
				return refuse("run this in the provider's own folder", "%s holds more than %d files", root, maxFiles)
			}
			f, err := readFile(name, rel)
			if os.IsPermission(err) && !isHCL(rel) && !isGoSource(rel) {
				return nil // such as a key that a container left
			}
			t.files = append(t.files, f)
			return err
		}
		return nil
	})
	return t, err
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// isForeign reports what tools made or fetched, as opposed to the provider's source.
func isForeign(name, rel string, entry fs.DirEntry) bool {
	made := []string{".git", ".terraform", ".terraform.lock.hcl", "terraform.d", ".tfdev", ".objects", "node_modules", ".venv"}
	if slices.Contains(made, entry.Name()) || strings.HasPrefix(entry.Name(), stagePrefix) {
		return true
	}
	return entry.IsDir() && (rel == "dist" || exists(filepath.Join(name, ".git")) ||
		entry.Name() == "vendor" && exists(filepath.Join(name, "modules.txt")))
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func readFile(name, rel string) (*file, error) {
	in, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	info, err := in.Stat()
	if err != nil {
		return nil, err
	}
	f := &file{path: rel, mode: info.Mode().Perm()}
	if info.Size() > maxTextSize {
		if path.Ext(rel) == ".go" {
			return nil, refuse("split it", "%s is larger than %d MB", rel, maxTextSize>>20)
		}
		return f, nil
	}
	raw, err := io.ReadAll(in)
	if err != nil || bytes.IndexByte(raw, 0) >= 0 {
		return f, err
	}
	f.raw = raw
	f.text, f.bom = strings.CutPrefix(string(raw), bom)
	if n := strings.Count(f.text, "\r\n"); n > 0 && n == strings.Count(f.text, "\n") {
		f.text, f.crlf = strings.ReplaceAll(f.text, "\r\n", "\n"), true
	}
	return f, nil
}

func (f *file) encode(text string) []byte {
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if f.bom {
		text = bom + text
	}
	return []byte(text)
}

// changeTo is the change that gives f a path and a text; a binary file keeps its bytes.
func (t *tree) changeTo(f *file, path, text string) (change, error) {
	c := change{from: f.path, to: path, before: f.raw, after: f.encode(text), mode: f.mode}
	if f.raw != nil {
		return c, nil
	}
	raw, err := os.ReadFile(filepath.Join(t.root, f.path))
	c.before, c.after = raw, raw
	return c, err
}

func (t *tree) file(path string) *file {
	if i := slices.IndexFunc(t.files, func(f *file) bool { return f.path == path }); i >= 0 {
		return t.files[i]
	}
	return nil
}
