// Package mirror writes a filesystem mirror of a provider, for containers and offline hosts.
package mirror

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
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

// Write builds for every platform, and only then adds the builds to the mirror.
// from is the folder that a Dockerfile would be in.
func (m Mirror) Write(ctx context.Context, p *project.Project, from string, r report.Reporter) (err error) {
	m.Version = strings.TrimPrefix(strings.TrimSpace(m.Version), "v")
	var packages []plugin.Package
	for _, address := range p.Addresses() {
		m.Addresses = append(m.Addresses, address.String())
		for _, platform := range m.Platforms {
			packages = append(packages, plugin.Package{Address: address, Version: m.Version, Platform: platform})
		}
	}
	if err := m.check(packages, p.Local()); err != nil {
		return err
	}
	scratch, err := private.NewScratch(p.Root)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	binaries, err := m.build(ctx, p, scratch.Dir, r)
	if err != nil {
		return err
	}
	m.Replaced, err = install(m.Dir, packages, binaries)
	if err != nil {
		return err
	}
	if p.Public.IsZero() {
		report.Notef(r, "the provider has no public address, so only the local one is there; `address:` in %s gives it one",
			project.FileName)
	}
	m.CLIConfig, m.Dockerfile = m.cliConfig(), m.dockerfile(from)
	r.Report(m)
	return nil
}

// binaries holds the path of each platform's build.
type binaries map[plugin.Platform]string

func (m Mirror) build(ctx context.Context, p *project.Project, dir string, r report.Reporter) (binaries, error) {
	built := binaries{}
	ldflags := p.Settings.Build.Ldflags + " -X main.version=" + m.Version
	for _, platform := range m.Platforms {
		built[platform] = filepath.Join(dir, platform.String())
		done := report.Building(r, "for %s", platform)
		err := build.For(p, platform).Static(ctx, r, built[platform], ldflags)
		done()
		if err != nil {
			return nil, err
		}
	}
	return built, nil
}

// install reports whether it replaced a build that differs.
func install(dir string, packages []plugin.Package, built binaries) (replaced bool, _ error) {
	for _, pkg := range packages {
		if old, err := plugin.ID(pkg.Path(dir)); err == nil {
			now, _ := plugin.ID(built[pkg.Platform])
			replaced = replaced || old != now
		}
		if err := pkg.Install(dir, built[pkg.Platform]); err != nil {
			return false, &report.Problem{
				What:   "cannot write " + pkg.Dir(dir),
				Detail: err.Error(),
				Fix:    "Name a folder that you can write to.",
			}
		}
	}
	return replaced, nil
}
