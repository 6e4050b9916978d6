package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// A path is a value's place in its object.
type path struct {
	// key has no indexes. exact is as ignore_changes takes it, and stops at a set, whose items have no place.
	key, exact string
	inSet      bool
}

func (p path) field(name string) path {
	p.key = strings.TrimPrefix(p.key+"."+name, ".")
	if !p.inSet {
		p.exact = strings.TrimPrefix(p.exact+"."+name, ".")
	}
	return p
}

func (p path) item(mode tfjson.SchemaNestingMode, index cty.Value) path {
	p.inSet = p.inSet || mode == tfjson.SchemaNestingModeSet
	if !p.inSet {
		p.exact += "[" + string(hclwrite.TokensForValue(index).Bytes()) + "]"
	}
	return p
}

// A visitor is given one object of a nested block or attribute. labels is its key, in a map.
type visitor func(at path, labels []string, fields map[string]any)

func each(mode tfjson.SchemaNestingMode, at path, value any, visit visitor) {
	keyed, isObject := value.(map[string]any)
	switch {
	case mode == tfjson.SchemaNestingModeMap:
		for _, key := range slices.Sorted(maps.Keys(keyed)) {
			fields, _ := keyed[key].(map[string]any)
			visit(at.item(mode, cty.StringVal(key)), []string{key}, fields)
		}
	case isObject:
		visit(at, nil, keyed)
	default:
		for i, fields := range elements(value) {
			visit(at.item(mode, cty.NumberIntVal(int64(i))), nil, fields)
		}
	}
}
