package rename

import (
	"cmp"
	"go/build"
	"io"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/source"
)

// A mover decides where each file and folder goes.
type mover struct {
	// moves gives the new path of each file and of each renamed package's folder, if it has one.
	moves moves

	names         *table
	stateDirs     []string
	packageDirs   map[string]bool
	typeNames     []string // longest first
	isDistinctive bool     // the provider's name
}

type moves struct{ files, packages map[string]string }

// renamedParts yields the old and the new path of each file and folder whose own name changes.
func (m moves) renamedParts() iter.Seq2[string, string] {
	return func(yield func(from, to string) bool) {
		for from, to := range m.files {
			for ; from != "."; from, to = path.Dir(from), path.Dir(to) {
				if path.Base(from) != path.Base(to) && !yield(from, to) {
					return
				}
			}
		}
	}
}

func newMover(names *table, provider *source.Provider, plan *edit.Plan) *mover {
	m := &mover{
		moves:         moves{files: map[string]string{}, packages: map[string]string{}},
		names:         names,
		stateDirs:     plan.StateDirs(),
		packageDirs:   map[string]bool{},
		typeNames:     typesLongestFirst(names, provider),
		isDistinctive: hasDistinctiveName(provider),
	}
	for pkg := range provider.Module.Packages() {
		m.packageDirs[pkg.Dir] = true
	}
	for _, f := range plan.Files() {
		dir, base := path.Dir(f.Path), path.Base(f.Path)
		if f.Binary && dir == "." {
			continue // such as the last build
		}
		newBase := m.newFileName(f.Path)
		if path.Ext(base) == ".go" && !haveSameBuildRules(base, newBase) {
			newBase = base
		}
		if to := path.Join(m.newFolder(dir), newBase); to != f.Path {
			m.moves.files[f.Path] = to
		}
	}
	for dir := range names.packages {
		m.moves.packages[dir] = m.newFolder(dir)
	}
	return m
}

// typesLongestFirst includes the types that stay, so that acme_grant_role is not taken for acme_grant.
func typesLongestFirst(names *table, provider *source.Provider) []string {
	typeNames := slices.AppendSeq(provider.TypeNames(), maps.Keys(names.types))
	slices.SortFunc(typeNames, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(typeNames)
}

func (m *mover) newPath(file string) string { return cmp.Or(m.moves.files[file], file) }

func (m *mover) newFolder(dir string) string {
	// State, and tfdev's record of it, are tied to their folder.
	holdsState := slices.ContainsFunc(m.stateDirs, func(stateDir string) bool { return isWithin(stateDir, dir) })
	if dir == "." || holdsState {
		return dir
	}
	return path.Join(m.newFolder(path.Dir(dir)), m.newFolderName(dir))
}

func (m *mover) newFolderName(dir string) string {
	names, base := m.names, path.Base(dir)
	switch {
	case names.packages[dir] != "":
		return names.packages[dir]
	case base == naming.RepositoryPrefix+names.oldName:
		return naming.RepositoryPrefix + names.newName
	case m.packageDirs[dir]:
		return base
	case isTestName(base):
		return cmp.Or(names.newTestName(base), base)
	case base == names.oldName && !isInPageFolder(dir):
		return base
	}
	return cmp.Or(names.types[base], base)
}

func (m *mover) newFileName(file string) string {
	names, base := m.names, path.Base(file)
	stem := stemOf(base)
	extensions := base[len(stem):]
	if stem == naming.RepositoryPrefix+names.oldName {
		return naming.RepositoryPrefix + names.newName + extensions
	}
	if renamed := names.newTestName(stem); renamed != "" && isTestName(stem) && extensions != ".go" {
		return renamed + extensions
	}
	if isInPageFolder(file) {
		if renamed := names.types[stem]; renamed != "" {
			return renamed + extensions
		}
		// A page is usually named without the provider's prefix.
		renamed := names.types[names.oldName+"_"+stem]
		if renamed != "" && !names.renamesProvider() && path.Ext(file) != ".go" {
			return names.short(renamed) + extensions
		}
	}
	if newStem, hasType := m.renameTypeIn(stem, file); hasType {
		return newStem + extensions
	}
	// The provider's name by itself, as in resource_acme.go.
	at := indexOfWords(stem, naming.Snake(names.oldName))
	if at >= 0 && extensions == ".go" && m.isDistinctive {
		return stem[:at] + naming.Snake(names.newName) + stem[at+len(names.oldName):] + extensions
	}
	return base
}

// renameTypeIn looks for a type's name inside a file's, as in resource_acme_server_test.go.
func (m *mover) renameTypeIn(stem, file string) (newStem string, hasType bool) {
	names := m.names
	for _, typeName := range m.typeNames {
		oldPart, newPart := typeName, names.types[typeName]
		if names.typeFiles[file] {
			oldPart, newPart = names.short(oldPart), names.short(newPart)
		}
		at := indexOfWords(stem, oldPart)
		if at < 0 {
			at = indexOfWords(stem, naming.Snake(oldPart))
		}
		switch {
		case at < 0 || typeName == names.oldName:
			continue
		case newPart == "":
			return stem, true
		case path.Ext(file) == ".go":
			newPart = naming.Snake(newPart)
		}
		return stem[:at] + newPart + stem[at+len(oldPart):], true
	}
	return "", false
}

// doubts lists the folders and symbolic links that stay though they might have had to move.
func (m *mover) doubts(links []string) []edit.Doubt {
	var doubts []edit.Doubt
	for _, dir := range slices.Compact(slices.Clone(m.stateDirs)) {
		if dir != "." && m.newFolderName(dir) != path.Base(dir) {
			doubts = append(doubts, edit.Doubt{Path: dir, Text: "holds state, so the folder keeps its name"})
		}
	}
	for _, link := range links {
		isLeftBehind := m.newFolder(path.Dir(link)) != path.Dir(link)
		if isLeftBehind || codebase.IsHCL(link) || source.IsGoFile(link) {
			doubts = append(doubts, edit.Doubt{Path: link, Text: "a symbolic link, which was neither followed nor moved"})
		}
	}
	return doubts
}

// The folders that hold a page or an example for each type, in the present layout of the docs and in the old one.
var pageFolders = []string{"resources", "data-sources", "ephemeral-resources", "list-resources", "actions", "r", "d"}

func isInPageFolder(name string) bool { return slices.Contains(pageFolders, path.Base(path.Dir(name))) }

// isTestName reports whether a file or folder may be named after a test, which finds its data by its own name.
func isTestName(name string) bool { return strings.HasPrefix(name, "Test") }

// isWithin reports whether a path is dir, or is under it.
func isWithin(name, dir string) bool { return strings.HasPrefix(name+"/", dir+"/") }

// stemOf is a file's name before its first dot.
func stemOf(base string) string {
	stem, _, _ := strings.Cut(base, ".")
	return stem
}

// haveSameBuildRules reports whether go treats two file names alike; it reads _test, _linux and _arm.
func haveSameBuildRules(a, b string) bool {
	noPlatform := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	isBuiltA, _ := noPlatform.MatchFile(".", a)
	isBuiltB, _ := noPlatform.MatchFile(".", b)
	return isBuiltA == isBuiltB && strings.HasSuffix(a, "_test.go") == strings.HasSuffix(b, "_test.go")
}
