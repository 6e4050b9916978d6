package locate

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// Component finds the code of a type of any kind.
func Component(root string, kind spec.Kind, typeName string) Code { return find(root, kind, typeName) }

// ListedIn finds the provider's method, such as Resources, that should list a framework type:
// the only one of that name, or the one in the type's own package.
func (c Code) ListedIn(method string) report.Place {
	var found []source.Location
	for pkg := range source.Open(c.root).PackagesWith(") " + method + "(") {
		for _, file := range pkg.Files {
			for fn := range file.Functions() {
				if fn.Recv != nil && fn.Name.Name == method && strings.Contains(file.TextOf(fn.Type), "[]func()") {
					found = append(found, source.Location{File: file, Node: fn})
				}
			}
		}
	}
	for _, location := range found {
		if len(found) == 1 || location.File.Dir == c.component.File().Dir {
			return placeOf(c.root, location)
		}
	}
	return report.Place{}
}

// Attribute returns where the schema declares an attribute with a dotted name, or else where the schema starts.
func (c Code) Attribute(name string) report.Place {
	if c.component == nil {
		return report.Place{}
	}
	at := c.component.Method(string(Schema))
	for step := range strings.SplitSeq(name, ".") {
		if entry := outermostEntry(at.Node, step); entry != nil {
			at.Node = entry
		}
	}
	return placeOf(c.root, at)
}

// outermostEntry finds the entry of a map with this key that lies least deep in a node, or nil.
func outermostEntry(node ast.Node, key string) (found *ast.KeyValueExpr) {
	if node == nil {
		return nil
	}
	least := 0
	ast.PreorderStack(node, nil, func(n ast.Node, around []ast.Node) bool {
		entry, isEntry := n.(*ast.KeyValueExpr)
		if !isEntry || n == node || found != nil && len(around) >= least {
			return true
		}
		if text, ok := entry.Key.(*ast.BasicLit); ok && text.Value == strconv.Quote(key) {
			found, least = entry, len(around)
		}
		return true
	})
	return found
}

// An Attribute describes one in a framework schema, by its name and by the fields that it sets and does not set.
type Attribute struct {
	Name    string
	With    string
	Without []string
}

// Places finds each attribute or block that fits.
func (a Attribute) Places(root string) (places []report.Place) {
	module := source.Open(root)
	for pkg := range module.PackagesWith(strconv.Quote(a.Name)) {
		for _, file := range pkg.Files {
			for entry := range source.Nodes[*ast.KeyValueExpr](file.Syntax) {
				literal, ok := entry.Value.(*ast.CompositeLit)
				if ok && a.fits(literal) && module.Constant(file, entry.Key).Value == a.Name {
					places = append(places, placeOf(root, source.Location{File: file, Node: entry}))
				}
			}
		}
	}
	return places
}

func (a Attribute) fits(literal *ast.CompositeLit) bool {
	goType := source.LastName(literal.Type)
	if !strings.HasSuffix(goType, "Attribute") && !strings.HasSuffix(goType, "Block") {
		return false
	}
	set := map[string]bool{}
	for field, value := range source.Pairs(literal) {
		set[source.LastName(field)] = source.LastName(value) != "false"
	}
	return (a.With == "" || set[a.With]) && !slices.ContainsFunc(a.Without, func(field string) bool { return set[field] })
}
