package recipe

import (
	"net/url"
	"path"
	"runtime"
	"strings"
	"text/template"
	"time"

	"github.com/hashicorp/go-version"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/release/asset"
)

// A Stamp is what the linker may write into a build.
type Stamp struct {
	asset.Names
	Module, Commit, PreviousTag string
	Branch, RemoteURL           string
	// Date is the commit's, so that a build repeats.
	Date            time.Time
	Snapshot, Dirty bool
}

// templateFields are what build flags may name, under goreleaser's names.
type templateFields struct {
	ProjectName, ModulePath, Binary, Ext           string
	Os, Arch, Arm, Amd64, Arm64, I386, Mips        string
	Version, RawVersion, Tag, Summary, PreviousTag string
	Major, Minor, Patch                            int
	Prerelease                                     string
	Commit, FullCommit, ShortCommit                string
	Branch, GitURL, GitTreeState                   string
	IsGitDirty, IsGitClean, IsSnapshot, IsNightly  bool
	Date, CommitDate                               string
	Timestamp, CommitTimestamp                     int64
	Now                                            time.Time
	Runtime                                        struct{ Goos, Goarch string }
	Env                                            project.Env
}

// variants are the processors that a release is built for, by architecture: the oldest of each.
var variants = map[string]string{"arm": "6", "amd64": "v1", "arm64": "v8.0", "386": "sse2"}

func (s Stamp) fields(platform plugin.Platform) templateFields {
	variantOf := func(arch string) string {
		if platform.Arch != arch {
			return ""
		}
		return variants[arch]
	}
	tag, date := "v"+s.Version, s.Date.Format(time.RFC3339)
	fields := templateFields{
		ProjectName:     plugin.Prefix + s.Name,
		ModulePath:      s.Module,
		Binary:          s.Executable(platform),
		Ext:             platform.Exe(""),
		Os:              platform.OS,
		Arch:            platform.Arch,
		Arm:             variantOf("arm"),
		Amd64:           variantOf("amd64"),
		Arm64:           variantOf("arm64"),
		I386:            variantOf("386"),
		Version:         s.Version,
		Tag:             tag,
		Summary:         tag,
		PreviousTag:     s.PreviousTag,
		Commit:          s.Commit,
		FullCommit:      s.Commit,
		ShortCommit:     git.Short(s.Commit),
		Branch:          s.Branch,
		GitURL:          withoutCredentials(s.RemoteURL),
		GitTreeState:    "clean",
		IsGitDirty:      s.Dirty,
		IsGitClean:      !s.Dirty,
		IsSnapshot:      s.Snapshot,
		Date:            date,
		CommitDate:      date,
		Timestamp:       s.Date.Unix(),
		CommitTimestamp: s.Date.Unix(),
		Now:             s.Date,
		Env:             project.Environ(),
	}
	fields.Runtime.Goos, fields.Runtime.Goarch = runtime.GOOS, runtime.GOARCH
	if s.Dirty {
		fields.GitTreeState = "dirty"
	}
	if parsed, err := version.NewSemver(s.Version); err == nil {
		numbers := parsed.Segments()
		fields.Major, fields.Minor, fields.Patch = numbers[0], numbers[1], numbers[2]
		fields.RawVersion, fields.Prerelease = parsed.Core().String(), parsed.Prerelease()
	}
	return fields
}

// withoutCredentials keeps a token in the remote's URL out of the executables.
func withoutCredentials(remote string) string {
	if !strings.HasPrefix(remote, "http") {
		return remote
	}
	parsed, err := url.Parse(remote)
	if err != nil {
		return ""
	}
	parsed.User = nil
	return parsed.String()
}

// functions are those of goreleaser's that work on text, the date and the environment.
func (f templateFields) functions() template.FuncMap {
	return template.FuncMap{
		"replace": strings.ReplaceAll, "split": strings.Split, "contains": strings.Contains,
		"tolower": strings.ToLower, "toupper": strings.ToUpper, "title": cases.Title(language.English).String,
		"trim": strings.TrimSpace, "trimprefix": strings.TrimPrefix, "trimsuffix": strings.TrimSuffix,
		"dir": path.Dir, "base": path.Base,
		"time":     f.Now.Format,
		"isEnvSet": func(name string) bool { return f.Env[name] != "" },
		"envOrDefault": func(name, fallback string) string {
			if value, isSet := f.Env[name]; isSet {
				return value
			}
			return fallback
		},
	}
}

func (f templateFields) fill(text string) (string, error) {
	parsed, err := template.New("flags").Option("missingkey=error").Funcs(f.functions()).Parse(text)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = parsed.Execute(&out, f)
	return out.String(), err
}

// fillEach leaves out what comes to nothing.
func (f templateFields) fillEach(texts []string) (filled []string, _ error) {
	for _, text := range texts {
		result, err := f.fill(text)
		if err != nil {
			return nil, err
		}
		if result != "" {
			filled = append(filled, result)
		}
	}
	return filled, nil
}
