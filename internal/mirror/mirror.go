// Package mirror writes a filesystem mirror of a provider, for containers and offline hosts.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A Mirror is what tfdev mirror is asked for, and its result.
type Mirror struct {
	Dir       string            `json:"dir"`
	Version   string            `json:"version"`
	Platforms []plugin.Platform `json:"platforms"`
	Addresses []string          `json:"addresses"`
	// Replaced says that other builds of this version were there, whose checksums a lock file may hold.
	Replaced   bool   `json:"replaced"`
	CLIConfig  string `json:"cli_config"`
	Dockerfile string `json:"dockerfile"`
}

func (Mirror) Type() string { return "mirror" }

func (m Mirror) Lines() []report.Line {
	lines := []report.Line{report.Good.Linef("wrote version %s for %s in %s", m.Version, strings.Trim(fmt.Sprint(m.Platforms), "[]"), m.Dir)}
	for _, address := range m.Addresses {
		lines = append(lines, report.Plain.Linef("  %s", address))
	}
	if m.Replaced {
		lines = append(lines, report.Warn.Linef("it replaces another build of that version; a lock file that holds the old checksum must drop its entry"))
	}
	if !slices.ContainsFunc(m.Platforms, func(p plugin.Platform) bool { return p.OS == "linux" }) {
		lines = append(lines, report.Warn.Linef("a container needs a Linux build too: add --platform linux_%s", plugin.Host.Arch))
	}
	for _, part := range [][2]string{{"In the CLI configuration (~/.terraformrc or ~/.tofurc):", m.CLIConfig}, {"Or in a Dockerfile, where both engines look unasked:", m.Dockerfile}} {
		lines = append(lines, report.Plain.Linef(""), report.Dim.Linef("%s", part[0]))
		for line := range strings.Lines(part[1]) {
			lines = append(lines, report.Plain.Linef("%s", line))
		}
	}
	return lines
}

// Write builds for every platform, and only then adds the builds to the mirror. from is the folder that a Dockerfile would be in.
func (m Mirror) Write(ctx context.Context, p *project.Project, from string, r report.Reporter) (err error) {
	var packages []plugin.Package
	m.Version = strings.TrimPrefix(strings.TrimSpace(m.Version), "v")
	for _, address := range p.Addresses() {
		m.Addresses = append(m.Addresses, address.String())
		for _, platform := range m.Platforms {
			packages = append(packages, plugin.Package{Address: address, Version: m.Version, Platform: platform})
		}
	}
	if err := m.check(packages); err != nil {
		return err
	}
	scratch, err := private.NewScratch(p.Root)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	binary := func(platform plugin.Platform) string { return filepath.Join(scratch.Dir, platform.String()) }
	for _, platform := range m.Platforms {
		done := report.Busy(r, "building for %s", platform)
		err := build.For(p, platform).Static(ctx, r, binary(platform), p.Settings.Build.Ldflags+" -X main.version="+m.Version)
		if done(); err != nil {
			return err
		}
	}
	for _, pkg := range packages {
		if old, err := plugin.ID(pkg.Path(m.Dir)); err == nil {
			now, _ := plugin.ID(binary(pkg.Platform))
			m.Replaced = m.Replaced || old != now
		}
		if err := pkg.Install(m.Dir, binary(pkg.Platform)); err != nil {
			return &report.Problem{What: "cannot write " + pkg.Dir(m.Dir), Detail: err.Error(), Fix: "Name a folder that you can write to."}
		}
	}
	if p.Public.IsZero() {
		report.Notef(r, "the provider has no public address, so only the local one is there; `address:` in %s gives it one", project.FileName)
	}
	m.CLIConfig, m.Dockerfile = m.cliConfig(), m.dockerfile(from)
	r.Report(m)
	return nil
}

func (m Mirror) check(packages []plugin.Package) error {
	if !git.IsVersion("v" + m.Version) {
		return &report.Problem{What: fmt.Sprintf("%q is not a version", m.Version), Fix: "Give three numbers, such as 0.0.1.", Usage: true}
	}
	info, err := os.Stat(m.Dir)
	if err == nil && !info.IsDir() {
		return &report.Problem{What: m.Dir + " is a file", Fix: "Name a folder."}
	}
	if slices.ContainsFunc(plugin.Implied(), func(dir string) bool {
		other, _ := os.Stat(dir)
		return dir == m.Dir || os.SameFile(info, other)
	}) {
		return &report.Problem{What: "the engines search " + m.Dir + " unasked, where a build under the public address would hide every published version", Fix: "Name another folder. For this machine, use `tfdev install`."}
	}
	for _, pkg := range packages {
		if theirs := m.foreign(pkg, packages[0].Address); theirs != "" {
			return &report.Problem{What: "the mirror has this version already, and not from tfdev: " + theirs, Fix: "Give the build another number with --version."}
		}
	}
	return nil
}

// foreign returns what stands in a package's place, unless tfdev mirror put it there: that leaves the same build under the local address.
func (m Mirror) foreign(pkg plugin.Package, localAddress tfaddr.Provider) string {
	packed := filepath.Join(pkg.Dir(m.Dir), "..", "..", fmt.Sprintf("%s%s_%s_%s.zip", plugin.Prefix, pkg.Address.Type, pkg.Version, pkg.Platform))
	if _, err := os.Stat(packed); err == nil {
		return packed
	}
	entries, _ := os.ReadDir(pkg.Dir(m.Dir))
	if len(entries) == 0 {
		return ""
	}
	local := pkg
	local.Address = localAddress
	ours, _ := plugin.ID(local.Path(m.Dir))
	there, err := plugin.ID(pkg.Path(m.Dir))
	if info, _ := os.Lstat(pkg.Dir(m.Dir)); err != nil || there != ours || len(entries) > 1 || !info.IsDir() {
		return pkg.Dir(m.Dir)
	}
	return ""
}

func (m Mirror) cliConfig() string {
	var addresses []cty.Value
	for _, address := range m.Addresses {
		addresses = append(addresses, cty.StringVal(address))
	}
	file := hclwrite.NewEmptyFile()
	methods := file.Body().AppendNewBlock("provider_installation", nil).Body()
	mirror := methods.AppendNewBlock("filesystem_mirror", nil).Body()
	mirror.SetAttributeValue("path", cty.StringVal(filepath.ToSlash(m.Dir)))
	mirror.SetAttributeValue("include", cty.ListVal(addresses))
	methods.AppendNewBlock("direct", nil).Body().SetAttributeValue("exclude", cty.ListVal(addresses))
	return string(file.Bytes())
}

func (m Mirror) dockerfile(from string) string {
	dir, err := filepath.Rel(from, m.Dir)
	if err != nil || !filepath.IsLocal(dir) {
		dir = filepath.Base(m.Dir) // COPY reads only from the build's context.
	}
	// Docker expands variables and globs even in the JSON form.
	dir = strings.NewReplacer("$", `\$`, "[", "[[]", "*", "[*]", "?", "[?]").Replace(filepath.ToSlash(dir))
	return "COPY [" + strconv.Quote(dir) + `, "/usr/local/share/terraform/plugins"]` + "\n"
}
