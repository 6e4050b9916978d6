package project

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	"golang.org/x/mod/module"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// An Identity is what the commands that edit a provider need to know of it.
type Identity struct {
	// Name is the one that Load gives, or empty if nothing tells.
	Name string
	// Address is the address setting.
	Address string
}

// Identify names the provider in the Go module at root, as Load would. It never fails, since a module can be edited
// or copied with no main package, and with faulty settings. Load is what reports those.
func Identify(root string) Identity {
	root, _ = filepath.Abs(root)
	settings, err := LoadSettings(root, nil)
	if err != nil {
		settings = Settings{}
	}
	goMod, _ := readModule(root)
	p := &Project{Source: Source{Root: root, Module: goMod.path}, Settings: settings}
	if programs := goMod.programs(settings); len(programs) > 0 {
		p.Source = programs[0]
	}
	_ = p.identify() // It leaves the name empty.
	return Identity{Name: p.Name, Address: settings.Address}
}

// A clue is what one place says of the provider's identity. Any part may be empty.
type clue struct {
	host, namespace, name string
	mayBeStale            bool
}

func (c clue) doubted() clue {
	c.mayBeStale = true
	return c
}

// identify takes the name from the first clue that has one, and the namespace from the first that gives one for that
// name. It runs on every save, so a clue is looked for only if those before it were not enough.
func (p *Project) identify() error {
	addressSetting, err := p.Settings.address()
	if err != nil {
		return err
	}
	p.Name, err = p.Settings.name()
	if err != nil {
		return err
	}
	misnamed := sync.OnceValue(p.illegalName)
	for _, find := range []func() clue{
		func() clue { return addressClue(addressSetting) },
		func() clue { return addressClue(p.Served) },
		p.remoteClue,
		func() clue { return p.exampleClue().doubted() },
		p.typeNameClue,
		func() clue { return p.moduleClue().doubted() },
	} {
		c := find()
		name, err := tfaddr.ParseProviderPart(c.name)
		if err != nil {
			continue
		}
		// Examples and module paths are often left over from a template, and must not hide a name that is illegal.
		if p.Name == "" && c.mayBeStale && misnamed() != "" && !p.mayStandFor(name, misnamed()) {
			continue
		}
		p.Name = cmp.Or(p.Name, name)

		// The settings may give a name and an address that differ.
		isAboutThisProvider := name == p.Name || !addressSetting.IsZero()
		if c.namespace == "" || !isAboutThisProvider {
			continue
		}
		if public, err := parseAddress(path.Join(c.host, c.namespace, name)); err == nil {
			p.Public = public
			break
		}
	}
	if p.Name == "" && misnamed() != "" {
		return namingRule(misnamed())
	}
	if p.Name == "" {
		return &report.Problem{
			What: "cannot tell the name of the provider in " + p.Root,
			Fix:  "Set address: NAMESPACE/NAME (or just name: NAME) in " + FileName + ".",
		}
	}
	return nil
}

