package example

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// Needs is what an example rests on, beyond this provider and its own files.
type Needs struct {
	// OtherProviders are their local names.
	OtherProviders []string
	// MissingFiles are those that it reads by a constant path, and that do not come with it.
	MissingFiles []string
	// Modules are the sources of the modules that it calls.
	Modules []string
	// Undeclared is what it refers to and leaves to the reader, such as var.region or acme_network.main.
	Undeclared []string
	// Variables are those that it declares with no default.
	Variables []string
	// Backend is also set by a cloud block, and by reading a remote state.
	Backend, Import, Provisioner bool

	engineVersions tfconf.EngineVersions
}

// WhyNotValidate says why the example cannot be validated with this engine, or nothing.
// The text follows the example's name: "needs another provider: random".
func (e Example) WhyNotValidate(with *engine.Engine) string {
	switch {
	case len(e.OtherProviders) > 0:
		return "needs another provider: " + strings.Join(e.OtherProviders, ", ")
	case len(e.MissingFiles) > 0:
		return "reads a file that does not come with it: " + strings.Join(e.MissingFiles, ", ")
	case slices.ContainsFunc(e.Files, isJSON):
		return "is written in JSON"
	case !e.engineVersions.Admit(with.Version.Core()):
		return "needs an engine of version " + e.engineVersions.String()
	}
	for _, use := range e.Uses {
		if !Supports(with, use.Kind) {
			return "uses " + use.Name + ", which " + with.String() + " cannot"
		}
	}
	return ""
}

// WhyNotApply says why the example cannot safely be applied on its own, or nothing. Its Variables still need values.
func (e Example) WhyNotApply(with *engine.Engine) string {
	switch why := e.WhyNotValidate(with); {
	case why != "":
		return why
	case e.Backend:
		return "has a backend"
	case e.Import:
		return "has an import block"
	case e.Provisioner:
		return "has a provisioner"
	case len(e.Modules) > 0:
		return "calls a module: " + strings.Join(e.Modules, ", ")
	case len(e.Undeclared) > 0:
		return "refers to what it does not declare: " + strings.Join(e.Undeclared, ", ")
	}
	return ""
}

// since gives the first version of each engine that has a kind, for the kinds that not all have.
var since = map[Kind]map[engine.Kind]string{
	Function:  {engine.Terraform: "1.8.0", engine.Tofu: "1.7.0"},
	Ephemeral: {engine.Terraform: "1.10.0", engine.Tofu: "1.11.0"},
	Action:    {engine.Terraform: "1.14.0"},
}

// Supports reports whether an engine has a kind of block, or a provider's functions.
func Supports(e *engine.Engine, kind Kind) bool {
	versions, isNew := since[kind]
	return !isNew || versions[e.Kind] != "" && e.AtLeast(versions[e.Kind])
}

// providers tells the local names of one folder apart.
type providers struct {
	project  *project.Project
	folder   string
	declared []tfconf.Requirement
	tofu     bool
}

func providersOf(p *project.Project, config *tfconf.Config) providers {
	declared := slices.DeleteFunc(config.Requirements(), func(r tfconf.Requirement) bool {
		return r.Module != config.Root() || r.Implied
	})
	return providers{project: p, folder: config.Dir, declared: declared, tofu: config.Tofu}
}

func (p providers) isOurs(name string) bool {
	for _, r := range p.declared {
		if r.Name == name {
			return r.Address.Type == p.project.Name || slices.Contains(p.project.Addresses(), r.Address)
		}
	}
	// The types need not start with the provider's name, but their examples' folders are named after them.
	parent := filepath.Base(filepath.Dir(p.folder))
	isTypeFolder := slices.Contains([]string{"resources", "data-sources", "ephemeral-resources", "actions"}, parent)
	return name == p.project.Name || isTypeFolder && strings.HasPrefix(filepath.Base(p.folder), name+"_")
}

