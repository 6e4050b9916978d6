package importer

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/toolset"
)

// A preamble is the provider's configuration, carried over from the current workspace.
type preamble struct {
	// name is the provider's local name.
	name      string
	providers []byte
	variables []variable
	secrets   secretSet
	// values gives tfdev's own plans the variables that have no default.
	values project.Env
}

// implies reports whether the engine would pick this provider for a type unasked.
func (p preamble) implies(resourceType string) bool {
	prefix, _, _ := strings.Cut(resourceType, "_")
	return prefix == p.name
}

func (p preamble) files(more []variable) map[string][]byte {
	files, variables := map[string][]byte{"providers.tf": p.providers}, hclwrite.NewEmptyFile()
	for _, v := range slices.Concat(p.variables, more) {
		v.write(variables.Body())
	}
	if len(p.variables)+len(more) > 0 {
		files["variables.tf"] = format(variables)
	}
	return files
}

// A copier carries expressions from one workspace to another, with all that they refer to.
type copier struct {
	preamble
	config *tfconf.Config
	// back leads from the new workspace to the old.
	back     string
	locals   map[string]hclwrite.Tokens
	copied   map[copying]bool
	problems report.Problems
}

// A local is copied once, and once more if it turns out to feed a secret.
type copying struct {
	local  string
	secret bool
}

// The local that stands in for path.module, which is another folder now.
const sourceLocal = "source_workspace"

