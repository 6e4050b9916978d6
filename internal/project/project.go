// Package project works out which provider this is, from the settings and the provider's source.
package project

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/spf13/pflag"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A Project is one provider and the workspace it is tried in.
type Project struct {
	Source
	Name string
	// Public is the published address. It is zero when nothing names a namespace.
	Public tfaddr.Provider
	// Workspace is absolute, and may not exist.
	Workspace string
	// Here says that it is the workspace only for being the current folder.
	Here     bool
	Settings Settings
	// SettingsFiles are the files that were read, and the ones that would be if they existed.
	SettingsFiles []string
}

// Load finds the project that a command run in dir is about. flags may be nil.
func Load(dir string, flags *pflag.FlagSet) (*Project, error) {
	settings, files, err := providerSettings(dir, flags)
	if err != nil {
		return nil, err
	}
	// Its keys may come from several places, so only the whole can be judged.
	if err := settings.Service.validate(); err != nil {
		return nil, err
	}
	source, err := findSource(cmp.Or(settings.Provider, dir), settings)
	if err != nil {
		return nil, err
	}
	p := &Project{Source: source, Settings: settings}
	if err := p.identify(); err != nil {
		return nil, err
	}
	asked, err := readSettings(dir, flags, nil)
	if err != nil {
		return nil, err
	}
	here := ""
	// In the provider's root, a workspace setting says more than stray .tf files do.
	if tfconf.HasFiles(dir) && (dir != p.Root || settings.Workspace == "") {
		here = dir
	}
	p.Workspace = cmp.Or(asked.Workspace, here, settings.Workspace, filepath.Join(p.Root, "testenv"))
	p.Here = asked.Workspace == "" && here != ""
	p.SettingsFiles = append(files, filepath.Join(p.Root, FileName), filepath.Join(dir, FileName))
	p.SettingsFiles = append(p.SettingsFiles, filepath.Join(p.Workspace, FileName))
	return p, nil
}

// providerSettings reads the settings in dir and, if they name a provider elsewhere, those of that provider too.
func providerSettings(dir string, flags *pflag.FlagSet) (settings Settings, files []string, err error) {
	files = settingsFiles(dir)
	settings, err = readTrusted(dir, flags, files, dir)
	if err != nil || settings.Provider == "" {
		return settings, files, err
	}
	if !exists(settings.Provider) {
		return settings, nil, &report.Problem{
			What: "the provider's folder " + settings.Provider + " does not exist",
			Fix:  "Correct --provider, TFDEV_PROVIDER or provider: in " + FileName + ".",
		}
	}
	known := func(path string) bool { return slices.Contains(files, path) }
	files = append(slices.DeleteFunc(settingsFiles(settings.Provider), known), files...)
	settings, err = readTrusted(dir, flags, files, settings.Provider)
	return settings, files, err
}

// Local is the address that builds are installed under.
func (p *Project) Local() tfaddr.Provider { return LocalAddress(p.Name) }

// LocalAddress is the local address of the provider called name.
func LocalAddress(name string) tfaddr.Provider {
	return tfaddr.Provider{Hostname: "terraform.local", Namespace: "local", Type: name}
}

// Addresses lists every address that means this provider: the local one first.
func (p *Project) Addresses() []tfaddr.Provider {
	all := []tfaddr.Provider{p.Local()}
	add := func(a tfaddr.Provider) {
		if !a.IsZero() && !slices.Contains(all, a) {
			all = append(all, a)
		}
	}
	for _, public := range []tfaddr.Provider{p.Public, p.Served} {
		add(public)
		if !public.IsZero() && public.Hostname != p.Local().Hostname {
			// A short address takes the default host of whichever engine reads it.
			add(tfaddr.NewProvider(tfconf.TerraformHost, public.Namespace, public.Type))
			add(tfaddr.NewProvider(tfconf.TofuHost, public.Namespace, public.Type))
		}
	}
	return all
}

// String is the provider's short address, or its name.
func (p *Project) String() string {
	if p.Public.IsZero() {
		return p.Name
	}
	return fmt.Sprintf("%s/%s", p.Public.Namespace, p.Public.Type)
}

func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && filepath.Dir(at) != at; {
			at = filepath.Dir(at)
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
