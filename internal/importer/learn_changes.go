package importer

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
)

// learnFromChanges corrects the choices of each object that a plan would change.
func (j *Job) learnFromChanges(plan *tfjson.Plan) map[*object]blockFault {
	changes := engine.ByAddress(plan.ResourceChanges)
	wouldChange := func(o *object) bool { return changes[o.address()] != nil && !changes[o.address()].Actions.NoOp() }
	faults := map[*object]blockFault{}
	for _, o := range j.objects {
		// While an object that it refers to would change, that one's id or name may be unknown.
		if wouldChange(o) && !slices.ContainsFunc(j.last.refersTo[o], wouldChange) {
			faults[o] = o.learnFromChange(j.schema.Of("resource", o.Type), changes[o.address()])
		}
	}
	return faults
}

func (o *object) learnFromChange(block *tfjson.SchemaBlock, change *tfjson.Change) blockFault {
	known, unknown := changedArguments(block, change)
	where := cmp.Or(strings.Join(slices.Concat(known, unknown), ", "), "what the provider computes")
	fault := blockFault{problem: &report.Problem{
		What: "every plan would change it, in " + where,
		Fix:  "`tfdev check` finds the cause of a plan that is never empty.",
	}}
	// What is unknown is mostly so because of what is known to differ.
	suspects := known
	if len(known) == 0 {
		for _, name := range unknown {
			if _, omitted := o.omitted[name]; omitted {
				suspects = append(suspects, name)
			}
		}
	}
	for _, name := range suspects {
		corrected := o.writeOrIgnore(name)
		fault.corrected = fault.corrected || corrected
	}
	// With no value to blame, what is left is a variable's sensitivity.
	if len(suspects) == 0 && !o.nonsensitive {
		o.nonsensitive, fault.corrected = true, true
	}
	return fault
}

// changedArguments names the top-level arguments that a plan would change, by whether it knows their new values.
func changedArguments(block *tfjson.SchemaBlock, change *tfjson.Change) (known, unknown []string) {
	before, _ := change.Before.(map[string]any)
	after, _ := change.After.(map[string]any)
	afterUnknown, _ := change.AfterUnknown.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(before)) {
		a := block.Attributes[name] // It is nil for a nested block.
		readOnly := name == "id" || a != nil && !a.Optional && !a.Required
		switch {
		case readOnly, reflect.DeepEqual(before[name], after[name]):
		case afterUnknown[name] == true:
			unknown = append(unknown, name)
		default:
			known = append(known, name)
		}
	}
	return known, unknown
}

// writeOrIgnore writes what was left out of an argument that would change. Failing that, it has the change ignored.
func (o *object) writeOrIgnore(name string) (corrected bool) {
	for key, omitted := range o.omitted {
		isPart := key == name || strings.HasPrefix(key, name+".")
		untried := !o.needed[key] && !o.refused[key]
		if isPart && untried && !omitted.Sensitive && !omitted.WriteOnly {
			o.needed[key], corrected = true, true
		}
	}
	if !corrected && !o.ignored[name] {
		o.ignored[name], corrected = true, true
	}
	return corrected
}
