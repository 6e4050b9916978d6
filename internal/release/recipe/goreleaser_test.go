package recipe

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/release/asset"
	"github.com/tfdev/tfdev/internal/report"
)

var testStamp = Stamp{
	Names:     asset.Names{Name: "acme", Version: "1.2.3-rc.1"},
	Commit:    "0123456789abcdef",
	Branch:    "main",
	RemoteURL: "https://user:token@example.com/acme/p",
	Date:      time.Date(2020, 2, 3, 0, 0, 0, 0, time.UTC),
}

// readFiles reads goreleaser's file for a provider in the folder p of a repository with these files.
func readFiles(t *testing.T, files map[string]string) (Recipe, report.Problems) {
	t.Helper()
	top := t.TempDir()
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(top, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	buildable, err := plugin.ParsePlatforms(usualPlatforms)
	if err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(top, "p")
	request := Request{Stamp: testStamp, Repository: "acme/terraform-provider-acme", Publishes: true}
	r, problems := goreleaserReader{request, []string{root, top}, root, buildable}.read()
	r.Stamp = testStamp
	return r, problems
}

func read(t *testing.T, config string) (Recipe, report.Problems) {
	t.Helper()
	return readFiles(t, map[string]string{"p/.goreleaser.yaml": config})
}

func TestGoreleaserPlatforms(t *testing.T) {
	const linux = "builds: [{goos: linux, goarch: [amd64, arm], "
	for config, want := range map[string]string{
		"\ufeffbuilds:\r\n- goos: [darwin, linux]\r\n  goarch: [386, arm, arm64]\r\n" +
			"  ignore: [{goos: linux, goarch: '386'}]\r\n": "darwin_arm64 linux_arm linux_arm64",
		"builds: [{goos: [windows]}, {goos: [linux], skip: true}]": "windows_386 windows_amd64 windows_arm64",
		"builds: [{targets: [linux_amd64_v1, linux_arm_6]}, {goos: darwin, goarch: arm64}]": "" +
			"linux_amd64 linux_arm darwin_arm64",
		"builds: [{targets: [go_first_class, freebsd_arm]}]":       strings.Join(firstClassTargets, " ") + " freebsd_arm",
		linux + "ignore: [{goarch: amd64, goamd64: v3}]}]":         "linux_amd64 linux_arm",
		linux + "ignore: [{goamd64: v1}]}]":                        "linux_arm",
		linux + "goarm: [6, 7], ignore: [{goarm: 7}]}]":            "linux_amd64 linux_arm",
		linux + "goarm: [7], ignore: [{goarm: 7}]}]":               "linux_amd64",
		linux + "main: main.go}, {main: ./cmd/cli, goos: darwin}]": "linux_amd64 linux_arm",
	} {
		if r, problems := read(t, config); fmt.Sprint(r.Platforms) != "["+want+"]" || problems.Err() != nil {
			t.Errorf("%q: got %v and %v, want %s", config, r.Platforms, problems, want)
		}
	}
}

func TestTheUsualFileNeedsNoWord(t *testing.T) {
	const stem = "{{ .ProjectName }}_{{ .Version }}"
	manifest := "extra_files: [{glob: terraform-registry-manifest.json, name_template: '" + stem + "_manifest.json'}]"
	for _, config := range []string{"", "# nothing", "release:\nsboms: []", `
version: 2
project_name: terraform-provider-acme
before: {hooks: [go mod tidy]}
builds:
  - env: [CGO_ENABLED=0]
    main: .
    mod_timestamp: '{{ .CommitTimestamp }}'
    flags: [-trimpath]
    goarm: [6]
    binary: '{{ .ProjectName }}_v{{ .Version }}'
  - {skip: true, hooks: {pre: make}}
archives: [{formats: [zip], ids: [one], files: [LICENSE*], name_template: '` + stem + `_{{ .Os }}_{{ .Arch }}'}]
checksum: {algorithm: sha256, name_template: '` + stem + `_SHA256SUMS', ` + manifest + `}
signs: [{artifacts: checksum, args: [--batch]}]
release: {draft: false, disable: false, github: {owner: Acme, name: '{{ .ProjectName }}'}, ` + manifest + `}
changelog: {disable: true}
`} {
		if r, problems := read(t, config); problems != nil || r.DraftedBy != "" {
			t.Errorf("%q: got %v, drafted by %q", config, problems, r.DraftedBy)
		}
	}
}

func TestNoOtherKeyPassesInSilence(t *testing.T) {
	// Each wants the kind, the line and some of the words of its only problem.
	for _, c := range []struct{ config, kind, words string }{
		{"version: 2\nnot_invented_yet:\n  a: b", "warning 2", "goreleaser's not_invented_yet"},
		{"release: {not_invented_yet: false}", "warning 1", "release.not_invented_yet"},
		{"snapshot: &a {upx: true}\nbuilds: [{<<: *a}]", "warning 1", "builds.upx"},
		{"builds:\n- main: ./cmd/other", "warning 2", "the program in cmd/other"},
		{"builds: [{dir: other}]", "warning 1", "the program in other"},
		{"builds: [{skip: '{{ .IsSnapshot }}'}]", "warning 1", "builds.skip"},
		{"builds: [{goarm: [6, 7]}]", "warning 1", "builds.goarm: 7"},
		{"builds: [{targets: [linux_amd64_v3]}]", "warning 1", "linux_amd64_v3"},
		{"builds: [{binary: acme}]", "warning 1", "builds.binary: acme"},
		{"builds: [{env: [TOKEN=hidden]}]", "warning 1", "set TOKEN for the build"},
		{"builds: [{overrides: [{goos: linux}, {goos: darwin}]}]", "warning 1", "builds.overrides"},
		{"builds: [{id: a}, {id: b}]\narchives: [{ids: [a]}]", "warning 2", "archives.ids"},
		{"before: {hooks: [{cmd: go mod edit}]}", "warning 1", "does not: go mod edit"},
		{"archives: [{format: tar.gz}]", "warning 1", "archives.format: tar.gz"},
		{"archives: [{files: [{src: README.md}]}]", "warning 1", "put README.md in each zip"},
		{"signs: [{cmd: cosign}]", "warning 1", "signs.cmd: cosign"},
		{"changelog: {sort: asc}", "warning 1", "changelog"},
		{"release: {prerelease: true}", "warning 1", "release.prerelease: true"},
		{"release: {make_latest: false}", "warning 1", "release.make_latest: false"},
		{"release: {extra_files: [{glob: a.json}]}", "warning 1", "uploaded a.json too"},
		{"release: {disable: true}", "error 1", "kept the files off GitHub"},
		{"release: {skip_upload: '{{ .IsSnapshot }}'}", "error 1", "kept the files off GitHub"},
		{"release: {github: {owner: other}}", "error 1", "would publish to acme/"},
		{"includes: [{from_file: {path: a.yml}}]", "error 1", "includes"},
		{"release: {draft: '{{ .Env.DRAFT }}'}", "error 0", "cannot read"},
		{"signs: &a {<<: *a}", "error 0", "cannot read"},
	} {
		_, problems := read(t, c.config)
		if len(problems) != 1 {
			t.Errorf("%q: got %v, want one problem", c.config, problems)
			continue
		}
		kind := fmt.Sprint("error ", problems[0].Line)
		if problems[0].Warning {
			kind = fmt.Sprint("warning ", problems[0].Line)
		}
		if kind != c.kind || !strings.Contains(problems[0].What, c.words) {
			t.Errorf("%q: got %s: %s", c.config, kind, problems[0].What)
		}
	}
}

func TestADraftIsFoundWhereGoreleaserFindsIt(t *testing.T) {
	const draft = "release: {draft: true}"
	for want, files := range map[string]map[string]string{
		".config/goreleaser.yml": {"p/.config/goreleaser.yml": draft, "p/.goreleaser.yml": ""},
		".goreleaser.yml":        {".goreleaser.yml": draft + "\nbuilds: [{dir: p}]"},
		"":                       {".goreleaser.yml": draft, "p/goreleaser.yml": ""},
	} {
		if r, problems := readFiles(t, files); r.DraftedBy != want || problems != nil {
			t.Errorf("%v: got %q and %v", files, r.DraftedBy, problems)
		}
	}
}

func TestFlags(t *testing.T) {
	t.Setenv("ACME_EDITION", "free")
	arm := plugin.Platform{OS: "linux", Arch: "arm"}
	for template, want := range map[string]string{
		"{{.Tag}} {{.Major}}.{{.Minor}}.{{.Patch}}+{{.Prerelease}}":      "v1.2.3-rc.1 1.2.3+rc.1",
		"{{.ShortCommit}} {{.Branch}} {{.GitTreeState}} {{.IsGitDirty}}": "0123456 main clean false",
		"{{.GitURL}} {{.Arm}}{{.Amd64}} {{if eq .Major 1}}one{{end}}":    "https://example.com/acme/p 6 one",
		`{{time "2006"}} {{.Now.Format "01-02"}}`:                        "2020 02-03",
		`{{trimprefix .Tag "v"}} {{toupper .Os}}`:                        "1.2.3-rc.1 LINUX",
		`{{envOrDefault "ACME_EDITION" "a"}} {{envOrDefault "NO_" "b"}}`: "free b",
	} {
		if !strings.Contains(want, "1.2.3") {
			want = "-X main.version=1.2.3-rc.1 " + want
		}
		got, err := Recipe{Stamp: testStamp, common: Flags{Ldflags: template}}.Flags(arm)
		if got.Ldflags != want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", template, got.Ldflags, err, want)
		}
	}

	r, _ := read(t, `builds:
  - flags: [-trimpath, -gcflags=all=-N -l, '{{if .IsSnapshot}}-race{{end}}']
    tags: netgo {{.Os}}
    ldflags: ['{{.Version}}']`)
	want := Flags{Tags: []string{"netgo", "linux"}, Go: []string{"-gcflags=all=-N -l"}, Ldflags: "1.2.3-rc.1"}
	if got, err := r.Flags(arm); !reflect.DeepEqual(got, want) || err != nil {
		t.Errorf("got %+v and %v", got, err)
	}
}
