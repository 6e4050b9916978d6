package acctest

import (
	"bytes"
	"context"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/reach"
)

// code is the provider's own Go, tests included, at one moment.
type code struct {
	provider string
	// own are the packages that the author can edit, by folder. vendored are the files of vendored ones.
	own      map[string]ownPackage
	vendored []string
	// names gives every package's, by its import path.
	names map[string]string
	files map[string]*reach.File
}

// An ownPackage is one folder of the author's Go.
type ownPackage struct {
	importPath string
	// module is its module's folder.
	module string
	// embedded are the paths of the files that it or its tests embed, and foreign those of its C and assembly.
	embedded, foreign []string
}

const codeFields = "ImportPath,Dir,Name,Module,GoFiles,CgoFiles,CFiles,HFiles,SFiles," +
	"EmbedFiles,TestEmbedFiles,XTestEmbedFiles"

// readCode takes over the files of last, which may be nil, that have not changed.
func (j Job) readCode(ctx context.Context, last *code) (*code, error) {
	given := readGoArgs(j.Args).packages
	listed, err := j.list(ctx, codeFields, slices.Concat([]string{"-deps", "-test", allPackages}, given))
	if err != nil {
		return nil, err
	}
	c := &code{
		provider: j.Project.Name,
		own:      map[string]ownPackage{}, names: map[string]string{}, files: map[string]*reach.File{},
	}
	for _, p := range listed {
		// go lists a package again for each test that it is compiled for, as "path [test]".
		path, _, _ := strings.Cut(p.ImportPath, " [")
		c.names[path] = p.Name
		switch {
		case p.Module == nil || p.Name == "main" && strings.HasSuffix(path, ".test"):
		case p.Module.Dir == "":
			c.vendored = append(c.vendored, p.paths(p.GoFiles)...)
		case p.Module.Main || p.Module.Replace != nil && p.Module.Replace.Version == "":
			if err := c.add(path, p, last); err != nil {
				return nil, build.Problems(j.Project.Root, err.Error(), err)
			}
		}
	}
	return c, nil
}

func (c *code) add(importPath string, p listedPackage, last *code) error {
	own := c.own[p.Dir]
	own.importPath, own.module = importPath, p.Module.Dir
	if strings.HasSuffix(p.Name, "_test") {
		own.importPath = strings.TrimSuffix(importPath, "_test")
	}
	own.embedded = append(own.embedded, p.paths(p.EmbedFiles, p.TestEmbedFiles, p.XTestEmbedFiles)...)
	own.foreign = append(own.foreign, p.paths(p.CFiles, p.HFiles, p.SFiles)...)
	c.own[p.Dir] = own
	for _, path := range p.paths(p.GoFiles, p.CgoFiles) {
		if c.files[path] != nil {
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if last != nil && last.files[path] != nil && bytes.Equal(last.files[path].Text, text) {
			c.files[path] = last.files[path]
		} else if c.files[path], err = reach.Parse(importPath, path, text); err != nil {
			return err
		}
	}
	return nil
}

func (c *code) program() *reach.Program {
	var packages []reach.Package
	for _, path := range slices.Sorted(maps.Keys(c.files)) {
		isOpaque := len(c.own[filepath.Dir(path)].foreign) > 0
		packages = append(packages, reach.Package{Files: []*reach.File{c.files[path]}, Opaque: isOpaque})
	}
	return reach.NewProgram(c.provider, packages, c.names)
}

// isOwnGo reports whether a file is, or was, Go in one of the author's packages.
func (c *code) isOwnGo(path string) bool {
	_, isInPackage := c.own[filepath.Dir(path)]
	return isInPackage && filepath.Ext(path) == ".go"
}

// with returns the code with other texts for some files. One that is empty or does not parse is left out.
func (c *code) with(texts map[string][]byte) *code {
	other := *c
	other.files = maps.Clone(c.files)
	for path, text := range texts {
		delete(other.files, path)
		clause, err := parser.ParseFile(token.NewFileSet(), path, string(text), parser.PackageClauseOnly)
		if err != nil {
			continue
		}
		importPath := c.own[filepath.Dir(path)].importPath
		if strings.HasSuffix(clause.Name.Name, "_test") {
			importPath += "_test"
		}
		if f, err := reach.Parse(importPath, path, text); err == nil {
			other.files[path] = f
		}
	}
	return &other
}
