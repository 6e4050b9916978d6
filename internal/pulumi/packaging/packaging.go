// Package packaging makes a provider a Pulumi package that others can install, on Pulumi's static bridge.
//
// The bridge is a dependency of a small Go module that this package writes, and never of tfdev. That module has two
// programs: cmd/generate writes the schema and the SDKs, and cmd/plugin, which embeds the schema, is what Pulumi runs.
package packaging

import (
	"context"
	"errors"

	"github.com/gofrs/flock"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// Run writes the module, or brings it up to date, and builds the schema, the plugin and the SDKs in it.
func Run(ctx context.Context, p *project.Project, r report.Reporter) error {
	m := module{project: p, reporter: r, dir: dirOf(p), flags: Flags{Ldflags: p.Settings.Build.Ldflags}}
	if err := m.checkFolder(); err != nil {
		return err
	}
	lock, err := takeLock(p)
	if err != nil {
		return err
	}
	defer lock.Close()
	version, isTagged := m.findVersion(ctx)
	m.version = version
	if !m.has("go.sum") {
		report.Notef(r, "Pulumi's bridge is large: the first build takes minutes, and later ones take seconds")
	}
	s, err := m.prepare(ctx)
	if err != nil {
		return err
	}
	executable := m.file("bin/" + s.executable(plugin.Host))
	done := report.Building(r, "the Pulumi plugin")
	err = m.build(ctx, pluginDir, plugin.Host, executable)
	done()
	if err != nil {
		return err
	}
	if err := m.writeSDKs(ctx); err != nil {
		return err
	}
	r.Report(m.result(ctx, s, executable, isTagged))
	return nil
}

func takeLock(p *project.Project) (*flock.Flock, error) {
	dir, err := private.Dir(p.Root)
	if err != nil {
		return nil, err
	}
	lock := flock.New(project.Abs(dir, "pulumi-package.lock"))
	if locked, err := lock.TryLock(); !locked {
		return nil, errors.Join(&report.Problem{
			What: "another tfdev pulumi package is running for this provider",
			Fix:  "Let it finish.",
		}, err)
	}
	return lock, nil
}
