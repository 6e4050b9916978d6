package cycle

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

// Install puts a build on the plugin path, under the local address.
func (c *Cycle) Install(b build.Build) (Installed, error) {
	p := c.Project()
	pkg := plugin.Package{Address: p.Local(), Version: p.Settings.Version, Platform: c.Workspace.Engine.Platform}
	root, err := plugin.Root()
	result := Installed{pkg.Address.String(), pkg.Version, pkg.Platform, pkg.Path(root)}
	if err != nil || c.Prebuilt != nil {
		return result, err
	}
	if info, err := os.Stat(result.Path); err == nil && c.installed == b.ID && info.ModTime().Equal(c.installedAt) {
		return result, nil
	}
	if err := pkg.Install(root, b.Path); err != nil {
		return result, &report.Problem{What: "cannot install the build in " + pkg.Dir(root), Detail: err.Error(), Fix: "Make that folder writable, and stop any engine that is running the provider."}
	}
	c.installed, c.installedAt = b.ID, time.Time{}
	if info, err := os.Stat(result.Path); err == nil {
		c.installedAt = info.ModTime()
	}
	note := filepath.Join(p.Root, private.Name, "installed.json")
	last, _ := private.Load[lastInstall](note)
	now := lastInstall{private.Current, p.Name, filepath.Join(p.Root, p.Main)}
	if last == now {
		return result, nil
	}
	if _, moved := os.Stat(last.Main); last.Name != "" && last.Name != p.Name && (last.Main == now.Main || moved != nil) {
		_, err = Uninstall(last.Name)
	}
	return result, errors.Join(err, private.Save(note, now))
}

// Unpin lets the project's workspace take a build that was installed without a cycle.
func (c *Cycle) Unpin() error {
	return (&testenv.Workspace{Dir: c.Project().Workspace}).UnpinLockEntries(c.Project().Local().String())
}

// Hidden returns a warning if the user's CLI configuration keeps a plain engine from the installed build.
func (c *Cycle) Hidden() (*report.Problem, error) {
	local := c.Project().Local()
	root, err := plugin.Root()
	if err != nil {
		return nil, err
	}
	config, err := engine.ReadCLIConfig(c.Workspace.Engine.Kind, c.Workspace.Env)
	if err != nil {
		return nil, err
	}
	warning := &report.Problem{Warning: true, Place: report.Place{File: config.InstallationFile}}
	switch {
	case config.Override(local) != "":
		warning.What = fmt.Sprintf("dev_overrides sends %s to %s, so a plain engine will not run the installed build", local, config.Override(local))
		warning.Fix = "Remove that line. tfdev's own commands use the build either way."
	case config.Hides(root, local):
		warning.What = "a provider_installation block hides the plugin path, so a plain init will not find the installed build"
		warning.Fix = fmt.Sprintf("Use `tfdev up` and `tfdev tf`, which work either way; or add this to the block, and exclude the same pattern from its other methods:\nfilesystem_mirror {\n  path    = %q\n  include = [\"terraform.local/*/*\"]\n}", root)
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
