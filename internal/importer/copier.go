package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A copier carries expressions from one workspace to another, with all that they refer to.
type copier struct {
	providerConfig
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

func (c *copier) refuse(at hcl.Range, what string) {
	c.problems = append(c.problems, &report.Problem{
		What:  "the provider's configuration cannot be carried over: " + what,
		Fix:   "Use a variable there, or import with --workspace from a folder with a plainer provider block.",
		Place: c.config.Place(at),
	})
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

// expression copies an argument's or a local's.
// secret says that it feeds a sensitive argument, so that no part of it may be a value in a file.
func (c *copier) expression(name string, expr hcl.Expression, secret bool) hclwrite.Tokens {
	text := c.config.Text(expr)
	if c.spellsSecret(text) || secret && spellsValue(text) {
		return c.asSecretVariable(name, expr)
	}
	// An expression in JSON reads the same in the native syntax.
	file, diags := hclwrite.ParseConfig([]byte("x = "+c.anchored(name, text)+"\n"), "", hcl.InitialPos)
	if diags.HasErrors() {
		c.refuse(expr.Range(), "this expression cannot be copied")
		return hclwrite.TokensForIdentifier("null")
	}
	copied := file.Body().GetAttribute("x").Expr()
	for _, traversal := range expr.Variables() {
		root, rest, _ := strings.Cut(tfconf.Address(nil).Follow(traversal).Resource(), ".")
		member, _, _ := strings.Cut(rest, ".")
		switch root {
		case "var":
			alone := text == "var."+member || strings.Contains(text, "(var."+member+")")
			c.variable(member, secret, alone)
		case "local":
			c.local(member, secret)
		case "path":
			copied.RenameVariablePrefix([]string{"path", member}, []string{"local", sourceLocal})
			c.locals[sourceLocal] = hclwrite.TokensForValue(cty.StringVal(c.back))
		case "terraform":
			c.refuse(traversal.SourceRange(), "it depends on which of the engine's workspaces is selected")
		default:
			c.refuse(traversal.SourceRange(), "it refers to "+root+"."+member+", which the new workspace will not have")
		}
	}
	return copied.BuildTokens(nil)
}

// asSecretVariable declares a variable for an expression that holds a secret, and returns the reference to it.
func (c *copier) asSecretVariable(name string, expr hcl.Expression) hclwrite.Tokens {
	value, known := c.config.Evaluate(expr)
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
	fromEnvironment := declared.Source == tfconf.FromEnvironment || declared.Source == tfconf.FromPipe
	value := declared.Value
	if value != cty.NilVal {
		text := envText(value)
		v.Sensitive = v.Sensitive || c.secrets.in(text) || c.spellsSecret(text)
		// Joined to other text, it is not the start of a path.
		if alone && value.Type() == cty.String && !value.IsNull() {
			value = cty.StringVal(c.anchor(name, text))
		}
		mayBeWritten := value.IsNull() || !v.Sensitive && !fromEnvironment
		if mayBeWritten {
			v.preset = value
		} else {
			v.value = envText(value)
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
