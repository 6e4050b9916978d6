package tfconf

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// A Var is a -var argument or, when File is set, a -var-file one.
type Var struct {
	Name  string `json:"name,omitempty"`
	Value string `json:"value,omitempty"`
	File  string `json:"file,omitempty"`
}

// A value is one definition of a root variable.
type value struct {
	text  string
	value cty.Value
	// passing says that it came from the environment, which is where people keep what must not be in a file.
	passing bool
}

// loadValues collects each root variable's definitions from the weakest to the strongest.
func (c *Config) loadValues() {
	c.values = map[string][]value{}
	expression := func(name string, expr hcl.Expression) {
		v, _ := expr.Value(nil)
		c.values[name] = append(c.values[name], value{c.Text(expr), v, false})
	}
	raw := func(name, text string, passing bool) {
		v := cty.StringVal(text)
		if expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos); !diags.HasErrors() && c.structured(name) {
			v, _ = expr.Value(nil)
		}
		c.values[name] = append(c.values[name], value{text, v, passing})
	}
	for _, variable := range c.Root().Find("variable") {
		name := variable.Labels[0]
		if expr := variable.Attribute("default"); expr != nil {
			expression(name, expr)
		}
		if text, ok := c.Env["TF_VAR_"+name]; ok {
			raw(name, text, true)
		}
	}
	var sources []Var
	for _, first := range []bool{true, false} {
		for _, path := range list(c.Dir, IsAutoVarFile) {
			if name := filepath.Base(path); first == strings.HasPrefix(name, "terraform.tfvars") && !strings.HasPrefix(name, ".#") {
				sources = append(sources, Var{File: path})
			}
		}
	}
	for _, source := range append(sources, c.Vars...) {
		if source.File == "" {
			raw(source.Name, source.Value, false)
		} else if body := c.parse(source.File); body != nil {
			for _, attribute := range attributesOf(body) {
				expression(attribute.Name, attribute.Expr)
			}
		}
	}
}

// structured reports whether a root variable's type makes the engine read a raw value as an expression.
func (c *Config) structured(name string) bool {
	return slices.ContainsFunc(c.Root().Find("variable", name), func(b *Block) bool {
		return b.Attribute("type") != nil && !slices.Contains([]string{"string", "number", "bool"}, strings.Trim(c.Text(b.Attribute("type")), `"`))
	})
}

// EffectiveVars returns Vars in a form whose meaning holds when every file is
// passed before every single value, as terraform-exec passes them.
func (c *Config) EffectiveVars() (vars []Var) {
	for i, v := range c.Vars {
		overridden := v.File == "" && slices.ContainsFunc(c.Vars[i+1:], func(later Var) bool {
			file := c.parser.Files()[later.File]
			return file != nil && (&Block{Body: file.Body}).Attribute(v.Name) != nil
		})
		if !overridden {
			vars = append(vars, v)
		}
	}
	return vars
}

// Assignments returns each variable's definitions as they were written.
func (c *Config) Assignments() map[string][]string {
	texts := map[string][]string{}
	for name, values := range c.values {
		for _, v := range values {
			texts[name] = append(texts[name], v.text)
		}
	}
	return texts
}

// Variable returns a root variable's value, and whether the environment gave it. The value is cty.NilVal if nothing did.
func (c *Config) Variable(name string) (v cty.Value, fromEnvironment bool) {
	if values := c.values[name]; len(values) > 0 {
		return values[len(values)-1].value, values[len(values)-1].passing
	}
	return cty.NilVal, false
}

// Evaluate returns the value of an expression in the root module, if it is known without a plan.
func (c *Config) Evaluate(expr hcl.Expression) (cty.Value, bool) {
	v, diags := expr.Value(c.scope(c.Root()))
	return v, !diags.HasErrors() && v.IsWhollyKnown()
}

// scope evaluates what can be known before a plan: paths, variables and locals.
func (c *Config) scope(m *Module) *hcl.EvalContext {
	if m.scope != nil {
		return m.scope
	}
	variables := map[string]cty.Value{}
	for _, variable := range m.Find("variable") {
		name := variable.Labels[0]
		switch values := c.values[name]; {
		case m.parent == nil && len(values) > 0:
			variables[name] = values[len(values)-1].value
		case m.parent != nil && m.call.Attribute(name) != nil:
			variables[name], _ = m.call.Attribute(name).Value(c.scope(m.parent))
		case variable.Attribute("default") != nil:
			variables[name], _ = variable.Attribute("default").Value(nil)
		}
	}
	same := function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.DynamicPseudoType}},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return args[0], nil },
	})
	m.scope = &hcl.EvalContext{
		Variables: map[string]cty.Value{
			"var":  cty.ObjectVal(variables),
			"path": cty.ObjectVal(map[string]cty.Value{"module": cty.StringVal(m.Dir), "root": cty.StringVal(c.Dir), "cwd": cty.StringVal(c.Dir)}),
		},
		Functions: map[string]function.Function{"abspath": same, "sensitive": same, "format": stdlib.FormatFunc, "join": stdlib.JoinFunc, "trimspace": stdlib.TrimSpaceFunc},
	}
	locals := map[string]cty.Value{}
	for range 3 { // Locals may name each other in any order.
		m.scope.Variables["local"] = cty.ObjectVal(maps.Clone(locals))
		for _, b := range m.Find("locals") {
			for _, local := range b.Attributes() {
				locals[local.Name], _ = local.Expr.Value(m.scope)
			}
		}
	}
	m.scope.Variables["local"] = cty.ObjectVal(locals)
	return m.scope
}

// calls visits the function calls in an expression.
func calls(expr hcl.Expression, visit func(*hclsyntax.FunctionCallExpr)) {
	if native, ok := expr.(hclsyntax.Expression); ok {
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && len(call.Args) > 0 {
				visit(call)
			}
			return nil
		})
	}
}

// filesRead lists the files that an expression names to file, templatefile and their kin.
func (c *Config) filesRead(m *Module, expr hcl.Expression) (paths []string) {
	calls(expr, func(call *hclsyntax.FunctionCallExpr) {
		if strings.HasPrefix(call.Name, "file") && call.Name != "fileset" || call.Name == "templatefile" {
			if path := literal(call.Args[0], c.scope(m)); path != "" {
				paths = append(paths, c.abs(path))
			}
		}
	})
	return paths
}

// DataFiles lists the files that the configuration reads, as far as their paths are known before a plan.
func (c *Config) DataFiles() (paths []string) {
	for _, m := range c.Modules {
		for _, b := range m.Blocks {
			for _, attribute := range b.Attributes() {
				paths = append(paths, c.filesRead(m, attribute.Expr)...)
			}
		}
	}
	return paths
}
