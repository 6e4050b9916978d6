// Package source is tfdev's one model of a provider's Go code: its name and address, the components that it serves,
// and their methods and fields. It reads both terraform-plugin-framework and SDKv2.
//
// The code is parsed and never type-checked. So the model needs no dependencies, covers every build tag, and holds
// for code that does not compile.
//
// A [Module] from [Open] parses a package when it is first asked for, which keeps a question about one resource
// cheap. [Module.Provider] surveys them all.
package source

import (
	"iter"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// FrameworkModule is the module path of terraform-plugin-framework.
const FrameworkModule = "github.com/hashicorp/terraform-plugin-framework"

// A Module is the Go code under one go.mod. Its folders are relative, with forward slashes.
type Module struct {
	// Path is the module path.
	Path string
	// GoMod is the parsed go.mod, and is empty if that is missing or faulty.
	GoMod *modfile.File

	root     string              // the folder that packages are read from; empty if all were given
	dirs     []string            // of the packages; on disk, listed when first needed
	packages map[string]*Package // those parsed so far, by folder
	// nestedModules are the folders that have a go.mod of their own, and whose files were given too.
	nestedModules []string
}

// NewModule makes a module of files that are parsed already. They may include tests, and the files of the modules
// in the folders nestedModules.
func NewModule(goMod *modfile.File, files []*File, nestedModules []string) *Module {
	m := &Module{GoMod: goMod, packages: map[string]*Package{}, nestedModules: nestedModules}
	if goMod.Module != nil {
		m.Path = goMod.Module.Mod.Path
	}
	for _, f := range files {
		if m.packages[f.Dir] == nil {
			m.dirs = append(m.dirs, f.Dir)
		}
		m.Package(f.Dir).add(f)
	}
	return m
}

// Package gives the package in a folder. A folder with no Go files gives an empty one.
func (m *Module) Package(dir string) *Package {
	if m.packages[dir] == nil {
		m.packages[dir] = newPackage(m, dir)
		if m.root != "" {
			m.readPackage(m.packages[dir])
		}
	}
	return m.packages[dir]
}

// Packages yields every package.
func (m *Module) Packages() iter.Seq[*Package] {
	return func(yield func(*Package) bool) {
		for _, dir := range m.packageDirs() {
			if !yield(m.Package(dir)) {
				return
			}
		}
	}
}

// PackagesWith yields the packages in which a file holds one of some texts, and parses no others.
func (m *Module) PackagesWith(texts ...string) iter.Seq[*Package] {
	return func(yield func(*Package) bool) {
		for _, dir := range m.packageDirs() {
			if m.holdsAny(dir, texts) && !yield(m.Package(dir)) {
				return
			}
		}
	}
}

func (m *Module) holdsAny(dir string, texts []string) bool {
	pkg := m.packages[dir]
	if pkg == nil {
		return m.holdsAnyOnDisk(dir, texts)
	}
	return slices.ContainsFunc(pkg.Files, func(f *File) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(f.Text, text) })
	})
}

// Files lists the files of every package.
func (m *Module) Files() []*File {
	var files []*File
	for pkg := range m.Packages() {
		files = append(files, pkg.Files...)
	}
	return files
}

// DirOf gives the folder of the package with an import path, if that is one of this module's.
func (m *Module) DirOf(importPath string) (dir string, isOwn bool) {
	rest, isOwn := strings.CutPrefix(importPath+"/", m.Path+"/")
	if !isOwn || m.Path == "" {
		return "", false
	}
	// A dependency may live under this module's path. It counts as this module's only if its files are here too.
	for _, required := range m.GoMod.Require {
		nested, isUnder := strings.CutPrefix(required.Mod.Path, m.Path+"/")
		if isUnder && strings.HasPrefix(rest, nested+"/") && !slices.Contains(m.nestedModules, nested) {
			return "", false
		}
	}
	return path.Clean(rest), true
}

// Requires gives the version of a dependency, or "".
func (m *Module) Requires(modulePath string) string {
	for _, required := range m.GoMod.Require {
		if required.Mod.Path == modulePath {
			return required.Mod.Version
		}
	}
	return ""
}
