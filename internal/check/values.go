package check

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A difference is one value that is not what it should be. Values are decoded JSON.
type difference struct {
	path          []string
	before, after any
	// unknown says that a plan leaves it until the apply.
	unknown bool
}

// diff finds the innermost values that differ. unknown is a plan's after_unknown, or nil.
func diff(path []string, before, after, unknown any) (found []difference) {
	step := func(name string) []string { return append(slices.Clone(path), name) }
	a, isMap := before.(map[string]any)
	b, bothMaps := after.(map[string]any)
	x, isList := before.([]any)
	y, bothLists := after.([]any)
	switch {
	case unknown == true:
		return []difference{{path, before, nil, true}}
	case isMap && bothMaps:
		unknowns, _ := unknown.(map[string]any)
		names := maps.Clone(a)
		maps.Copy(names, b)
		for _, name := range slices.Sorted(maps.Keys(names)) {
			found = append(found, diff(step(name), a[name], b[name], unknowns[name])...)
		}
	case isList && bothLists && len(x) == len(y):
		unknowns, _ := unknown.([]any)
		unknowns = append(slices.Clone(unknowns), make([]any, len(x))...)
		for i := range x {
			found = append(found, diff(step(fmt.Sprint(i)), x[i], y[i], unknowns[i])...)
		}
	case !reflect.DeepEqual(before, after):
		return []difference{{path, before, after, false}}
	}
	return found
}

// blank reports whether both values are null or zero. SDKv2 cannot tell those apart.
func (d difference) blank() bool {
	return tfstate.Zero(d.before) && tfstate.Zero(d.after)
}

var indexes = regexp.MustCompile(`\.\d+\b`)

func (d difference) name() string { return strings.Join(d.path, ".") }

// under reports whether the value is one of these attributes, or inside one. List indexes may be left out.
func (d difference) under(attributes []string) bool {
	return slices.ContainsFunc(attributes, func(attribute string) bool {
		attribute = strings.TrimSpace(attribute) + "."
		return strings.HasPrefix(d.name()+".", attribute) || strings.HasPrefix(indexes.ReplaceAllString(d.name(), "")+".", attribute)
	})
}

// words gives the first few differences for display, with both sides masked if either may hold a secret.
func (k *checker) words(o *tfstate.Object, differences []difference) (attributes []report.Attribute) {
	var secret func(name string, value any) bool
	secret = func(name string, value any) bool {
		items, _ := value.([]any)
		fields, _ := value.(map[string]any)
		for name, field := range fields {
			if secret(name, field) {
				return true
			}
		}
		return schema.Sensitive(k.schema.Of("resource", o.Type), name) || slices.ContainsFunc(items, func(item any) bool { return secret("", item) })
	}
	for _, d := range differences[:min(len(differences), 10)] {
		attribute := report.Attribute{Name: d.name(), Before: tfstate.Display(d.before), After: tfstate.Display(d.after)}
		if len(d.path) > 0 && o.Sensitive(d.path[0]) || slices.ContainsFunc(d.path, func(name string) bool { return secret(name, []any{d.before, d.after}) }) {
			attribute.Before, attribute.After = mask(d.before), mask(d.after)
		}
		if d.unknown {
			attribute.After = "(known after apply)"
		}
		attributes = append(attributes, attribute)
	}
	return attributes
}

func mask(value any) string {
	if value == nil {
		return "null"
	}
	return report.Masked
}
