package tfconf

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/textfile"
)

// A Var is a -var argument or, when File is set, a -var-file one.
type Var struct {
	Name  string `json:"name,omitempty"`
	Value string `json:"value,omitempty"`
	File  string `json:"file,omitempty"`
}

// Piped returns the text of a file of variables that is a pipe, and the ending that a copy of it must have.
// The engine cannot read the pipe again, so it has to be given such a copy.
func (v Var) Piped() (src []byte, ending string, err error) {
	src, err = textfile.Read(v.File, maxFileSize)
	if bytes.HasPrefix(bytes.TrimSpace(src), []byte("{")) {
		return src, ".tfvars.json", err
	}
	return src, ".tfvars", err
}

// IsPipe reports whether v names a pipe, as in --var-file <(sops -d secrets.tfvars).
func (v Var) IsPipe() bool { return v.File != "" && textfile.IsPipe(v.File) }

// A Source is where a root variable's value was given.
type Source int

// The sources. The first four go from the weakest to the strongest.
const (
	FromDefault Source = iota
	FromEnvironment
	FromAutoFile
	// FromArgument is -var, or -var-file with a file on disk.
	FromArgument
	// FromPipe is a file of variables or an env file that is a pipe.
	FromPipe
)

// A Definition is one value that a root variable was given.
type Definition struct {
	Value  cty.Value
	Source Source
	text   string
}

// A Variable is one that the root module declares.
type Variable struct {
	Name string
	// Definition is the one in effect. Its Value is cty.NilVal if there is none.
	Definition
	HasDefault, Sensitive, Ephemeral bool
	// Type is the type constraint as it was written, or nothing.
	Type string
}

// Variables lists the root module's variables, each once.
func (c *Config) Variables() (all []Variable) {
	for _, b := range c.Root().Find("variable") {
		if !slices.ContainsFunc(all, func(v Variable) bool { return v.Name == b.Label() }) {
			all = append(all, c.Variable(b.Label()))
		}
	}
	return all
}

// Variable describes one of the root module's variables.
func (c *Config) Variable(name string) Variable {
	v := Variable{Name: name}
	if definitions := c.definitions[name]; len(definitions) > 0 {
		v.Definition = definitions[len(definitions)-1]
	}
	for _, b := range c.Root().Find("variable", name) {
		v.HasDefault = v.HasDefault || b.Attribute("default") != nil
		v.Sensitive = v.Sensitive || b.Literal("sensitive") == "true"
		v.Ephemeral = v.Ephemeral || b.Literal("ephemeral") == "true"
		if expr := b.Attribute("type"); expr != nil {
			v.Type = strings.Trim(c.Text(expr), `"`)
		}
	}
	return v
}

// Assignments returns a root variable's definitions as they were written.
func (c *Config) Assignments(name string) (texts []string) {
	for _, d := range c.definitions[name] {
		texts = append(texts, d.text)
	}
	return texts
}

func (c *Config) loadDefinitions() {
	c.definitions = map[string][]Definition{}
	for _, variable := range c.Root().Find("variable") {
		name := variable.Label()
		if expr := variable.Attribute("default"); expr != nil {
			c.defineByExpression(name, expr, FromDefault)
		}
		switch text, set := c.Env["TF_VAR_"+name]; {
		case set && slices.Contains(c.Piped, "TF_VAR_"+name):
			c.defineByText(name, text, FromPipe)
		case set:
			c.defineByText(name, text, FromEnvironment)
		}
	}
	for _, path := range autoVarFiles(c.Dir) {
		c.defineByFile(c.read(path), FromAutoFile)
	}
	for _, v := range c.Vars {
		switch {
		case v.File == "":
			c.defineByText(v.Name, v.Value, FromArgument)
		case v.IsPipe():
			c.defineByFile(c.readPipe(v), FromPipe)
		default:
			c.defineByFile(c.read(v.File), FromArgument)
		}
	}
}

// autoVarFiles lists the files of values that the engine reads unasked, in its order.
func autoVarFiles(dir string) []string {
	var first, rest []string
	for _, path := range list(dir, IsAutoVarFile) {
		switch name := filepath.Base(path); {
		case strings.HasPrefix(name, ".#"):
			// An editor's lock file.
		case strings.HasPrefix(name, "terraform.tfvars"):
			first = append(first, path)
		default:
			rest = append(rest, path)
		}
	}
	return append(first, rest...)
}

func (c *Config) readPipe(v Var) hcl.Body {
	src, ending, err := v.Piped()
	if err != nil {
		c.problems = append(c.problems, unreadable(err))
		return nil
	}
	// The ending tells the parser which syntax it is.
	c.bodies[v.File] = c.add(v.File+ending, src)
	return c.bodies[v.File]
}

func (c *Config) defineByFile(body hcl.Body, source Source) {
	if body == nil {
		return
	}
	for _, attribute := range attributesOf(body) {
		c.defineByExpression(attribute.Name, attribute.Expr, source)
	}
}

func (c *Config) defineByExpression(name string, expr hcl.Expression, source Source) {
	value, _ := expr.Value(nil)
	c.definitions[name] = append(c.definitions[name], Definition{value, source, c.Text(expr)})
}

// defineByText takes the text as a string, unless the variable's type makes the engine read it as an expression.
func (c *Config) defineByText(name, text string, source Source) {
	value := cty.StringVal(text)
	primitive := slices.Contains([]string{"", "string", "number", "bool"}, c.Variable(name).Type)
	if !primitive {
		if expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos); !diags.HasErrors() {
			value, _ = expr.Value(nil)
		}
	}
	c.definitions[name] = append(c.definitions[name], Definition{value, source, text})
}

// EffectiveVars returns Vars in a form whose meaning holds when every file is
// passed before every single value, as terraform-exec passes them.
func (c *Config) EffectiveVars() (vars []Var) {
	for i, v := range c.Vars {
		overridden := v.File == "" && slices.ContainsFunc(c.Vars[i+1:], func(later Var) bool {
			body := c.bodies[later.File]
			return body != nil && (&Block{Body: body}).Attribute(v.Name) != nil
		})
		if !overridden {
			vars = append(vars, v)
		}
	}
	return vars
}
