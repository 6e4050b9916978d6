package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// What a provider's goreleaser file usually does, less the signing, which tfdev does as well.
const goreleaserFile = `version: 2
project_name: terraform-provider-shipped
builds:
  - goos: [linux, windows]
    goarch: [amd64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{.Version}}"]
    binary: "{{ .ProjectName }}_v{{ .Version }}"
archives:
  - formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
checksum:
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
changelog:
  disable: true
`

// release times a release up to the upload, each of a new commit and a new major version, with go's cache warm.
func release(l *lab) {
	p := shape{}.create(l, "shipped")
	root := p.root
	write(filepath.Join(root, ".goreleaser.yml"), goreleaserFile)
	l.run(root, "tfdev", "release", "keygen", "--dir", l.dir)
	git := func(args string) {
		command := "git -c user.name=bench -c user.email=bench@example.com " + args
		l.run(root, strings.Fields(command)...)
	}
	git("init")
	git("remote add origin https://example.com/acme/terraform-provider-shipped")
	commands := [][]string{
		{"tfdev", "release", "--dry-run", "--key-file", filepath.Join(l.dir, "signing-key.private.asc")},
		{"goreleaser", "release", "--clean", "--skip=publish,announce"},
	}
	seconds, version := make([][]float64, len(commands)), 0
	for round := range *rounds + 1 {
		for i, command := range commands {
			version++
			write(goEdit.file(p), goEdit.edited(p))
			git("add .")
			git("commit -m next")
			git(fmt.Sprintf("tag v%d.0.0", version))
			took := l.withEnv("GITHUB_TOKEN=", "GH_TOKEN=").time(root, command...)
			if round > 0 {
				seconds[i] = append(seconds[i], took)
			} else {
				fmt.Printf("first turn, not counted: %s %.1f s\n", command[0], took)
			}
		}
	}
	ours, theirs := median(seconds[0]), median(seconds[1])
	fmt.Printf("two platforms: tfdev %.2f s, goreleaser %.2f s, a ratio of %.2f\n", ours, theirs, ours/theirs)
}
