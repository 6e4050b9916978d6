package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// A key is an attribute by which other objects may refer to one.
type key struct {
	of               *object
	attribute, value string
	// isName says that a person chose the value, so that another may equal it by chance.
	isName bool
	// scope is the rest of an import id of several parts, such as the owner in owner/name.
	scope []string
}

func (k key) String() string { return k.of.address() }

// keys returns the object's id, and the attribute that holds what it is imported by if that is another value.
func (o *object) keys(block *tfjson.SchemaBlock) (keys []key) {
	if id := o.id(); id != "" {
		keys = append(keys, key{of: o, attribute: "id", value: id, isName: isArgument(block, o.holder(block, id))})
	}
	for _, parts := range o.importedBy() {
		value, scope := parts[len(parts)-1], parts[:len(parts)-1]
		if attribute := o.holder(block, value); attribute != "" && value != o.id() {
			return append(keys, key{of: o, attribute: attribute, value: value, isName: true, scope: scope})
		}
	}
	return keys
}

// importedBy returns the ways to read what the object is imported by: whole, and in parts. Its own part is last.
func (o *object) importedBy() (readings [][]string) {
	if o.ID != "" {
		readings = append(readings, []string{o.ID})
		if parts := strings.FieldsFunc(o.ID, func(r rune) bool { return strings.ContainsRune("/:,|", r) }); len(parts) > 1 {
			readings = append(readings, parts)
		}
		return readings
	}
	var own, scope []string
	for name, value := range o.identity.AsValueMap() {
		switch {
		case value.IsNull() || value.Type() != cty.String:
		case o.identity.LengthInt() == 1 || slices.Contains(nameAttributes, name):
			own = append(own, value.AsString())
		default:
			scope = append(scope, value.AsString())
		}
	}
	if len(own) != 1 {
		return nil
	}
	return [][]string{append(scope, own...)}
}

// holder returns the attribute, other than id, that has this value and is the best to refer to. It may be none.
func (o *object) holder(block *tfjson.SchemaBlock, value string) string {
	holders := slices.DeleteFunc(slices.Sorted(maps.Keys(block.Attributes)), func(name string) bool {
		return name == "id" || o.values[name] != value || block.Attributes[name].Sensitive
	})
	if len(holders) == 0 {
		return ""
	}
	// Each test outranks all those after it.
	rank := func(name string) (rank int) {
		a := block.Attributes[name]
		for _, passes := range []bool{!a.Deprecated, a.Required, name == "name", slices.Contains(nameAttributes, name)} {
			rank *= 2
			if passes {
				rank++
			}
		}
		return rank
	}
	return slices.MaxFunc(holders, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}

func isArgument(block *tfjson.SchemaBlock, name string) bool {
	a := block.Attributes[name]
	return a != nil && (a.Required || a.Optional)
}
