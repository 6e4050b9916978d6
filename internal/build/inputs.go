package build

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Inputs is what a build reads that a person may edit.
type Inputs struct {
	// Modules are the roots of the provider's module and of its replace and go.work ones.
	Modules []string
	// Packages are the folders of the packages in the program, vendored ones included.
	Packages []string
	// Files are go.mod and its kin. Some may not exist yet.
	Files []string
	// Embeds are the go:embed patterns.
	Embeds []Embed
}

// An Embed is a go:embed pattern and its package's folder.
type Embed struct{ Dir, Pattern string }

// Matches lists the files and folders that the pattern names now.
func (e Embed) Matches() (paths []string) {
	names, _ := fs.Glob(os.DirFS(e.Dir), e.Pattern)
	for _, name := range names {
		paths = append(paths, filepath.Join(e.Dir, name))
	}
	return paths
}

// isEmbedded reports whether one of some Go files may also be a package's data.
func (in Inputs) isEmbedded(paths ...string) bool {
	for _, embed := range in.Embeds {
		for _, match := range embed.Matches() {
			if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, match) }) {
				return true
			}
		}
	}
	return false
}

// SourceSuffixes are the endings of the files that go compiles.
var SourceSuffixes = []string{".go", ".s", ".c", ".h", ".cc", ".cpp", ".syso", ".pgo"}

func (t Target) inputs(packages []*goPackage) Inputs {
	in := Inputs{Modules: []string{t.Root}, Files: []string{filepath.Join(t.Root, "vendor", "modules.txt")}}
	for _, p := range packages {
		if !p.editable() {
			continue
		}
		in.Packages = append(in.Packages, p.Dir)
		if p.Module != nil && p.Module.Dir != "" && !slices.Contains(in.Modules, p.Module.Dir) {
			in.Modules = append(in.Modules, p.Module.Dir)
		}
		for _, pattern := range p.EmbedPatterns {
			in.Embeds = append(in.Embeds, Embed{Dir: p.Dir, Pattern: strings.TrimPrefix(pattern, "all:")})
		}
	}
	for _, root := range in.Modules {
		in.Files = append(in.Files, filepath.Join(root, "go.mod"), filepath.Join(root, "go.sum"))
	}
	if work := t.Env["GOWORK"]; filepath.IsAbs(work) {
		in.Files = append(in.Files, work)
	}
	for dir := t.Root; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		in.Files = append(in.Files, filepath.Join(dir, "go.work"))
	}
	return in
}
