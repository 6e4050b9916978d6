package recipe

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"

	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/release/asset"
	"github.com/tfdev/tfdev/internal/report"
)

// A Stamp is what the linker may write into a build.
type Stamp struct {
	asset.Names
	Module, Commit, PreviousTag string
	// Date is the commit's, so that a build repeats.
	Date     time.Time
	Snapshot bool
}

// templateFields are what linker flags may name, under goreleaser's names.
type templateFields struct {
	ProjectName, ModulePath, Binary, Os, Arch      string
	Version, RawVersion, Tag, Summary, PreviousTag string
	Major, Minor, Patch, Prerelease                string
	Commit, FullCommit, ShortCommit                string
	Date, CommitDate, Timestamp, CommitTimestamp   string
	IsSnapshot                                     bool
	Env                                            project.Env
}

func (s Stamp) fields(platform plugin.Platform) templateFields {
	tag := "v" + s.Version
	numbers, _, _ := strings.Cut(strings.TrimPrefix(semver.Canonical(tag), "v"), "-")
	major, rest, _ := strings.Cut(numbers, ".")
	minor, patch, _ := strings.Cut(rest, ".")
	date, seconds := s.Date.Format(time.RFC3339), strconv.FormatInt(s.Date.Unix(), 10)
	return templateFields{
		ProjectName:     plugin.Prefix + s.Name,
		ModulePath:      s.Module,
		Binary:          s.Executable(platform),
		Os:              platform.OS,
		Arch:            platform.Arch,
		Version:         s.Version,
		RawVersion:      numbers,
		Tag:             tag,
		Summary:         tag,
		PreviousTag:     s.PreviousTag,
		Major:           major,
		Minor:           minor,
		Patch:           patch,
		Prerelease:      strings.TrimPrefix(semver.Prerelease(tag), "-"),
		Commit:          s.Commit,
		FullCommit:      s.Commit,
		ShortCommit:     git.Short(s.Commit),
		Date:            date,
		CommitDate:      date,
		Timestamp:       seconds,
		CommitTimestamp: seconds,
		IsSnapshot:      s.Snapshot,
		Env:             project.Environ(),
	}
}

// Ldflags fills in a platform's linker flags. Unless they put the version somewhere, it goes in main.version.
func (r Recipe) Ldflags(stamp Stamp, platform plugin.Platform) (string, error) {
	fields := stamp.fields(platform)
	var flags strings.Builder
	parsed, err := template.New("ldflags").Option("missingkey=error").Parse(r.Flags(platform).ldflags)
	if err == nil {
		err = parsed.Execute(&flags, fields)
	}
	if err != nil {
		return "", &report.Problem{
			What:   "the linker flags use a template that tfdev cannot fill in",
			Detail: err.Error(),
			Fix:    "Set release.ldflags in tfdev.yaml, with fields such as {{.Version}}, {{.Tag}} and {{.Commit}}.",
		}
	}
	if !strings.Contains(flags.String(), fields.RawVersion) {
		return "-X main.version=" + stamp.Version + " " + flags.String(), nil
	}
	return flags.String(), nil
}

// setsVariable matches -X PACKAGE.NAME=VALUE.
var setsVariable = regexp.MustCompile(`-X[= ]+["']?([^\s="']+)\.(\w+)=(\S*)`)

// CheckLdflags warns of a version that would go nowhere: the linker ignores a variable that does not exist.
func (r Recipe) CheckLdflags(stamp Stamp) (problems report.Problems) {
	if r.packages == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, platform := range r.Platforms {
		flags, err := r.Ldflags(stamp, platform)
		if err != nil {
			return report.ProblemsOf(err)
		}
		for _, match := range setsVariable.FindAllStringSubmatch(flags, -1) {
			importPath, name, value := match[1], match[2], match[3]
			variable := importPath + "." + name
			if seen[variable] || !strings.Contains(value, stamp.Version) {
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
