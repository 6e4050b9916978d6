package release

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
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// fields are what linker flags may name, under goreleaser's names. Every date is the commit's, so that a build repeats.
type fields struct {
	ProjectName, ModulePath, Os, Arch                    string
	Version, RawVersion, Tag, Summary, PreviousTag       string
	Major, Minor, Patch, Prerelease                      string
	Commit, FullCommit, ShortCommit                      string
	Date, CommitDate, Timestamp, CommitTimestamp, Binary string
	IsSnapshot                                           bool
	Env                                                  project.Env
}

// ldflags expands a platform's linker flags. Unless they put the version somewhere, it goes in main.version.
func (j *job) ldflags(platform plugin.Platform) (string, error) {
	raw, _, _ := strings.Cut(strings.TrimPrefix(semver.Canonical("v"+j.Version), "v"), "-")
	numbers := append(strings.Split(raw, "."), "", "")
	date, seconds := j.date.Format(time.RFC3339), strconv.FormatInt(j.date.Unix(), 10)
	data := fields{
		ProjectName: plugin.Prefix + j.Name, ModulePath: j.project.Module, Os: platform.OS, Arch: platform.Arch,
		Version: j.Version, RawVersion: raw, Tag: "v" + j.Version, Summary: "v" + j.Version, PreviousTag: j.previous,
		Major: numbers[0], Minor: numbers[1], Patch: numbers[2], Prerelease: strings.TrimPrefix(semver.Prerelease("v"+j.Version), "-"),
		Commit: j.commit, FullCommit: j.commit, ShortCommit: j.commit[:min(7, len(j.commit))],
		Date: date, CommitDate: date, Timestamp: seconds, CommitTimestamp: seconds, Binary: j.executable(platform),
		IsSnapshot: j.Snapshot, Env: project.Environ(),
	}
	var flags strings.Builder
	parsed, err := template.New("ldflags").Option("missingkey=error").Parse(j.recipe.flavour(platform).ldflags)
	if err == nil {
		err = parsed.Execute(&flags, data)
	}
	if err != nil {
		return "", &report.Problem{What: "the linker flags use a template that tfdev cannot fill in", Detail: err.Error(), Fix: "Set release.ldflags in tfdev.yaml, with fields such as {{.Version}}, {{.Tag}} and {{.Commit}}."}
	}
	if !strings.Contains(flags.String(), raw) {
		return "-X main.version=" + j.Version + " " + flags.String(), nil
	}
	return flags.String(), nil
}

var setVariable = regexp.MustCompile(`-X[= ]+["']?([^\s="']+)\.(\w+)=(\S*)`)

// checkVariables warns of a version that would go nowhere: the linker passes over a variable that does not exist.
func (j *job) checkVariables(packages []build.Package) error {
	var problems report.Problems
	seen := map[string]bool{}
	for _, platform := range j.recipe.platforms {
		flags, err := j.ldflags(platform)
		if err != nil {
			return err
		}
		for _, match := range setVariable.FindAllStringSubmatch(flags, -1) {
			path, name := match[1], match[2]
			if seen[path+"."+name] || !strings.Contains(match[3], j.Version) {
				continue
			}
			seen[path+"."+name] = true
			if !slices.ContainsFunc(packages, func(p build.Package) bool { return p.Path == path && declaresVariable(p, name) }) {
				problems = append(problems, &report.Problem{
					Warning: true, What: "the version variable " + path + "." + name + " does not exist, so the build will not know its version",
					Fix: "Declare it, as `var " + name + ` = "dev"` + "` and not as a constant; or name the right one in release.ldflags: -X PACKAGE.NAME={{.Version}}",
				})
			}
		}
	}
	return problems
}

func declaresVariable(p build.Package, name string) bool {
	for _, path := range p.Files {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return true // The build will say what is wrong.
		}
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.VAR && slices.ContainsFunc(group.Specs, func(spec ast.Spec) bool {
				return slices.ContainsFunc(spec.(*ast.ValueSpec).Names, func(ident *ast.Ident) bool { return ident.Name == name })
			}) {
				return true
			}
		}
	}
	return false
}
