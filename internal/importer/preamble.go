package importer

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/workspace"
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
	problems report.Problems
}

// The local that stands in for path.module, which is another folder now.
const sourceLocal = "source_workspace"

func newPreamble(w *workspace.Workspace, s *schema.Schema, out string) (preamble, error) {
	config, err := w.Read()
	if err != nil {
		return preamble{}, err
	}
	required, declared := config.Requirement(w.Project.Addresses())
	if !declared {
		required = tfconf.Requirement{Name: w.Project.Name, Address: w.Project.Local()}
	}
	c := &copier{config: config, back: relative(resolved(out), resolved(config.Dir)), locals: map[string]hclwrite.Tokens{}}
	c.name, c.values = required.Name, project.Env{}
	c.secrets = slices.DeleteFunc(w.Secrets(config), func(secret string) bool { return secret == "" || secret == "true" || secret == "false" })

	file := hclwrite.NewEmptyFile()
	// A short address means either engine's registry.
	entry := map[string]cty.Value{"source": cty.StringVal(strings.TrimPrefix(required.Address.String(), w.Engine.Kind.Host()+"/"))}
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
			to.SetAttributeRaw(name, c.expression(name, content.Attributes[name].Expr))
		}
	}
	for _, nested := range content.Blocks {
		c.body(to.AppendNewBlock(nested.Type, nil).Body(), nested.Body, block.NestedBlocks[nested.Type].Block)
	}
}

func (c *copier) expression(name string, expr hcl.Expression) hclwrite.Tokens {
	text := c.config.Text(expr)
	value, known := c.config.Evaluate(expr)
	if c.spellsSecret(text) {
		if !known {
			c.refuse(expr.Range(), "this holds a secret, which must not be written")
			return hclwrite.TokensForIdentifier("null")
		}
		name = strings.ReplaceAll(c.name+"_"+name, "-", "_")
		for slices.ContainsFunc(c.variables, func(v variable) bool { return v.Name == name }) {
			name += "_2"
		}
		c.declare(variable{Name: name, Type: value.Type(), Sensitive: true, value: envText(value)})
		return hclwrite.TokensForIdentifier("var." + name)
	}
	// An expression in JSON reads the same in the native syntax.
	file, diags := hclwrite.ParseConfig([]byte("x = "+c.anchored(text)+"\n"), "", hcl.InitialPos)
	if diags.HasErrors() {
		c.refuse(expr.Range(), "this expression cannot be copied")
		return hclwrite.TokensForIdentifier("null")
	}
	copied := file.Body().GetAttribute("x").Expr()
	for _, traversal := range expr.Variables() {
		switch a := strings.Split(tfconf.Address(nil).Follow(traversal).Resource()+".", "."); a[0] {
		case "var":
			c.variable(a[1])
		case "local":
			c.local(a[1])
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

// literals visits the plain strings in an expression, last first.
func literals(text string, visit func(value string, at hcl.Range)) {
	expr, _ := hclsyntax.ParseExpression([]byte(text+"\n"), "", hcl.InitialPos)
	var found []*hclsyntax.TemplateExpr
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if template, ok := node.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
			found = append(found, template)
		}
		return nil
	})
	for _, template := range slices.Backward(found) {
		if value, diags := template.Value(nil); !diags.HasErrors() {
			visit(value.AsString(), template.Range())
		}
	}
}

func (c *copier) spellsSecret(text string) (found bool) {
	literals(text, func(value string, _ hcl.Range) { found = found || c.secrets.in(value) })
	return found || c.secrets.in(text)
}

// anchor makes a relative path to something in the old workspace lead there from the new.
func (c *copier) anchor(value string) string {
	if _, err := os.Stat(filepath.Join(c.config.Dir, value)); err != nil || strings.Trim(value, "/") == "" || filepath.IsAbs(value) {
		return value
	}
	return filepath.ToSlash(filepath.Join(c.back, value))
}

func (c *copier) anchored(text string) string {
	literals(text, func(value string, at hcl.Range) {
		if anchored := c.anchor(value); anchored != value {
			text = text[:at.Start.Byte] + string(hclwrite.TokensForValue(cty.StringVal(anchored)).Bytes()) + text[min(at.End.Byte, len(text)):]
		}
	})
	return text
}

func (c *copier) local(name string) {
	for _, block := range c.config.Root().Find("locals") {
		if expr := block.Attribute(name); expr != nil && c.locals[name] == nil {
			c.locals[name] = hclwrite.Tokens{} // A local that refers to itself must not recurse for ever.
			c.locals[name] = c.expression(name, expr)
		}
	}
}

// variable declares one of the old workspace's, with its present value as the default unless that may be a secret.
func (c *copier) variable(name string) {
	v := variable{Name: name}
	for _, block := range c.config.Root().Find("variable", name) {
		v.Sensitive = v.Sensitive || block.Literal("sensitive") == "true" || block.Literal("ephemeral") == "true"
		if expr := block.Attribute("type"); expr != nil {
			v.Type, _, _ = typeexpr.TypeConstraintWithDefaults(expr)
		}
	}
	value, fromEnvironment := c.config.Variable(name)
	if value != cty.NilVal {
		text := envText(value)
		v.Sensitive = v.Sensitive || c.secrets.in(text) || c.spellsSecret(text)
		if value.Type() == cty.String && !value.IsNull() {
			value = cty.StringVal(c.anchor(text))
		}
		if v.value = envText(value); !v.Sensitive && !fromEnvironment || value.IsNull() {
			v.preset, v.value = value, ""
		}
	}
	c.declare(v)
}

func (c *copier) declare(v variable) {
	if v.For = fmt.Sprintf("the provider %s", c.name); !slices.ContainsFunc(c.variables, func(other variable) bool { return other.Name == v.Name }) {
		c.variables = append(c.variables, v)
	}
	if v.preset == cty.NilVal && v.value != "" {
		c.values["TF_VAR_"+v.Name] = v.value
	}
}