// inspect fills in what the example uses and needs.
func (e *Example) inspect(all providers) {
	for _, r := range all.declared {
		if slices.Contains(e.Files, r.Place.File) {
			e.noteProvider(all, r.Name)
		}
	}
	declared := e.declared()
	for _, f := range e.files {
		for _, b := range f.body.Blocks {
			e.inspectBlock(all, b)
		}
		for _, r := range references(f.body) {
			if !declared[r.name] {
				add(&e.Undeclared, r.name)
			}
		}
		for _, call := range calls(f.body) {
			e.inspectCall(all, call)
		}
	}
}

func (e *Example) declared() map[string]bool {
	names := map[string]bool{}
	for _, f := range e.files {
		for _, name := range declarations(f) {
			names[name] = true
		}
	}
	return names
}

// noteProvider records a local name, and reports whether it is this provider's.
func (e *Example) noteProvider(all providers, name string) bool {
	const builtIn = "terraform"
	ours := all.isOurs(name)
	if ours {
		add(&e.names, name)
	} else if name != builtIn {
		add(&e.OtherProviders, name)
	}
	return ours
}

func (e *Example) inspectBlock(all providers, b *hclsyntax.Block) {
	e.Provisioner = e.Provisioner || hasNested(b, "provisioner")
	switch {
	case b.Type == "terraform":
		e.Backend = e.Backend || hasNested(b, "backend") || hasNested(b, "cloud") || hasNested(b, "state_store")
		constraints, _ := version.NewConstraint(literal(b, "required_version"))
		e.engineVersions.Require(constraints, b.Range().Filename, all.tofu)
	case b.Type == "import":
		e.Import = true
	case b.Type == "module":
		add(&e.Modules, literal(b, "source"))
	case b.Type == "check":
		for _, nested := range b.Body.Blocks {
			e.inspectBlock(all, nested)
		}
	case b.Type == "variable" && len(b.Labels) == 1 && b.Body.Attributes["default"] == nil:
		add(&e.Variables, b.Labels[0])
	case b.Type == "provider" && len(b.Labels) == 1:
		e.noteProvider(all, b.Labels[0])
	case hasType(b):
		e.Backend = e.Backend || b.Labels[0] == "terraform_remote_state"
		if e.noteProvider(all, providerName(b)) {
			add(&e.Uses, Use{Kind(b.Type), b.Labels[0]})
		}
	}
}

func (e *Example) inspectCall(all providers, call *hclsyntax.FunctionCallExpr) {
	if parts := strings.Split(call.Name, "::"); len(parts) >= 3 && parts[0] == "provider" {
		if e.noteProvider(all, parts[1]) {
			add(&e.Uses, Use{Function, parts[len(parts)-1]})
		}
	}
	if !readsFile(call) {
		return
	}
	here := cty.StringVal(".")
	paths := cty.ObjectVal(map[string]cty.Value{"module": here, "root": here, "cwd": here})
	value, _ := call.Args[0].Value(&hcl.EvalContext{Variables: map[string]cty.Value{"path": paths}})
	if value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return
	}
	// A path such as ~/.ssh/id_rsa.pub or /etc/hosts is the reader's, even if this machine has one.
	path := value.AsString()
	if _, err := os.Stat(filepath.Join(e.Dir, path)); err != nil {
		add(&e.MissingFiles, strings.TrimPrefix(path, "./"))
	}
}

// hasType reports whether a block's first label is one of a provider's types.
func hasType(b *hclsyntax.Block) bool {
	return len(b.Labels) == 2 && slices.Contains([]Kind{Resource, DataSource, Ephemeral, Action}, Kind(b.Type))
}

// providerName is for a block that has a type. They all choose their provider as a resource does.
func providerName(b *hclsyntax.Block) string {
	resource := asBlock(b)
	resource.Type = string(Resource)
	return resource.ProviderName()
}

func hasNested(b *hclsyntax.Block, blockType string) bool {
	return slices.ContainsFunc(b.Body.Blocks, func(nested *hclsyntax.Block) bool { return nested.Type == blockType })
}

func add[T comparable](list *[]T, item T) {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}
