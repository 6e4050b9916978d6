package project

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	"golang.org/x/mod/modfile"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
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
	// servedName ends the address that the main package serves, even one that is not legal.
	servedName string
}

func (s Source) mainDir() string { return filepath.Join(s.Root, s.Main) }

// ErrNone marks the error of a folder that belongs to no provider.
var ErrNone = fmt.Errorf("no provider: %w", report.ErrReported)

// SourceIn finds the provider in another copy of its tree, where the main package may have been elsewhere.
func (p *Project) SourceIn(root string) (Source, error) {
	settings := p.Settings
	settings.Main = p.Main
	if source.MainPackage(filepath.Join(root, p.Main), settings.Build.Tags) == nil {
		settings.Main = ""
	}
	return findSource(root, settings)
}

// findSource looks upward from dir, past modules that are no provider, such as tools/.
func findSource(dir string, s Settings) (Source, error) {
	var nearestSDKUser string
	for at := range upward(dir) {
		var found []Source
		for _, root := range modulesAt(at) {
			module, err := readModule(root)
			if err != nil {
				return Source{}, err
			}
			found = append(found, module.programs(s)...)
			if module.usesSDK {
				nearestSDKUser = cmp.Or(nearestSDKUser, root)
			}
		}
		if len(found) > 0 {
			return chooseProgram(found, dir, at)
		}
	}
	return Source{}, noProgram(dir, s, nearestSDKUser)
}

// chooseProgram picks among the providers in the folder at, for a command that runs in dir.
func chooseProgram(found []Source, dir, at string) (Source, error) {
	if len(found) == 1 {
		return found[0], nil
	}
	problem := &report.Problem{
		What: "there is more than one provider in " + at,
		Fix:  "Run tfdev in one's folder, or set main: (or provider:, for another module) in " + FileName + ".",
	}
	for _, program := range found {
		if program.mainDir() == dir {
			return program, nil
		}
		problem.Objects = append(problem.Objects, program.mainDir())
	}
	return Source{}, problem
}

func noProgram(dir string, s Settings, sdkUser string) error {
	switch {
	case s.Main != "":
		return &report.Problem{
			What: "the main setting, " + s.Main + ", is not a folder of a Go module here",
			Fix:  "Give the main package's folder from the one that holds go.mod, such as ./cmd/provider.",
		}
	case sdkUser != "":
		return &report.Problem{
			What: "cannot find the provider's main package in " + sdkUser,
			Fix:  "Set main: in " + FileName + " to its folder, and build.tags if it needs any.",
		}
	}
	return errors.Join(ErrNone, &report.Problem{
		What: "no provider in " + dir + " or above it",
		Fix: "Change to the provider's folder, name it with --provider DIR (or provider: in " + FileName + "), " +
			"or start one with `tfdev new NAME`.",
	})
}

// modulesAt returns the module in dir, or else those that a go.work there uses.
func modulesAt(dir string) []string {
	if exists(filepath.Join(dir, "go.mod")) {
		return []string{dir}
	}
	data, _ := os.ReadFile(filepath.Join(dir, "go.work"))
	work, err := modfile.ParseWork("go.work", data, nil)
	if err != nil {
		return nil
	}
	var roots []string
	for _, use := range work.Use {
		roots = append(roots, Abs(dir, use.Path))
	}
	return slices.DeleteFunc(roots, func(root string) bool { return !exists(filepath.Join(root, "go.mod")) })
}

// A goModule may or may not hold a provider.
type goModule struct {
	root, path string
	usesSDK    bool
}

// readModule does not parse go.mod, so that a half-typed one still counts.
func readModule(root string) (goModule, error) {
	data, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		return goModule{}, err
	}
	text := string(data)
	usesSDK := strings.Contains(text, "hashicorp/terraform-plugin-") || strings.Contains(text, "hashicorp/terraform ")
	return goModule{root: root, path: modfile.ModulePath(data), usesSDK: usesSDK}, nil
}

// programs lists the module's main packages that are providers. Half-typed code must not hide one, since watch
// starts on it.
func (m goModule) programs(s Settings) []Source {
	if s.Main != "" {
		dir := Abs(m.root, strings.TrimSuffix(s.Main, "main.go"))
		if !exists(dir) {
			return nil
		}
		return []Source{m.program(dir, source.MainPackage(dir, s.Build.Tags))}
	}
	// The usual layout needs no walk through the module.
	if main := source.MainPackage(m.root, s.Build.Tags); main != nil && main.ImportsServer() {
		return []Source{m.program(m.root, main)}
	}

	var certain, likely []Source
	for _, dir := range source.Dirs(m.root) {
		main := source.MainPackage(dir, s.Build.Tags)
		isUsualPlace := dir == m.root || strings.Contains(filepath.Base(dir), "provider")
		switch {
		case main == nil:
		case main.ImportsServer():
			certain = append(certain, m.program(dir, main))
		case m.usesSDK && isUsualPlace:
			likely = append(likely, m.program(dir, main))
		}
	}
	if len(certain) > 0 {
		return certain
	}
	return likely
}

// program describes the main package in dir, which is nil if the settings name a folder that has none.
func (m goModule) program(dir string, main *source.Package) Source {
	program := Source{Root: m.root, Module: m.path, Main: "."}
	if rel, _ := filepath.Rel(m.root, dir); rel != "." {
		program.Main = "./" + filepath.ToSlash(rel)
	}
	if main == nil {
		return program
	}
	program.servedName = main.ServedName()
	if served := main.Served(); len(served) > 0 {
		program.Served = served[0].Provider
	}
	return program
}
