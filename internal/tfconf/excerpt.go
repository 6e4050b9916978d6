package tfconf

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/textfile"
)

// Excerpt returns the configuration that lets some new blocks stand in another folder: the root module's requirements,
// provider blocks and variables, and what those and the new blocks refer to. It has no backend. JSON is left out.
func (c *Config) Excerpt(blocks []byte, dir string) []byte {
	var all []*hclwrite.Block
	for _, path := range slices.Sorted(maps.Keys(c.Files)) {
		if filepath.Dir(path) != c.Dir || !IsConfigFile(filepath.Base(path)) {
			continue
		}
		if file, diags := hclwrite.ParseConfig(textfile.Decode(c.Files[path]), path, hcl.InitialPos); !diags.HasErrors() {
			all = append(all, file.Body().Blocks()...)
		}
	}
	needed, text := map[string]bool{}, []byte(nil)
	for grown := true; grown; {
		text = c.excerptOf(all, needed, dir)
		before := len(needed)
		noteReferences(slices.Concat(blocks, text), needed)
		grown = len(needed) > before
	}
	return hclwrite.Format(text)
}

func (c *Config) excerptOf(blocks []*hclwrite.Block, needed map[string]bool, dir string) []byte {
	var parts [][]byte
	for _, b := range blocks {
		name := strings.TrimPrefix(strings.Join(append([]string{b.Type()}, b.Labels()...), "."), "resource.")
		switch {
		case b.Type() == "locals":
			for _, local := range slices.Sorted(maps.Keys(b.Body().Attributes())) {
				if needed["local."+local] {
					line := bytes.TrimSpace(b.Body().GetAttribute(local).BuildTokens(nil).Bytes())
					parts = append(parts, slices.Concat([]byte("locals {\n"), line, []byte("\n}")))
				}
			}
		case b.Type() == "module" && needed[name]:
			parts = append(parts, c.withSourceFrom(b, dir))
		case b.Type() == "terraform":
			for _, inner := range b.Body().Blocks() {
				if inner.Type() != "required_providers" {
					b.Body().RemoveBlock(inner)
				}
			}
			parts = append(parts, b.BuildTokens(nil).Bytes())
		case needed[name], b.Type() == "provider", b.Type() == "variable":
			parts = append(parts, b.BuildTokens(nil).Bytes())
		}
	}
	for i := range parts {
		parts[i] = append(bytes.TrimSpace(parts[i]), '\n')
	}
	return bytes.Join(parts, []byte("\n"))
}

// withSourceFrom returns a module block whose local source leads to the same folder from another.
func (c *Config) withSourceFrom(call *hclwrite.Block, dir string) []byte {
	if child := c.child(c.Root(), call.Labels()[0]); child != nil && !child.Remote {
		if relative, err := filepath.Rel(dir, child.Dir); err == nil {
			call.Body().SetAttributeValue("source", cty.StringVal("./"+filepath.ToSlash(relative)))
		}
	}
	return call.BuildTokens(nil).Bytes()
}

func noteReferences(src []byte, into map[string]bool) {
	file, _ := hclsyntax.ParseConfig(src, "", hcl.InitialPos)
	for _, attribute := range attributesOf(file.Body) {
		for _, traversal := range attribute.Expr.Variables() {
			if a := referenced(traversal); a != nil {
				into[a.Resource()] = true
			}
		}
	}
}

// OpenValues writes the variables that were given a value in a file or an argument, and are not secret.
func (c *Config) OpenValues() []byte {
	file := hclwrite.NewEmptyFile()
	for _, v := range c.Variables() {
		isSecret := v.Sensitive || v.Ephemeral || v.Source == FromPipe || IsSecretName(strings.ToLower(v.Name))
		if v.Source > FromEnvironment && !isSecret && v.Value.IsWhollyKnown() {
			file.Body().SetAttributeRaw(v.Name, Tokens(v.Value))
		}
	}
	return file.Bytes()
}
