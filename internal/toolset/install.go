package toolset

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/testenv"
)

// Installed is a build on the plugin path.
type Installed struct {
	Address  string          `json:"address"`
	Version  string          `json:"version"`
	Platform plugin.Platform `json:"platform"`
	Path     string          `json:"path"`
}

func (Installed) Type() string { return "installed" }

func (i Installed) Lines() []report.Line {
	return []report.Line{report.Good.Linef("installed %s %s: %s", i.Address, i.Version, i.Path)}
}

// lastInstall lets an install remove the one made under an earlier name.
type lastInstall struct {
	private.Format
	Name string `json:"name"`
	// Main tells a rename from another provider in the same module, or in a copy of it.
	Main string `json:"main"`
}

// An installation is the last one that this process made.
type installation struct {
	build, source string
	at            time.Time
}

// HasInstalled reports whether the plugin path still has this process's build of a source.
func (t *Tools) HasInstalled(source string) bool {
	root, err := plugin.Root()
	return err == nil && t.installed.source == source && t.installed.at.Equal(modified(t.Package().Path(root)))
}

// InstalledAt returns when this process last put a build on the plugin path. It is zero if it has not.
func (t *Tools) InstalledAt() time.Time { return t.installed.at }

// Package says what a build is installed as.
func (t *Tools) Package() plugin.Package {
	return plugin.Package{Address: t.Project.Local(), Version: t.Project.Settings.Version, Platform: t.Engine.Platform}
}

// Install puts a whole build on the plugin path, under the local address.
func (t *Tools) Install(b build.Build) (Installed, error) {
	pkg := t.Package()
	root, err := plugin.Root()
	result := Installed{pkg.Address.String(), pkg.Version, pkg.Platform, pkg.Path(root)}
	if err != nil {
		return result, err
	}
	if at := modified(result.Path); !at.IsZero() && t.installed.build == b.ID && t.installed.at.Equal(at) {
		t.installed.source = b.Source
		return result, nil
	}
	if err := pkg.Install(root, b.Path); err != nil {
		return result, &report.Problem{
			What:   "cannot install the build in " + pkg.Dir(root),
			Detail: err.Error(),
			Fix:    "Make that folder writable, and stop any engine that is running the provider.",
		}
	}
	t.installed = installation{b.ID, b.Source, modified(result.Path)}
	return result, uninstallEarlierName(t.Project)
}

// modified is zero for a file that is not there.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// uninstallEarlierName removes what was installed before the provider was renamed, and notes its present name.
func uninstallEarlierName(p *project.Project) (err error) {
	note := filepath.Join(p.Root, private.Name, "installed.json")
	last, _ := private.Load[lastInstall](note)
	now := lastInstall{private.Current, p.Name, filepath.Join(p.Root, p.Main)}
	if last == now {
		return nil
	}
	sameProvider := last.Main == now.Main || modified(last.Main).IsZero()
	if last.Name != "" && last.Name != p.Name && sameProvider {
		_, err = Uninstall(last.Name)
	}
	return errors.Join(err, private.Save(note, now))
}

// Unpin lets the project's workspace take a build that was installed without a cycle.
func (t *Tools) Unpin() error {
	return (&testenv.Workspace{Dir: t.Project.Workspace}).UnpinLockEntries(t.Project.Local().String())
}

const unhideFix = "Use `tfdev up` and `tfdev tf`, which work either way; " +
	`or add this to the block, and exclude the same pattern from its other methods:
filesystem_mirror {
  path    = %q
  include = ["terraform.local/*/*"]
}`

// Hidden returns a warning if the user's CLI configuration keeps a plain engine from the installed build.
func (t *Tools) Hidden() (*report.Problem, error) {
	local := t.Project.Local()
	root, err := plugin.Root()
	if err != nil {
		return nil, err
	}
	config, err := engine.ReadCLIConfig(t.Engine.Kind, t.Env)
	if err != nil {
		return nil, err
	}
	warning := &report.Problem{Warning: true, Place: report.Place{File: config.InstallationFile}}
	switch {
	case config.Override(local) != "":
		warning.What = fmt.Sprintf("dev_overrides sends %s to %s, so a plain engine will not run the installed build",
			local, config.Override(local))
		warning.Fix = "Remove that line. tfdev's own commands use the build either way."
	case config.Hides(root, local):
		warning.What = "a provider_installation block hides the plugin path, " +
			"so a plain init will not find the installed build"
		warning.Fix = fmt.Sprintf(unhideFix, root)
	default:
		return nil, nil
	}
	return warning, nil
}

// Uninstalled says what was taken off the plugin path.
type Uninstalled struct {
	Address string `json:"address"`
	// Path is empty if nothing was installed.
	Path string `json:"path,omitempty"`
}

func (Uninstalled) Type() string { return "uninstalled" }

func (u Uninstalled) Lines() []report.Line {
	if u.Path == "" {
		return []report.Line{report.Good.Linef("%s was not installed", u.Address)}
	}
	return []report.Line{report.Good.Linef("uninstalled %s: removed %s", u.Address, u.Path)}
}

// Uninstall removes every version under a provider's local address. Workspaces keep their own copy to destroy with.
func Uninstall(name string) (Uninstalled, error) {
	address := project.LocalAddress(name)
	result := Uninstalled{Address: address.String()}
	root, err := plugin.Root()
	dir := filepath.Join(root, address.String())
	if _, missing := os.Stat(dir); err != nil || missing != nil {
		return result, err
	}
	result.Path = dir
	return result, plugin.RemoveDir(root, dir)
}
