package source

import (
	"bytes"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// Open gives the module in the folder root, less its tests. It reads only go.mod until it is asked for a package.
func Open(root string) *Module {
	data, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	goMod, err := modfile.ParseLax("go.mod", data, nil)
	if err != nil {
		goMod = &modfile.File{}
	}
	m := NewModule(goMod, nil, nil)
	m.root = root
	return m
}

// MainPackage reads the folder dir if it holds a main package under these build tags, and gives nil otherwise.
//
// The package stands alone: a constant that it imports is not followed. This runs on every save, and following
// one could mean parsing the whole provider.
func MainPackage(dir string, tags []string) *Package {
	buildContext := build.Default
	buildContext.BuildTags = tags
	var files []*File
	for _, name := range goFileNames(dir) {
		if isBuilt, err := buildContext.MatchFile(dir, name); err == nil && !isBuilt {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(dir, name))
		clause, _ := parser.ParseFile(token.NewFileSet(), name, text, parser.PackageClauseOnly)
		// A file with no name in its clause is being typed, and says nothing.
		if clause != nil && clause.Name.Name != "main" && clause.Name.Name != "" {
			return nil
		}
		files = append(files, parse(name, string(text), 0))
	}
	if len(files) == 0 {
		return nil
	}
	return NewModule(&modfile.File{}, files, nil).Package(".")
}

// Dirs lists root and the folders under it that a pattern such as ./... would match.
func Dirs(root string) []string {
	var dirs []string
	// The separator makes WalkDir enter a root that is itself a link.
	_ = filepath.WalkDir(root+string(filepath.Separator), func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // An unreadable folder holds nothing that go could build.
		}
		dir = filepath.Clean(dir)
		if dir != filepath.Clean(root) && isOutsideModule(dir) {
			return fs.SkipDir
		}
		dirs = append(dirs, dir)
		return nil
	})
	return dirs
}

func isOutsideModule(dir string) bool {
	name := filepath.Base(dir)
	if isIgnoredByGo(name) || name == "vendor" || name == "node_modules" {
		return true
	}
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

func (m *Module) packageDirs() []string {
	if m.dirs == nil && m.root != "" {
		for _, dir := range Dirs(m.root) {
			rel, _ := filepath.Rel(m.root, dir)
			m.dirs = append(m.dirs, filepath.ToSlash(rel))
		}
	}
	return m.dirs
}

func (m *Module) readPackage(pkg *Package) {
	dir := filepath.Join(m.root, pkg.Dir)
	for _, name := range goFileNames(dir) {
		text, _ := os.ReadFile(filepath.Join(dir, name)) // One that cannot be read is as good as empty.
		pkg.add(parse(path.Join(pkg.Dir, name), string(text), 0))
	}
}

func (m *Module) holdsAnyOnDisk(dir string, texts []string) bool {
	dir = filepath.Join(m.root, dir)
	return slices.ContainsFunc(goFileNames(dir), func(name string) bool {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		return slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(content, []byte(text)) })
	})
}

// goFileNames lists a folder's Go files, less the tests.
func goFileNames(dir string) []string {
	var names []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if IsGoFile(entry.Name()) && !strings.HasSuffix(entry.Name(), "_test.go") {
			names = append(names, entry.Name())
		}
	}
	return names
}
