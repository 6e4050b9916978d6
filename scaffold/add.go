package scaffold

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// AddOptions describes a thing to add to a terraform-plugin-framework provider.
type AddOptions struct {
	Kind Kind
	// Name may have the provider's prefix.
	Name string
	// Attributes each have the form NAME:TYPE[:required|optional|computed][:sensitive].
	// For a function they are its parameters.
	Attributes []string
}

// Add plans the code, test and example of a new resource or other kind, and
// registers it in the provider in root.
func Add(root string, opts AddOptions) (*Plan, error) {
	a, err := opts.parse()
	if err != nil {
		return nil, err
	}
	p, err := readProvider(root)
	if err != nil {
		return nil, err
	}
	impl, err := p.frameworkProvider(a.kindInfo)
	if err != nil {
		return nil, err
	}
	plan := &Plan{root: root}
	for _, step := range []func(*Plan, *addition, component) error{p.place, p.fit, p.writeCode, p.register, p.writeExamples, p.tryInTestenv} {
		if err := step(plan, a, impl); err != nil {
			return nil, err
		}
	}
	if exists(filepath.Join(root, "vendor", "modules.txt")) {
		plan.warn("Run `go mod vendor`: the new code may import packages that vendor/ lacks.")
	}
	return plan, plan.check()
}

func (o AddOptions) parse() (*addition, error) {
	i := slices.IndexFunc(kinds, func(k kindInfo) bool { return k.Kind == o.Kind })
	if i < 0 {
		return nil, refuse("use resource, data-source, function, ephemeral-resource, list-resource or action", "%q is not a kind", o.Kind)
	}
	if len(o.Attributes) == 0 {
		o.Attributes = strings.Fields(kinds[i].fallback)
	}
	attributes, err := parseAttributes(o.Kind, o.Attributes)
	return &addition{kindInfo: kinds[i], Name: o.Name, Attributes: attributes}, err
}

// frameworkProvider finds the one place where a kind can be registered.
func (p *provider) frameworkProvider(kind kindInfo) (component, error) {
	impls := p.impls
	if len(impls) > 1 {
		impls = slices.DeleteFunc(slices.Clone(impls), func(c component) bool { return c.name != p.name })
	}
	switch version := p.requires(frameworkModule); {
	case len(p.impls) == 0:
		return component{}, refuse("add writes terraform-plugin-framework code; an SDKv2 provider can serve it beside its own with terraform-plugin-mux",
			"cannot register the %s: no type here implements the framework's Provider", kind.Kind.label())
	case len(impls) != 1:
		return component{}, refuse("write and register it by hand", "cannot register the %s: %d types implement the framework's Provider, such as %s and %s",
			kind.Kind.label(), len(p.impls), p.impls[0].goType, p.impls[1].goType)
	case version != "" && semver.Compare(version, kind.framework) < 0:
		return component{}, refuse("run `go get "+frameworkModule+"@latest` first",
			"the %s needs terraform-plugin-framework %s, and go.mod has %s", kind.Kind.label(), kind.framework, version)
	}
	return impls[0], nil
}

// place settles the addition's name and file.
func (p *provider) place(_ *Plan, a *addition, impl component) error {
	short := p.short
	if a.Kind == Function {
		short = strings.Clone // A function's name has no prefix to drop.
	}
	a.Provider, a.Name = p.name, short(a.Name)
	if err := checkName(a.Kind.label(), a.Name); err != nil {
		return err
	}
	for _, c := range p.components {
		if c.kind == a.Kind && short(c.name) == a.Name {
			return refuse("choose another name", "the provider already has the %s %s", a.Kind.label(), c.name)
		}
	}
	a.Description = a.describe()
	a.GoPackage = impl.file.syntax.Name.Name
	a.File = path.Join(impl.file.dir, a.Name+"_"+strings.ReplaceAll(string(a.Kind), "-", "_")+".go")
	return nil
}

