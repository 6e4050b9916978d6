package check

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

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
func diff(before, after, unknown any) []difference { return diffAt(nil, before, after, unknown) }

func diffAt(path []string, before, after, unknown any) (found []difference) {
	inside := func(name string) []string { return append(slices.Clone(path), name) }
	oldFields, wasMap := before.(map[string]any)
	newFields, isMap := after.(map[string]any)
	oldItems, wasList := before.([]any)
	newItems, isList := after.([]any)
	switch {
	case unknown == true:
		return []difference{{path: path, before: before, unknown: true}}
	case wasMap && isMap:
		unknowns, _ := unknown.(map[string]any)
		either := maps.Clone(oldFields)
		maps.Copy(either, newFields)
		for _, name := range slices.Sorted(maps.Keys(either)) {
			found = append(found, diffAt(inside(name), oldFields[name], newFields[name], unknowns[name])...)
		}
	case wasList && isList && len(oldItems) == len(newItems):
		// The plan's list of unknowns may be shorter, or absent.
		given, _ := unknown.([]any)
		unknowns := make([]any, len(oldItems))
		copy(unknowns, given)
		for i := range oldItems {
			found = append(found, diffAt(inside(fmt.Sprint(i)), oldItems[i], newItems[i], unknowns[i])...)
		}
	case !reflect.DeepEqual(before, after):
		return []difference{{path: path, before: before, after: after}}
	}
	return found
}

func (d difference) isUnknown() bool { return d.unknown }

// blank reports whether both values are null or zero. SDKv2 cannot tell those apart.
func (d difference) blank() bool {
	return tfstate.Zero(d.before) && tfstate.Zero(d.after)
}

var indexes = regexp.MustCompile(`\.\d+\b`)

func (d difference) name() string { return strings.Join(d.path, ".") }

// under reports whether the value is one of these attributes, or inside one. List indexes may be left out.
func (d difference) under(attributes []string) bool {
	withoutIndexes := indexes.ReplaceAllString(d.name(), "")
	return slices.ContainsFunc(attributes, func(attribute string) bool {
		attribute = strings.TrimSpace(attribute)
		return isOrUnder(d.name(), attribute) || isOrUnder(withoutIndexes, attribute)
	})
}

// isOrUnder reports whether a dotted name is outer, or starts with all of outer's steps.
func isOrUnder(name, outer string) bool { return strings.HasPrefix(name+".", outer+".") }

// lost compares the attributes that an apply gave with those of a planned import.
// Null in place of zero counts only if the next plan would act on it.
func lost(applied map[string]any, imported *tfjson.Change, ignored []string) []difference {
	// The timeouts block exists only in the configuration.
	ignored = append(slices.Clone(ignored), "timeouts")
	wouldBeSet := map[string]bool{}
	for _, d := range diff(imported.Before, imported.After, nil) {
		if d.after != nil && !imported.Actions.NoOp() {
			wouldBeSet[d.name()] = true
		}
	}
	all := diff(tfstate.Undynamic(applied), tfstate.Undynamic(imported.Before), nil)
	return slices.DeleteFunc(all, func(d difference) bool {
		harmless := d.blank() && !wouldBeSet[d.name()]
		return harmless || d.under(ignored)
	})
}

// A plannedChange is what a plan has in store for one object, and why.
type plannedChange struct {
	actions     tfjson.Actions
	differences []difference
	// drifted says that Read changed one of those values.
	drifted bool
	// onlyFromConfiguration says that an unknown argument, such as timestamp(), is the only cause.
	onlyFromConfiguration bool
}

// causes picks the differences that call for a change. drift may be nil.
func causes(change, drift *tfjson.Change, isConfigured func(argument string) bool) plannedChange {
	planned := plannedChange{actions: change.Actions}
	if change.Before == nil || change.After == nil {
		return planned
	}
	all := diff(change.Before, change.After, change.AfterUnknown)
	known := slices.DeleteFunc(slices.Clone(all), difference.isUnknown)
	hasUnknownArgument := slices.ContainsFunc(all, func(d difference) bool { return d.unknown && isConfigured(d.path[0]) })
	switch {
	case len(known) > 0:
		// Computed values turn unknown as a result of any change, so they are no cause here.
		planned.differences = known
	case hasUnknownArgument:
		planned.onlyFromConfiguration = change.Actions.Update() || change.Actions.Replace()
	default:
		planned.differences = all
	}
	if drift != nil {
		planned.drifted = shareAttribute(diff(drift.Before, drift.After, nil), planned.differences)
	}
	return planned
}

// shareAttribute reports whether some top-level attribute is in both lists.
func shareAttribute(some, others []difference) bool {
	for _, a := range some {
		for _, b := range others {
			if len(a.path) > 0 && a.path[0] == b.path[0] {
				return true
			}
		}
	}
	return false
}
