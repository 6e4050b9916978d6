package project

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	"golang.org/x/mod/modfile"

	"github.com/tfdev/tfdev/internal/report"
)

// Source is where a provider's code is.
type Source struct {
	// Root is the folder of go.mod.
	Root   string
	Module string
	// Main is the main package as go build takes it in Root: "." or "./cmd/x".
	Main string
	// Served is the address that the main package serves, or zero.
	Served tfaddr.Provider
}

// ErrNone marks the error of a folder that belongs to no provider.
var ErrNone = fmt.Errorf("no provider: %w", report.ErrReported)

// findSource looks upward from dir, past modules that are no provider, such as tools/.
func findSource(dir string, s Settings) (Source, error) {
	var sdkUser string
	for at := range upward(dir) {
		var found []Source
		for _, root := range modulesAt(at) {
			sources, usesSDK, err := sourcesIn(root, s)
			if err != nil {
				return Source{}, err
			}
			if found = append(found, sources...); usesSDK {
				sdkUser = cmp.Or(sdkUser, root)
			}
		}
		if i := slices.IndexFunc(found, func(src Source) bool { return filepath.Join(src.Root, src.Main) == dir }); i >= 0 {
			return found[i], nil
		}
		switch len(found) {
		case 0:
			continue
		case 1:
			return found[0], nil
		}
		problem := &report.Problem{What: "there is more than one provider in " + at, Fix: "Run tfdev in one's folder, or set main: (or provider:, for another module) in " + FileName + "."}
		for _, src := range found {
			problem.Objects = append(problem.Objects, filepath.Join(src.Root, src.Main))
		}
		return Source{}, problem
	}
	switch {
	case s.Main != "":
		return Source{}, &report.Problem{What: "the main setting, " + s.Main + ", is not a folder of a Go module here", Fix: "Give the main package's folder from the one that holds go.mod, such as ./cmd/provider."}
	case sdkUser != "":
		return Source{}, &report.Problem{What: "cannot find the provider's main package in " + sdkUser, Fix: "Set main: in " + FileName + " to its folder, and build.tags if it needs any."}
	}
	return Source{}, errors.Join(ErrNone, &report.Problem{
		What: "no provider in " + dir + " or above it",
		Fix:  "Change to the provider's folder, name it with --provider DIR (or provider: in " + FileName + "), or start one with `tfdev new NAME`.",
	})
}

// SourceIn finds the provider in another copy of its tree, where the main package may have been elsewhere.
func (p *Project) SourceIn(root string) (Source, error) {
	settings := p.Settings
	if settings.Main = p.Main; len(mainPackage(filepath.Join(root, p.Main), settings.Build.Tags)) == 0 {
		settings.Main = ""
	}
	return findSource(root, settings)
}

// modulesAt returns the module in dir, then the others that a go.work there uses.
func modulesAt(dir string) (roots []string) {
	if exists(filepath.Join(dir, "go.mod")) {
		return []string{dir}
	}
	data, _ := os.ReadFile(filepath.Join(dir, "go.work"))
	if work, err := modfile.ParseWork("go.work", data, nil); err == nil {
		for _, use := range work.Use {
			roots = append(roots, Abs(dir, use.Path))
		}
	}
	return slices.DeleteFunc(roots, func(root string) bool { return !exists(filepath.Join(root, "go.mod")) })
}

// sourcesIn returns a module's provider programs. Half-typed code must not hide
// one, since watch starts on it, so every test here survives syntax errors.
func sourcesIn(root string, s Settings) (sources []Source, usesSDK bool, err error) {
	mod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		return nil, false, err
	}
	usesSDK = strings.Contains(string(mod), "hashicorp/terraform-plugin-") || strings.Contains(string(mod), "hashicorp/terraform ")
	source := func(dir string, pkg goPackage) Source {
		rel, _ := filepath.Rel(root, dir)
		if rel != "." {
			rel = "./" + filepath.ToSlash(rel)
		}
		return Source{Root: root, Module: modfile.ModulePath(mod), Main: rel, Served: pkg.servedAddress()}
	}
	if s.Main != "" {
		if dir := Abs(root, strings.TrimSuffix(s.Main, "main.go")); exists(dir) {
			sources = append(sources, source(dir, mainPackage(dir, s.Build.Tags)))
		}
		return sources, usesSDK, nil
	}
	if pkg := mainPackage(root, s.Build.Tags); pkg.serves() {
		return []Source{source(root, pkg)}, true, nil
	}
	var likely []Source
	for _, dir := range PackageDirs(root) {
		switch pkg := mainPackage(dir, s.Build.Tags); {
		case pkg.serves():
			sources = append(sources, source(dir, pkg))
		case len(pkg) > 0 && usesSDK && (dir == root || strings.Contains(filepath.Base(dir), "provider")):
			likely = append(likely, source(dir, pkg))
		}
	}
	if len(sources) == 0 {
		sources = likely
	}
	return sources, usesSDK, nil
}

// PackageDirs lists the folders of a module that may hold its own packages, the root first.
func PackageDirs(root string) (dirs []string) {
	_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // An unreadable folder holds nothing that go could build.
		}
		path = filepath.Clean(path)
		if path != root && (SkipDir(entry.Name()) || entry.Name() == "vendor" || exists(filepath.Join(path, "go.mod"))) {
			return fs.SkipDir
		}
		dirs = append(dirs, path)
		return nil
	})
	return dirs
}

// SkipDir reports whether a folder of this name holds no Go package that a pattern would match.
func SkipDir(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || name == "testdata" || name == "node_modules"
}

// mainPackage parses the files of dir if they are a main package under these tags.
func mainPackage(dir string, tags []string) (pkg goPackage) {
	context := build.Default
	context.BuildTags = tags
	for _, path := range GoFiles(dir) {
		if match, err := context.MatchFile(dir, filepath.Base(path)); err == nil && !match {
			continue
		}
		clause, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly)
		if clause != nil && clause.Name.Name != "main" && clause.Name.Name != "" {
			return nil
		}
		pkg = append(pkg, parseGo(path))
	}
	return pkg
}

// GoFiles lists a folder's Go files, less the tests.
func GoFiles(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// parseGo returns as much of a file as parses.
func parseGo(path string) *ast.File {
	if file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution); file != nil {
		return file
	}
	return &ast.File{Name: ast.NewIdent("")}
}