// fit adapts the addition to what the provider already has.
func (p *provider) fit(plan *Plan, a *addition, impl component) error {
	dir := impl.file.dir
	a.Identity = semver.Compare(p.requires(frameworkModule), "v1.15.0") >= 0
	if p.hasFileClient(dir) {
		a.Client = p.declaring(dir, "clientFrom").imports["client"]
	}
	_, fromObject := p.method(dir, a.Stem()+"ResourceModel", "fromObject")
	isStored := a.Client != "" && fromObject != nil && p.declaring(dir, a.Stem()+"Kind") != nil && p.declaring(dir, a.Stem()+"Object") != nil

	id := slices.IndexFunc(a.Attributes, func(x attribute) bool { return x.Field() == "ID" })
	switch a.Kind {
	case Resource:
		a.Backed = a.Client != ""
		if id >= 0 {
			if x := a.Attributes[id]; x.Name != "id" || x.Mode != computed || x.Framework() != "String" || x.Sensitive {
				return refuse("leave it out, or choose another name", "every resource gets a computed string called id, which %s would clash with", x.Name)
			}
			a.Attributes = slices.Delete(a.Attributes, id, id+1)
		}
	case DataSource:
		if isStored && id < 0 {
			lookup := attribute{Name: "id", Element: stringType, Mode: required, Description: "Identifier of the object to look up."}
			a.Attributes, id = slices.Insert(a.Attributes, 0, lookup), 0
		}
		a.Backed = isStored && a.Attributes[id].Mode != computed && a.Attributes[id].Framework() == "String"
	case ListResource:
		listed := slices.IndexFunc(p.components, func(c component) bool { return c.kind == Resource && c.name == a.TypeName() && c.goType != "" })
		if listed < 0 {
			return refuse("add the resource "+a.Name+" first", "a list resource lists the framework resource of the same name, and there is no %s", a.TypeName())
		}
		resource := p.components[listed]
		if _, identity := p.method(resource.file.dir, resource.goType, "IdentitySchema"); identity == nil {
			plan.warn("Give %s in %s an IdentitySchema method: the engine lists only resources that have an identity.", resource.goType, resource.file.path)
		} else if isStored {
			a.Backed, a.listsCollections = true, fromObject.Type.Params.NumFields() > 1
		}
	}
	return nil
}

// hasFileClient reports whether the package in dir still talks to the client that New wrote.
func (p *provider) hasFileClient(dir string) bool {
	g := p.declaring(dir, "clientFrom")
	if g == nil {
		return false
	}
	clientDir, ok := p.folderOf(g.imports["client"])
	for name, params := range map[string]int{"Create": 3, "Read": 4, "Update": 4, "Delete": 3, "List": 2} {
		_, fn := p.method(clientDir, "Client", name)
		ok = ok && fn != nil && fn.Type.Params.NumFields() == params
	}
	return ok && p.declaring(clientDir, "ErrNotFound") != nil
}

func (p *provider) writeCode(plan *Plan, a *addition, impl component) error {
	testTemplate, err := p.planTest(a, impl.file.dir)
	if err != nil {
		return err
	}
	for _, out := range []struct{ template, path string }{
		{string(a.Kind) + ".go", a.File},
		{testTemplate, strings.TrimSuffix(a.File, ".go") + "_test.go"},
	} {
		content, err := render("templates/add/"+out.template+".tmpl", a)
		if err != nil {
			return err
		}
		g, err := parseGo(&file{path: out.path, text: string(content)})
		if err != nil {
			return err
		}
		if err := p.checkNamesAreFree(g); err != nil {
			return err
		}
		plan.create(out.path, content)
	}
	if !a.Backed {
		plan.warn("What is left to write is marked TODO in %s.", a.File)
	}
	return nil
}

func (p *provider) checkNamesAreFree(g *goFile) error {
	for name := range g.declared() {
		if other := p.declaring(g.dir, name); other != nil {
			return refuse("choose another name", "%s already declares %s", other.path, name)
		}
	}
	for name := range g.imports {
		if other := p.declaring(g.dir, name); other != nil && other.syntax.Name.Name == g.syntax.Name.Name {
			return refuse("rename that declaration", "%s declares %s, which the new code has to import", other.path, name)
		}
	}
	return nil
}

func (p *provider) writeExamples(plan *Plan, a *addition, _ component) error {
	dir := "examples/" + string(a.Kind) + "s/" + a.TypeName()
	if a.Kind == Function {
		dir = "examples/functions/" + a.Name
	}
	config, err := a.config("example")
	// An author may write the example first, as the design.
	if p.file(dir+"/"+a.example) == nil {
		plan.create(dir+"/"+a.example, []byte(config))
	}
	if a.Kind == Resource && p.file(dir+"/import.sh") == nil {
		plan.create(dir+"/import.sh", []byte("terraform import "+a.TypeName()+".example ID\n"))
	}
	return err
}

// tryInTestenv adds a resource that already works to the workspace.
func (p *provider) tryInTestenv(plan *Plan, a *addition, _ component) error {
	main := p.file("testenv/main.tf")
	if a.Kind != Resource || !a.Backed || main == nil {
		return nil
	}
	s := newScope()
	for _, f := range p.files {
		if path.Dir(f.path) == "testenv" && isHCL(f.path) {
			s.read(parseHCL(f.text))
		}
	}
	if slices.ContainsFunc(s.blocks, func(b typedBlock) bool { return b.mode == "resource" && b.typeName == a.TypeName() }) {
		return nil
	}
	if s.sources[p.name] == "" {
		plan.warn("%s is not in testenv/, which does not require a provider called %s.", a.TypeName(), p.name)
		return nil
	}
	config, err := a.config("first")
	if err != nil {
		return err
	}
	c, err := p.changeTo(main, main.path, strings.TrimRight(main.text, "\n")+"\n\n"+config)
	plan.changes = append(plan.changes, c)
	return err
}