// illegalName returns the name that the provider gives itself, if the engines would refuse it.
func (p *Project) illegalName() string {
	name := p.servedName
	if name == "" {
		name = cmp.Or(source.Open(p.Root).TypeName(), p.remoteClue().name, p.moduleClue().name)
	}
	if _, err := tfaddr.ParseProviderPart(name); err == nil {
		return ""
	}
	return name
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// joined gives a name in lower case, with only its letters and digits.
func joined(name string) string { return notInName.ReplaceAllString(strings.ToLower(name), "") }

// mayStandFor reports whether a legal name is the illegal one in another spelling, as my-cloud is for my_cloud.
func (p *Project) mayStandFor(legal, illegal string) bool {
	if p.servedName != "" {
		return joined(legal) == joined(illegal)
	}
	// A repository or a TypeName may say more than the name, as cloud_v2 does.
	return strings.Contains(joined(illegal), joined(legal))
}

func namingRule(name string) error {
	return &report.Problem{
		What:   fmt.Sprintf("%q is not a legal provider name", name),
		Detail: "The engines take only letters, digits and single dashes in it.",
		Fix: fmt.Sprintf("Use a name such as %s in the served address, the names of the types, and the repository's. ",
			cmp.Or(joined(name), "mycloud")) + "Until then, set name: in " + FileName + ".",
	}
}

func (s Settings) address() (tfaddr.Provider, error) {
	if s.Address == "" {
		return tfaddr.Provider{}, nil
	}
	address, err := parseAddress(s.Address)
	if err != nil {
		return tfaddr.Provider{}, &report.Problem{
			What:   fmt.Sprintf("the address setting %q is not a provider address", s.Address),
			Detail: err.Error(),
			Fix:    "Write it as NAMESPACE/NAME or HOST/NAMESPACE/NAME.",
		}
	}
	return address, nil
}

func (s Settings) name() (string, error) {
	if s.Name == "" {
		return "", nil
	}
	name, err := tfaddr.ParseProviderPart(strings.TrimSpace(s.Name))
	if err != nil {
		return "", &report.Problem{
			What: fmt.Sprintf("the name setting %q is not a provider name", s.Name),
			Fix:  "Use letters, digits and single dashes.",
		}
	}
	return name, nil
}

func parseAddress(text string) (tfaddr.Provider, error) {
	address, err := tfaddr.ParseProviderSource(strings.TrimSpace(text))
	if err != nil {
		return tfaddr.Provider{}, err
	}
	return address, address.Validate()
}

func addressClue(a tfaddr.Provider) clue {
	isPublic := !a.IsZero() && a.Hostname != LocalAddress("").Hostname
	if !isPublic {
		return clue{name: a.Type}
	}
	return clue{host: a.Hostname.String(), namespace: a.Namespace, name: a.Type}
}

func (p *Project) remoteClue() clue {
	return repositoryClue(git.Repo(p.Root).Remote(context.Background()))
}

func (p *Project) moduleClue() clue {
	unversioned, _, _ := module.SplitPathVersion(p.Module)
	var illegal clue
	for _, text := range []string{unversioned, path.Base(p.Main), filepath.Base(p.Root)} {
		c := repositoryClue(text)
		if _, err := tfaddr.ParseProviderPart(c.name); err == nil {
			return c
		}
		illegal = cmp.Or(illegal, c)
	}
	return illegal
}

// The groups are the owner, if a host comes before it, and the provider's name.
var repositoryPattern = regexp.MustCompile(
	`(?i)(?:^|[.:]\w+(?:/.*)?[:/]([\w-]+)/|/)terraform-provider-([\w-]+)(?:\.git)?/?$`,
)

// repositoryClue reads a remote's URL or a module path.
func repositoryClue(url string) clue {
	match := repositoryPattern.FindStringSubmatch(url)
	if match == nil {
		return clue{}
	}
	owner, name := match[1], match[2]
	if filepath.IsAbs(url) || strings.HasPrefix(url, "file:") {
		return clue{name: name} // A folder's parent is no namespace.
	}
	return clue{namespace: owner, name: name}
}

// exampleClue reads required_providers in the examples. They need other
// providers too, so an entry counts only if something else points to it.
func (p *Project) exampleClue() clue {
	expectedName := cmp.Or(p.Name, p.moduleClue().name)
	for _, dir := range p.Examples() {
		example, _ := tfconf.Load(dir, tfconf.Options{}) // A fragment still says what it requires.
		requirements := slices.DeleteFunc(slices.Clone(example.Requirements()), func(r tfconf.Requirement) bool {
			return r.Module != example.Root()
		})
		// examples/provider is the one that the registry shows for the provider itself.
		isTheOnlyCandidate := p.Name == "" && filepath.Base(dir) == "provider" && len(requirements) == 1
		for _, required := range requirements {
			if !required.Implied && (required.Address.Type == expectedName || isTheOnlyCandidate) {
				return addressClue(required.Address)
			}
		}
	}
	return clue{}
}

// Examples lists the folders under examples/ that hold configuration.
func (p *Project) Examples() []string {
	var dirs []string
	for _, name := range []string{"examples", "example"} {
		for _, dir := range source.Dirs(filepath.Join(p.Root, name)) {
			if tfconf.HasFiles(dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

func (p *Project) typeNameClue() clue {
	if p.Name != "" {
		return clue{} // It has no namespace to add, and is the slowest to find.
	}
	return clue{name: source.Open(p.Root).TypeName()}
}
