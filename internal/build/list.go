package build

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

// A goPackage is what go list says of one package.
type goPackage struct {
	ImportPath, Dir, Name           string
	Export, BuildID                 string
	Standard                        bool
	GoFiles, Imports, EmbedPatterns []string
	CgoFiles, SFiles                []string
	DefaultGODEBUG                  string
	Module                          *goModule
	Error                           *struct{ Pos, Err string }
}

type goModule struct {
	Path, Version, Dir, GoMod string
	Replace                   *goModule
}

const listFields = "ImportPath,Dir,Name,Export,BuildID,Standard," +
	"GoFiles,CgoFiles,SFiles,Imports,EmbedPatterns,DefaultGODEBUG,Module,Error"

// editable reports whether a package is read from where people work, not from the module cache.
func (p *goPackage) editable() bool {
	if p.Standard || p.Dir == "" {
		return false
	}
	m := p.Module
	if m == nil {
		return true
	}
	isMain, isVendored := m.Version == "", m.Dir == ""
	isReplacedByFolder := m.Replace != nil && m.Replace.Version == ""
	return isMain || isVendored || isReplacedByFolder
}

// isOwn reports whether a package is the author's: editable, and not a vendored copy.
func (p *goPackage) isOwn() bool { return p.editable() && p.Module != nil && p.Module.Dir != "" }

func (p *goPackage) files() (paths []string) {
	for _, name := range p.GoFiles {
		paths = append(paths, filepath.Join(p.Dir, name))
	}
	return paths
}

// list returns the program's packages, dependencies first. With the flag -export it compiles them too.
// A package at fault gives an error beside the list.
func (t Target) list(ctx context.Context, r report.Reporter, flags []string) ([]*goPackage, error) {
	watch := &dependencyWatch{target: t, reporter: r}
	argv := t.goArguments("list", append(flags, "-v", "-e", "-deps", "-json="+listFields))
	out, _, err := runWith(ctx, r, t.Root, t.Environment(), argv, watch)
	watch.end()
	if err != nil {
		return nil, err
	}
	packages, err := decodePackages(out)
	if err != nil {
		return nil, err
	}
	var failures strings.Builder
	for _, p := range packages {
		if p.Error == nil {
			continue
		}
		if p.Error.Pos != "" {
			failures.WriteString(p.Error.Pos + ": ")
		}
		failures.WriteString(p.Error.Err + "\n")
	}
	if failures.Len() > 0 {
		return packages, Problems(t.Root, failures.String(), errors.New("go list failed"))
	}
	if len(packages) == 0 || packages[len(packages)-1].Name != "main" {
		return packages, &report.Problem{
			What: t.Main + " is not a main package",
			Fix:  "Set main: in tfdev.yaml to the folder that has func main.",
		}
	}
	return packages, nil
}

// decodePackages reads the output of go list -json, which is one object after another.
func decodePackages(out []byte) (packages []*goPackage, _ error) {
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := new(goPackage)
		if err := decoder.Decode(p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// A Package is one package of the program.
type Package struct {
	// Path is the import path, or main, as the linker names it.
	Path  string
	Files []string
}

// Packages lists the program's packages without compiling them.
func (t Target) Packages(ctx context.Context, r report.Reporter) (packages []Package, err error) {
	out, _, err := t.goCommand(ctx, r, "list", "-buildvcs=false", "-deps", "-json=ImportPath,Dir,Name,GoFiles")
	if err != nil {
		return nil, err
	}
	listed, err := decodePackages(out)
	for _, p := range listed {
		path := p.ImportPath
		if p.Name == "main" {
			path = "main"
		}
		packages = append(packages, Package{Path: path, Files: p.files()})
	}
	return packages, err
}

// Platforms lists the platforms that go can build for.
func (t Target) Platforms(ctx context.Context, r report.Reporter) (platforms []plugin.Platform, err error) {
	out, _, err := run(ctx, r, t.Root, t.Env, []string{"go", "tool", "dist", "list"})
	for text := range strings.FieldsSeq(string(out)) {
		if platform, err := plugin.ParsePlatform(text); err == nil {
			platforms = append(platforms, platform)
		}
	}
	return platforms, err
}
