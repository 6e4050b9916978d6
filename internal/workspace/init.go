package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// initialized is what the last init saw.
type initialized struct {
	private.Format
	Inputs string `json:"inputs"`
	// Local is the local address then, which a rename leaves in the lock file.
	Local string `json:"local"`
}

// Init runs init, unless nothing that it acts on has changed since the last one.
//
// tfdev's own commands reach the build through dev_overrides. init installs it
// as well where it can, and the lock entry is then left with no checksum: so
// a plain `terraform plan` works here too, after any number of rebuilds.
func (s *Session) Init(ctx context.Context) (ran bool, err error) {
	if err := s.store.Files().UnpinLockEntries(s.tools.Project.Local().String()); err != nil {
		return false, err
	}
	if s.lastInit().Inputs == s.initInputs() {
		return false, nil
	}
	defer report.Running(s.tools.Reporter, "running init")()
	return true, s.install(func() error {
		outcome := s.runner.Init(ctx)
		if outcome.Err != nil {
			return s.Explainer().Explain(outcome)
		}
		return nil
	})
}

const initFile = "init.json"

// lastInit is zero if none is known, which only costs one more.
func (s *Session) lastInit() initialized {
	last, _ := private.Load[initialized](s.store.Path(initFile))
	return last
}

// install runs a command that installs providers, such as init, and records its success.
func (s *Session) install(run func() error) error {
	local := s.tools.Project.Local()
	if err := errors.Join(s.forgetInstalled(local.String()), s.forgetInstalled(s.lastInit().Local)); err != nil {
		return err
	}
	skipped := s.providerSources()
	if s.installable() {
		skipped = slices.DeleteFunc(skipped, func(a tfaddr.Provider) bool { return a == local })
	}
	if err := s.equip(s.runner); err != nil {
		return err
	}
	s.runner.Skip(skipped)
	if err := run(); err != nil {
		return err
	}
	if err := s.store.Files().UnpinLockEntries(local.String()); err != nil {
		return err
	}
	_ = s.rereadConfig() // For the modules that have just arrived. The next step reports any error.
	return private.Save(s.store.Path(initFile), initialized{private.Current, s.initInputs(), local.String()})
}

// forgetInstalled removes what an earlier init left of a provider: its lock entry, and its copy in the workspace.
func (s *Session) forgetInstalled(address string) error {
	if address == "" {
		return nil
	}
	a, err := tfaddr.ParseProviderSource(address)
	if err != nil {
		return err
	}
	cached := filepath.Join(s.config.DataDir(), "providers", a.Hostname.String(), a.Namespace, a.Type)
	return errors.Join(s.store.Files().RemoveLockEntries(address), os.RemoveAll(cached))
}

// installable reports whether a plain init would find the build on the plugin path, and accept its version.
func (s *Session) installable() bool {
	pkg := s.tools.Package()
	root, _ := plugin.Root()
	if _, err := os.Stat(pkg.Path(root)); err != nil {
		return false
	}
	config, err := engine.ReadCLIConfig(s.tools.Engine.Kind, s.config.Env)
	if err != nil || config.Hides(root, pkg.Address) {
		return false
	}
	return !slices.ContainsFunc(s.config.Requirements(), func(r tfconf.Requirement) bool {
		return r.Address == pkg.Address && !r.Admits(pkg.Version)
	})
}

// initInputs digests all that init acts on.
func (s *Session) initInputs() string {
	data := s.config.DataDir()
	lock, _ := os.ReadFile(s.store.Files().LockPath())
	inputs := append(s.config.InitInputs(), s.tools.Engine.String(), data, string(lock), s.config.Env["TF_CLI_ARGS_init"])
	if s.installable() {
		pkg := s.tools.Package()
		root, _ := plugin.Root()
		inputs = append(inputs, pkg.Path(root))
		// Where init could not link to the plugin path, it made a copy, which a rebuild outdates.
		installed, noInstalled := os.Stat(pkg.Path(root))
		cached, noCached := os.Stat(pkg.Path(filepath.Join(data, "providers")))
		if noInstalled == nil && noCached == nil && !os.SameFile(installed, cached) {
			inputs = append(inputs, installed.ModTime().String())
		}
	}
	// What init wrote must still be there.
	for _, pattern := range []string{"providers/*/*/*/*/*/" + plugin.Prefix + "*", "modules/*", "terraform.tfstate"} {
		present, _ := fs.Glob(os.DirFS(data), pattern)
		inputs = append(inputs, present...)
	}
	return private.Digest(inputs)
}
