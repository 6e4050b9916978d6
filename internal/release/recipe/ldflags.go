package recipe

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

// Flags fills in those for a platform. Unless the linker's put the version somewhere, it goes in main.version.
func (r Recipe) Flags(platform plugin.Platform) (Flags, error) {
	templates, ok := r.byPlatform[platform]
	if !ok {
		templates = r.common
	}
	fields := r.Stamp.fields(platform)
	tags, tagsErr := fields.fillEach(templates.Tags)
	goFlags, goErr := fields.fillEach(templates.Go)
	ldflags, ldflagsErr := fields.fill(templates.Ldflags)
	if err := errors.Join(tagsErr, goErr, ldflagsErr); err != nil {
		return Flags{}, &report.Problem{
			What:   "the build's flags use a template that tfdev cannot fill in",
			Detail: err.Error(),
			Fix: "Keep to fields such as {{.Version}}, {{.Tag}} and {{.Commit}}. " +
				"release.ldflags in tfdev.yaml takes the place of goreleaser's linker flags.",
		}
	}
	if !strings.Contains(ldflags, fields.RawVersion) {
		ldflags = "-X main.version=" + r.Stamp.Version + " " + ldflags
	}
	return Flags{Tags: tags, Go: goFlags, Ldflags: ldflags}, nil
}

// setsVariable matches -X PACKAGE.NAME=VALUE.
var setsVariable = regexp.MustCompile(`-X[= ]+["']?([^\s="']+)\.(\w+)=(\S*)`)

// checkFlags warns of a version that would go nowhere: the linker ignores a variable that does not exist.
func (r Recipe) checkFlags() (problems report.Problems) {
	seen := map[string]bool{}
	for _, platform := range r.Platforms {
		flags, err := r.Flags(platform)
		if err != nil {
			return report.ProblemsOf(err)
		}
		for _, match := range setsVariable.FindAllStringSubmatch(flags.Ldflags, -1) {
			importPath, name, value := match[1], match[2], match[3]
			variable := importPath + "." + name
			if seen[variable] || !strings.Contains(value, r.Stamp.Version) {
				continue
			}
			seen[variable] = true
			if r.hasVariable(importPath, name) {
				continue
			}
			problems = append(problems, &report.Problem{
				Warning: true,
				What:    "the version variable " + variable + " does not exist, so the build will not know its version",
				Fix: "Declare it, as `var " + name + " = \"dev\"` and not as a constant; " +
					"or name the right one in release.ldflags: -X PACKAGE.NAME={{.Version}}",
			})
		}
	}
	return problems
}

func (r Recipe) hasVariable(importPath, name string) bool {
	inFile := func(path string) bool { return declaresVariable(path, name) }
	return slices.ContainsFunc(r.packages, func(p build.Package) bool {
		return p.Path == importPath && slices.ContainsFunc(p.Files, inFile)
	})
}

func declaresVariable(path, name string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		return true // The build will say what is wrong.
	}
	hasName := func(ident *ast.Ident) bool { return ident.Name == name }
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.VAR {
			continue
		}
		for _, spec := range group.Specs {
			if slices.ContainsFunc(spec.(*ast.ValueSpec).Names, hasName) {
				return true
			}
		}
	}
	return false
}
