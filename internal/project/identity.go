package project

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-config-inspect/tfconfig"
	tfaddr "github.com/hashicorp/terraform-registry-address"
	"golang.org/x/mod/module"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A clue is what one source says of the provider's identity. Any part may be empty.
type clue struct{ host, namespace, name string }

func clueOf(a tfaddr.Provider) clue {
	if a.IsZero() || a.Hostname == LocalAddress("").Hostname {
		return clue{name: a.Type}
	}
	return clue{a.Hostname.String(), a.Namespace, a.Type}
}

// identify takes the name from the first source that has one, and the
// namespace from the first that gives one for that name.
func (p *Project) identify() error {
	var set tfaddr.Provider
	if p.Settings.Address != "" {
		var err error
		if set, err = parseAddress(p.Settings.Address); err != nil {
			return &report.Problem{What: fmt.Sprintf("the address setting %q is not a provider address", p.Settings.Address), Detail: err.Error(), Fix: "Write it as NAMESPACE/NAME or HOST/NAMESPACE/NAME."}
		}
	}
	if p.Settings.Name != "" {
		var err error
		if p.Name, err = tfaddr.ParseProviderPart(strings.TrimSpace(p.Settings.Name)); err != nil {
			return &report.Problem{What: fmt.Sprintf("the name setting %q is not a provider name", p.Settings.Name), Fix: "Use letters, digits and single dashes."}
		}
	}
	for _, source := range []func() clue{
		func() clue { return clueOf(set) },
		func() clue { return clueOf(p.Served) },
		func() clue { return repositoryClue(git.Repo(p.Root).Remote(context.Background())) },
		p.exampleClue,
		p.typeNameClue,
		p.moduleClue,
	} {
		c := source()
		name, err := tfaddr.ParseProviderPart(c.name)
		if err != nil {
			continue
		}
		p.Name = cmp.Or(p.Name, name)
		if c.namespace != "" && (name == p.Name || !set.IsZero()) {
			if p.Public, err = parseAddress(path.Join(c.host, c.namespace, name)); err == nil {
				break
			}
		}
	}
	if p.Name == "" {
		return &report.Problem{What: "cannot tell the name of the provider in " + p.Root, Fix: "Set address: NAMESPACE/NAME (or just name: NAME) in " + FileName + "."}
	}
	return nil
}

func parseAddress(text string) (tfaddr.Provider, error) {
	address, err := tfaddr.ParseProviderSource(strings.TrimSpace(text))
	if err == nil {
		err = address.Validate()
	}
	if err != nil {
		return tfaddr.Provider{}, err
	}
	return address, nil
}

var repository = regexp.MustCompile(`(?i)(?:^|[.:]\w+(?:/.*)?[:/]([\w-]+)/|/)terraform-provider-([a-z0-9-]+)(?:\.git)?/?$`)

// repositoryClue reads a remote's URL or a module path.
func repositoryClue(url string) clue {
	match := repository.FindStringSubmatch(url)
	if match == nil {
		return clue{}
	}
	if filepath.IsAbs(url) || strings.HasPrefix(url, "file:") {
		return clue{name: match[2]} // A folder's parent is no namespace.
	}
	return clue{namespace: match[1], name: match[2]}
}

func (p *Project) moduleClue() clue {
	prefix, _, _ := module.SplitPathVersion(p.Module)
	return cmp.Or(repositoryClue(prefix), repositoryClue(path.Base(p.Main)), repositoryClue(filepath.Base(p.Root)))
}

// exampleClue reads required_providers in the examples. They need other
// providers too, so an entry counts only if something else points to it.
func (p *Project) exampleClue() clue {
	for _, dir := range p.Examples() {
		example, _ := tfconfig.LoadModule(dir)
		for _, required := range example.RequiredProviders {
			address, err := parseAddress(required.Source)
			if err != nil {
				continue
			}
			alone := filepath.Base(dir) == "provider" && len(example.RequiredProviders) == 1
			if known := cmp.Or(p.Name, p.moduleClue().name); address.Type == known || alone && p.Name == "" {
				return clueOf(address)
			}
		}
	}
	return clue{}
}

// Examples lists the folders under examples/ that hold configuration.
func (p *Project) Examples() (dirs []string) {
	for _, name := range []string{"examples", "example"} {
		for _, dir := range PackageDirs(filepath.Join(p.Root, name)) {
			if tfconf.HasFiles(dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

func (p *Project) typeNameClue() clue {
	if p.Name != "" {
		return clue{}
	}
	for _, dir := range PackageDirs(p.Root) {
		files := GoFiles(dir)
		for _, file := range files {
			if src, _ := os.ReadFile(file); !bytes.Contains(src, []byte("provider.MetadataRe")) {
				continue
			}
			var pkg goPackage
			for _, sibling := range files {
				pkg = append(pkg, parseGo(sibling))
			}
			if name := pkg.typeName(); name != "" {
				return clue{name: name}
			}
		}
	}
	return clue{}
}
