package docs

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

// A layout is a folder that the registries read pages from.
type layout string

const (
	modern layout = "docs/"
	legacy layout = "website/docs/"
)

// typeFolders hold the pages of resources, data sources and the like. r and d are the older layout's.
var typeFolders = []string{
	"resources", "data-sources", "functions", "ephemeral-resources", "actions", "list-resources", "state-stores",
	"r", "d",
}

// pages holds every file of both layouts, by its path from the provider's root.
type pages map[string]string

func readPages(root string) (pages, error) {
	found := pages{}
	for _, l := range []layout{modern, legacy} {
		err := fs.WalkDir(os.DirFS(root), path.Clean(string(l)), func(name string, entry fs.DirEntry, err error) error {
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			if err != nil {
				return err
			}
			if !isRegularFile(filepath.Join(root, name)) || entry.Name() == ".DS_Store" {
				return nil
			}
			content, err := os.ReadFile(filepath.Join(root, name))
			found[name] = string(content)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// isRegularFile follows links, so a link to nothing is none.
func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// writePages turns the files that are there into the wanted ones. Removals come last.
func writePages(root string, there, wanted pages) error {
	for _, name := range wanted.names() {
		old, exists := there[name]
		if exists && old == wanted[name] {
			continue
		}
		if err := writePage(filepath.Join(root, name), wanted[name], exists); err != nil {
			return err
		}
	}
	for name := range there {
		if _, ok := wanted[name]; !ok {
			if err := os.Remove(filepath.Join(root, name)); err != nil {
				return err
			}
			_ = os.Remove(filepath.Join(root, path.Dir(name))) // only if it is empty now
		}
	}
	return nil
}

func writePage(path, content string, exists bool) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if exists {
		return atomic.WriteFile(path, strings.NewReader(content))
	}
	// atomic would make a new file the owner's only.
	return os.WriteFile(path, []byte(content), 0o666)
}

func (p pages) names() []string { return slices.Sorted(maps.Keys(p)) }

// A place is where a page stands in the registry. Its folder is empty for the index.
type place struct {
	layout       layout
	folder, name string
}

func (p place) isIndex() bool { return p.folder == "" }

func (p place) isGuide() bool { return p.folder == "guides" }

// describesType reports whether the page is that of a resource, a data source, a function or the like.
func (p place) describesType() bool { return !p.isIndex() && !p.isGuide() }

// placeOf reports false for a file that the registries do not read.
func placeOf(file string) (place, bool) {
	for _, l := range []layout{modern, legacy} {
		if rest, ok := strings.CutPrefix(file, string(l)); ok {
			folder, base := path.Split(rest)
			name, _, _ := strings.Cut(base, ".")
			at := place{layout: l, folder: strings.TrimSuffix(folder, "/"), name: name}
			known := at.isIndex() && name == "index" || at.isGuide() || slices.Contains(typeFolders, at.folder)
			return at, known && isMarkdown(file)
		}
	}
	return place{}, false
}

func isMarkdown(file string) bool { return path.Ext(file) == ".md" || path.Ext(file) == ".markdown" }

func (p pages) hasLayout(l layout) bool {
	return slices.ContainsFunc(p.names(), func(file string) bool {
		at, ok := placeOf(file)
		return ok && at.layout == l
	})
}

// mixesLayouts goes by the folders in docs/. A docs/index.md beside the older layout is for contributors.
func (p pages) mixesLayouts() bool {
	return p.hasLayout(legacy) && slices.ContainsFunc(p.names(), func(file string) bool {
		at, ok := placeOf(file)
		return ok && at.layout == modern && !at.isIndex()
	})
}

// A byte order mark may stand in the middle of a page, where an example that starts with one was pasted in.
var windowsMarks = strings.NewReplacer("\r\n", "\n", "\ufeff", "")

// normalised is a page without what editors and git on Windows add.
func normalised(text string) string {
	return windowsMarks.Replace(text)
}

func frontMatter(text string) string {
	rest, opens := strings.CutPrefix(normalised(text), "---\n")
	if front, _, closes := strings.Cut(rest, "\n---"); opens && closes {
		return front
	}
	return ""
}
