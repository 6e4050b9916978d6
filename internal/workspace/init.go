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
	if err := s.Files.UnpinLockEntries(s.Project.Local().String()); err != nil {
		return false, err
	}
	if last, _ := private.Load[initialized](s.store.top("init.json")); last.Inputs == s.initInputs() {
		return false, nil
	}
	defer report.Busy(s.Reporter, "running init")()
	return true, s.install(func() error {
		outcome := s.runner.Init(ctx)
		if outcome.Err != nil {
			return s.Explainer().Explain(outcome)
		}
		return nil
	})
}

// install runs a command that installs providers, such as init, and records its success.
func (s *Session) install(run func() error) error {
	local := s.Project.Local()
	last, _ := private.Load[initialized](s.store.top("init.json"))
	for _, text := range []string{local.String(), last.Local} {
		if a, err := tfaddr.ParseProviderSource(text); err == nil {
			cached := filepath.Join(s.Config.DataDir(), "providers", a.Hostname.String(), a.Namespace, a.Type)
			if err := errors.Join(s.Files.RemoveLockEntries(text), os.RemoveAll(cached)); err != nil {
				return err
			}
		}
	}
	skipped := s.addresses()
	if s.installable() {
		skipped = slices.DeleteFunc(skipped, func(a tfaddr.Provider) bool { return a == local })
	}
	s.runner.Skip(skipped)
	if err := run(); err != nil {
		return err
	}
	if err := s.Files.UnpinLockEntries(local.String()); err != nil {
		return err
	}
	_ = s.reload() // For the modules that have just arrived. The next step reports any error.
	return private.Save(s.store.top("init.json"), initialized{private.Current, s.initInputs(), local.String()})
}

func (s *Session) installed() (plugin.Package, string) {
	root, _ := plugin.Root()
	return plugin.Package{Address: s.Project.Local(), Version: s.Project.Settings.Version, Platform: s.Engine.Platform}, root
}

// installable reports whether a plain init would find the build on the plugin path, and accept its version.
func (s *Session) installable() bool {
	pkg, root := s.installed()
	config, err := engine.ReadCLIConfig(s.Engine.Kind, s.Env)
	if _, missing := os.Stat(pkg.Path(root)); missing != nil || err != nil || config.Hides(root, pkg.Address) {
		return false
	}
	return !slices.ContainsFunc(s.Config.Requirements(), func(r tfconf.Requirement) bool {
		return r.Address == pkg.Address && !r.Admits(pkg.Version)
	})
}

func (s *Session) initInputs() string {
	pkg, root := s.installed()
	data := s.Config.DataDir()
	lock, _ := os.ReadFile(s.Files.LockPath())
	inputs := append(s.Config.InitInputs(), s.Engine.String(), data, string(lock), s.Env["TF_CLI_ARGS_init"])
	if s.installable() {
		inputs = append(inputs, pkg.Path(root))
		// Where init could not link to the plugin path, it made a copy, which a rebuild outdates.
		if info, err := os.Stat(pkg.Path(root)); err == nil {
			if cached, err := os.Stat(pkg.Path(filepath.Join(data, "providers"))); err == nil && !os.SameFile(info, cached) {
				inputs = append(inputs, info.ModTime().String())
			}
		}
	}
	// What init wrote must still be there.
	for _, pattern := range []string{"providers/*/*/*/*/*/" + plugin.Prefix + "*", "modules/*", "terraform.tfstate"} {
		present, _ := fs.Glob(os.DirFS(data), pattern)
		inputs = append(inputs, present...)
	}
	return private.Digest(inputs)
}

func texts(addresses []tfaddr.Provider) (all []string) {
	for _, a := range addresses {
		all = append(all, a.String())
	}
	return all
}
