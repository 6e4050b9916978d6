package importer

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// A literal is a plain string in an expression.
type literal struct {
	value string
	at    hcl.Range
	// whole says that it is all of the expression; path, that a function takes it as one.
	whole, path bool
}

func literals(text string) (found []literal) {
	expr, _ := hclsyntax.ParseExpression([]byte(text+"\n"), "", hcl.InitialPos)
	paths := map[hclsyntax.Node]bool{}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			if len(node.Args) > 0 && (strings.Contains(node.Name, "file") || strings.Contains(node.Name, "path")) {
				paths[node.Args[0]] = true
			}
		case *hclsyntax.TemplateExpr:
			if value, diags := node.Value(nil); !diags.HasErrors() && node.IsStringLiteral() {
				whole := hclsyntax.Expression(node) == expr
				found = append(found, literal{value: value.AsString(), at: node.Range(), whole: whole, path: paths[node]})
			}
		}
		return nil
	})
	return found
}

func (c *copier) spellsSecret(text string) bool {
	return c.secrets.in(text) || slices.ContainsFunc(literals(text), func(l literal) bool { return c.secrets.in(l.value) })
}

// spellsValue reports whether an expression has a string that could be a secret.
func spellsValue(text string) bool {
	return slices.ContainsFunc(literals(text), func(l literal) bool {
		isSeparator := !l.whole && len(l.value) <= 3
		return l.value != "" && !l.path && !isSeparator
	})
}

var pathName = regexp.MustCompile(
	`(?i)(^|_)(dir|directory|folder|file|path|root|store|config|cert|db|database|socket)s?($|_)`)

// anchor makes a relative path to something in the old workspace lead there from the new.
// A bare word may name something there by chance, so then the argument's name must speak of a path too.
func (c *copier) anchor(name, value string) string {
	_, err := os.Stat(filepath.Join(c.config.Dir, value))
	isRelative := value != "" && !filepath.IsAbs(value) && !strings.HasPrefix(value, "/")
	looksLikePath := strings.ContainsAny(value, "./") || pathName.MatchString(name)
	if err != nil || !isRelative || !looksLikePath {
		return value
	}
	return filepath.ToSlash(filepath.Join(c.back, value))
}

// anchored is anchor for each path in an expression's text.
func (c *copier) anchored(name, text string) string {
	for _, l := range slices.Backward(literals(text)) {
		if l.path {
			name = "path"
		}
		if anchored := c.anchor(name, l.value); anchored != l.value && (l.whole || l.path) {
			quoted := string(hclwrite.TokensForValue(cty.StringVal(anchored)).Bytes())
			text = text[:l.at.Start.Byte] + quoted + text[min(l.at.End.Byte, len(text)):]
		}
	}
	return text
}
