// Package codebase opens a provider's folder for editing. It gives the generator and the renamer one plan to add
// their edits to, and reads the provider's Go and HCL as that plan has them so far.
package codebase

import (
	"path"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
)

// A Codebase is a provider's files in memory, with the edits made so far.
type Codebase struct {
	Plan *edit.Plan
	// Identity is what the provider was when it was opened.
	Identity project.Identity

	// origin is the folder that the files were read from. For a copy, that is not the plan's.
	origin string
	// workspace overrules the settings, unless it is empty.
	workspace string
	// parsed spares a second parse of each version of a file.
	parsed map[*edit.File]*source.File
}

// Open reads the provider in root.
func Open(root string) (*Codebase, error) {
	if !edit.Exists(filepath.Join(root, "go.mod")) {
		return nil, &report.Problem{What: root + " has no go.mod", Fix: "give the folder of a provider's Go module"}
	}
	plan, err := edit.Read(root, func(path string) bool { return source.IsGoFile(path) || IsHCL(path) })
	if err != nil {
		return nil, err
	}
	return &Codebase{
		Plan:     plan,
		Identity: project.Identify(root),
		origin:   root,
		parsed:   map[*edit.File]*source.File{},
	}, nil
}

// Provider surveys the Go code as the plan has it so far.
// It refuses code with a syntax error, since an edit could miss whatever follows the error.
func (c *Codebase) Provider() (*source.Provider, error) {
	goMod, err := c.goMod()
	if err != nil {
		return nil, err
	}
	var files []*source.File
	var nestedModules []string
	for _, f := range c.Plan.Files() {
		if path.Base(f.Path) == "go.mod" {
			nestedModules = append(nestedModules, path.Dir(f.Path))
		}
		if !source.IsGoFile(f.Path) {
			continue
		}
		if c.parsed[f] == nil {
			c.parsed[f] = source.Parse(f.Path, f.Text)
		}
		if err := c.parsed[f].Err; err != nil {
			return nil, &report.Problem{What: err.Error(), Fix: "fix the syntax error first"}
		}
		files = append(files, c.parsed[f])
	}

	provider := source.NewModule(goMod, files, nestedModules).Provider(c.Identity.Name)
	if provider.Prefix == "" {
		return nil, &report.Problem{
			What: "cannot tell the name of the provider in " + c.origin,
			Fix:  "set the provider's TypeName, or the address that main serves, to a constant",
		}
	}
	return provider, nil
}

func (c *Codebase) goMod() (*modfile.File, error) {
	f := c.Plan.File("go.mod")
	if f == nil {
		return nil, &report.Problem{What: "go.mod is a link or a folder", Fix: "replace it with a plain file"}
	}
	goMod, err := modfile.ParseLax(f.Path, []byte(f.Text), nil)
	if err != nil {
		return nil, &report.Problem{What: err.Error(), Fix: "fix go.mod first"}
	}
	if goMod.Module == nil {
		return nil, &report.Problem{What: "go.mod names no module", Fix: "add a module line"}
	}
	return goMod, nil
}