func newPreamble(tools *toolset.Tools, s *schema.Schema, out string) (preamble, error) {
	config, err := tools.ReadConfig()
	if err != nil {
		return preamble{}, err
	}
	required, declared := config.Requirement(tools.Project.Addresses())
	if !declared {
		required = tfconf.Requirement{Name: tools.Project.Name, Address: tools.Project.Local()}
	}
	c := &copier{config: config, back: relative(resolved(out), resolved(config.Dir)), locals: map[string]hclwrite.Tokens{}, copied: map[copying]bool{}}
	c.name, c.values = required.Name, project.Env{}
	c.secrets = slices.DeleteFunc(tools.Secrets().InConfig(config, nil).Values, func(secret string) bool { return secret == "" || secret == "true" || secret == "false" })

	file := hclwrite.NewEmptyFile()
	// A short address means either engine's registry.
	entry := map[string]cty.Value{"source": cty.StringVal(strings.TrimPrefix(required.Address.String(), tools.Engine.Kind.Host()+"/"))}
	if required.Constraint != "" {
		entry["version"] = cty.StringVal(required.Constraint)
	}
	file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body().SetAttributeValue(c.name, cty.ObjectVal(entry))
	file.Body().AppendNewline()
	body, blocks := file.Body().AppendNewBlock("provider", []string{c.name}).Body(), config.ProviderBlocks(c.name)
	if aliased := config.Root().Find("provider", c.name); len(blocks) == 0 && len(aliased) > 0 {
		return preamble{}, &report.Problem{What: "every provider block has an alias, so tfdev cannot tell which account to import from", Fix: "Add one with no alias, or use --workspace with a folder that has one.", Place: config.Place(aliased[0].Range)}
	}
	for _, block := range blocks {
		c.body(body, block.Body, cmp.Or(s.Of("provider", c.name), &tfjson.SchemaBlock{}))
	}
	if len(c.locals) > 0 {
		file.Body().AppendNewline()
		locals := file.Body().AppendNewBlock("locals", nil).Body()
		for _, name := range slices.Sorted(maps.Keys(c.locals)) {
			locals.SetAttributeRaw(name, c.locals[name])
		}
	}
	c.providers = format(file)
	return c.preamble, c.problems.Err()
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return real
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

func (c *copier) refuse(at hcl.Range, what string) {
	c.problems = append(c.problems, &report.Problem{What: "the provider's configuration cannot be carried over: " + what, Fix: "Use a variable there, or import with --workspace from a folder with a plainer provider block.", Place: c.config.Place(at)})
}

// body copies a block's contents, in either syntax. The schema says which names are blocks.
func (c *copier) body(to *hclwrite.Body, from hcl.Body, block *tfjson.SchemaBlock) {
	var layout hcl.BodySchema
	for name := range block.Attributes {
		layout.Attributes = append(layout.Attributes, hcl.AttributeSchema{Name: name})
	}
	for name := range block.NestedBlocks {
		layout.Blocks = append(layout.Blocks, hcl.BlockHeaderSchema{Type: name})
	}
	layout.Attributes = append(layout.Attributes, hcl.AttributeSchema{Name: "version"})
	content, diags := from.Content(&layout)
	if diags.HasErrors() {
		c.refuse(*cmp.Or(diags[0].Subject, new(from.MissingItemRange())), diags[0].Detail)
	}
	for _, name := range slices.Sorted(maps.Keys(content.Attributes)) {
		if block.Attributes[name] != nil {
			to.SetAttributeRaw(name, c.expression(name, content.Attributes[name].Expr, block.Attributes[name].Sensitive))
		}
	}
	for _, nested := range content.Blocks {
		c.body(to.AppendNewBlock(nested.Type, nil).Body(), nested.Body, block.NestedBlocks[nested.Type].Block)
	}
}

// expression copies one. secret says that it feeds a sensitive argument, so that no part of it may be a value in a file.
func (c *copier) expression(name string, expr hcl.Expression, secret bool) hclwrite.Tokens {
	text := c.config.Text(expr)
	value, known := c.config.Evaluate(expr)
	if c.spellsSecret(text) || secret && spellsValue(text) {
		if !known {
			c.refuse(expr.Range(), "this holds a secret, which must not be written")
			return hclwrite.TokensForIdentifier("null")
		}
		name = strings.ReplaceAll(c.name+"_"+name, "-", "_")
		for slices.ContainsFunc(c.variables, func(v variable) bool { return v.Name == name }) {
			name += "_2"
		}
		c.declare(variable{Name: name, typeText: typeexpr.TypeString(value.Type()), Sensitive: true, value: envText(value)})
		return hclwrite.TokensForIdentifier("var." + name)
	}
	// An expression in JSON reads the same in the native syntax.
	file, diags := hclwrite.ParseConfig([]byte("x = "+c.anchored(name, text)+"\n"), "", hcl.InitialPos)
	if diags.HasErrors() {
		c.refuse(expr.Range(), "this expression cannot be copied")
		return hclwrite.TokensForIdentifier("null")
	}
	copied := file.Body().GetAttribute("x").Expr()
	for _, traversal := range expr.Variables() {
		switch a := strings.Split(tfconf.Address(nil).Follow(traversal).Resource()+".", "."); a[0] {
		case "var":
			c.variable(a[1], secret, text == "var."+a[1] || strings.Contains(text, "(var."+a[1]+")"))
		case "local":
			c.local(a[1], secret)
		case "path":
			copied.RenameVariablePrefix([]string{"path", a[1]}, []string{"local", sourceLocal})
			c.locals[sourceLocal] = c.backTokens()
		case "terraform":
			c.refuse(traversal.SourceRange(), "it depends on which of the engine's workspaces is selected")
		default:
			c.refuse(traversal.SourceRange(), "it refers to "+a[0]+"."+a[1]+", which the new workspace will not have")
		}
	}
	return copied.BuildTokens(nil)
}

func (c *copier) backTokens() hclwrite.Tokens { return hclwrite.TokensForValue(cty.StringVal(c.back)) }

func (c *copier) local(name string, secret bool) {
	for _, block := range c.config.Root().Find("locals") {
		if expr := block.Attribute(name); expr != nil && !c.copied[copying{name, secret}] {
			c.copied[copying{name, secret}], c.copied[copying{name, false}] = true, true
			c.locals[name] = c.expression(name, expr, secret)
		}
	}
}

// variable declares one of the old workspace's, with its present value as the default unless that may be a secret.
func (c *copier) variable(name string, secret, alone bool) {
	declared := c.config.Variable(name)
	v := variable{Name: name, Sensitive: secret || declared.Sensitive || declared.Ephemeral, typeText: declared.Type}
	value, fromEnvironment := declared.Value, declared.Source == tfconf.FromEnvironment || declared.Source == tfconf.FromPipe
	if value != cty.NilVal {
		text := envText(value)
		v.Sensitive = v.Sensitive || c.secrets.in(text) || c.spellsSecret(text)
		// Joined to other text, it is not the start of a path.
		if alone && value.Type() == cty.String && !value.IsNull() {
			value = cty.StringVal(c.anchor(name, text))
		}
		if v.value = envText(value); !v.Sensitive && !fromEnvironment || value.IsNull() {
			v.preset, v.value = value, ""
		}
	}
	c.declare(v)
}

func (c *copier) declare(v variable) {
	v.For = "the provider " + c.name
	switch i := slices.IndexFunc(c.variables, func(other variable) bool { return other.Name == v.Name }); {
	case i < 0:
		c.variables = append(c.variables, v)
	case v.Sensitive:
		c.variables[i] = v
	}
	if v.preset == cty.NilVal && v.value != "" {
		c.values["TF_VAR_"+v.Name] = v.value
	}
}
