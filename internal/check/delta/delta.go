// Package delta finds where two values of an object differ, and what each difference suggests.
// Values are decoded JSON, as states and plans hold them.
package delta

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/tfstate"
)

// A Difference is one value that is not what it should be.
type Difference struct {
	// Path has names, keys and indexes. Attribute has only the schema's names, joined by dots.
	Path      []string
	Attribute string
	Want, Got any
}

// Between finds the innermost values that differ in an object of type t. unknown is the after_unknown of the plan
// that want comes from, or nil: what is unknown there matches anything.
func Between(t cty.Type, want, got, unknown any) []Difference {
	return place{t: t}.between(tfstate.Undynamic(want), tfstate.Undynamic(got), unknown)
}

// A place is where in an object a comparison has come to.
type place struct {
	t           cty.Type
	path, names []string
}

func (p place) inside(step string) place {
	inner := place{t: cty.DynamicPseudoType, path: append(slices.Clone(p.path), step), names: p.names}
	switch {
	case p.t.IsObjectType() && p.t.HasAttribute(step):
		inner.t, inner.names = p.t.AttributeType(step), append(slices.Clone(p.names), step)
	case p.t.IsCollectionType():
		inner.t = p.t.ElementType()
	}
	return inner
}

func (p place) whole(want, got any) []Difference {
	return []Difference{{Path: p.path, Attribute: strings.Join(p.names, "."), Want: want, Got: got}}
}

func (p place) between(want, got, unknown any) (found []Difference) {
	wantFields, wantsMap := want.(map[string]any)
	gotFields, gotMap := got.(map[string]any)
	wantItems, wantsList := want.([]any)
	gotItems, gotList := got.([]any)
	isEmptyMap := p.t.IsMapType() && (len(wantFields) == 0 || len(gotFields) == 0)
	switch {
	case unknown == true:
		return nil
	case wantsMap && gotMap && !isEmptyMap:
		unknowns, _ := unknown.(map[string]any)
		either := maps.Clone(wantFields)
		maps.Copy(either, gotFields)
		for _, name := range slices.Sorted(maps.Keys(either)) {
			found = append(found, p.inside(name).between(wantFields[name], gotFields[name], unknowns[name])...)
		}
		return found
	case wantsList && gotList && len(wantItems) == len(gotItems):
		return p.betweenItems(wantItems, gotItems, unknown)
	case reflect.DeepEqual(want, got):
		return nil
	}
	return p.whole(want, got)
}

// betweenItems compares two lists or sets of one length.
func (p place) betweenItems(want, got []any, unknown any) (found []Difference) {
	// The plan's list of unknowns may be shorter, or absent.
	given, _ := unknown.([]any)
	unknowns := make([]any, len(want))
	copy(unknowns, given)
	pair := func(i, j int) []Difference { return p.inside(fmt.Sprint(i)).between(want[i], got[j], unknowns[i]) }

	for i := range want {
		found = append(found, pair(i, i)...)
	}
	if len(found) == 0 {
		return nil
	}
	var unmatched []int
	taken := make([]bool, len(got))
	for i := range want {
		match := -1
		for j := 0; j < len(got) && match < 0; j++ {
			if !taken[j] && len(pair(i, j)) == 0 {
				match, taken[j] = j, true
			}
		}
		if match < 0 {
			unmatched = append(unmatched, i)
		}
	}
	switch isSet := p.t.IsSetType(); {
	case isSet && len(unmatched) == 0:
		return nil
	case isSet && len(unmatched) == 1:
		return pair(unmatched[0], slices.Index(taken, false))
	case isSet, len(unmatched) == 0:
		return p.whole(want, got)
	}
	return found
}

// Name is the whole path, joined by dots.
func (d Difference) Name() string { return strings.Join(d.Path, ".") }

// IsBlank reports whether both values are null or zero. SDKv2 cannot tell those apart.
func (d Difference) IsBlank() bool { return tfstate.Zero(d.Want) && tfstate.Zero(d.Got) }

var indexes = regexp.MustCompile(`\.\d+\b`)

// Under reports whether the value is one of these attributes, or inside one. List indexes may be left out.
func (d Difference) Under(attributes ...string) bool {
	spellings := []string{d.Name(), indexes.ReplaceAllString(d.Name(), ""), d.Attribute}
	return slices.ContainsFunc(attributes, func(attribute string) bool {
		isUnder := func(name string) bool { return IsOrUnder(name, strings.TrimSpace(attribute)) }
		return slices.ContainsFunc(spellings, isUnder)
	})
}

// IsOrUnder reports whether a dotted name is outer, or starts with all of outer's steps.
func IsOrUnder(name, outer string) bool { return strings.HasPrefix(name+".", outer+".") }

// At returns the value at a path, or nil.
func At(value any, path ...string) any {
	for _, step := range path {
		switch container := value.(type) {
		case map[string]any:
			value = container[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(container) {
				return nil
			}
			value = container[i]
		default:
			return nil
		}
	}
	return tfstate.Undynamic(value)
}

// Unknowns lists the paths that a plan's after_unknown marks.
func Unknowns(unknown any) (paths [][]string) {
	below := func(step string, inner any) {
		for _, path := range Unknowns(inner) {
			paths = append(paths, append([]string{step}, path...))
		}
	}
	switch unknown := unknown.(type) {
	case bool:
		if unknown {
			return [][]string{nil}
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(unknown)) {
			below(name, unknown[name])
		}
	case []any:
		for i, item := range unknown {
			below(fmt.Sprint(i), item)
		}
	}
	return paths
}
