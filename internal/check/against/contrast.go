package against

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A contrast is one way in which two plans of the same input differ. old and now say what each build does.
type contrast struct {
	cause     finding.Cause
	attribute string
	old, now  string
}

// A judge compares the plans of one object's trials. It starts nothing.
type judge struct {
	// fields are the old schema's.
	fields    *probe.Field
	isShared  func(attribute string) bool
	show      func(attribute string, value any) string
	unchanged *trial
}

func (j judge) contrasts(t *trial) []contrast {
	old, now := t.old.change, t.now.change
	switch {
	case t.old.refusal != nil && t.isUnknown:
		return nil // The framework's validators wait until a value is known.
	case t.old.refusal != nil && now != nil:
		return []contrast{{finding.OtherValidation, t.name(), refuses(t.old), "takes it"}}
	case t.now.refusal != nil && old != nil:
		return []contrast{{finding.OtherValidation, t.name(), "takes it", refuses(t.now)}}
	case old == nil || now == nil:
		return nil
	case actionOf(old) != actionOf(now):
		if j.isUnavoidable(t) {
			return nil
		}
		return []contrast{{finding.OtherAction, t.name(), actionOf(old), actionOf(now)}}
	case old.Actions.Replace():
		return j.inForcing(t)
	case old.Actions.Update():
		return slices.Concat(j.inUnknowns(t), j.inDefaults(t))
	}
	return j.inDefaults(t)
}

func refuses(a answer) string {
	const longest = 80
	text := []rune(strings.Join(strings.Fields(a.refusal.What+": "+a.refusal.Detail), " "))
	if len(text) > longest {
		text = append(text[:longest], '…')
	}
	return "refuses it (" + strings.TrimSuffix(string(text), ":") + ")"
}

// isUnavoidable reports whether one build plans nothing, and the other an update that says nothing of this input.
func (j judge) isUnavoidable(t *trial) bool {
	idle, busy, unchanged := t.old.change, t.now.change, j.unchanged.now.change
	if busy.Actions.NoOp() {
		idle, busy, unchanged = busy, idle, j.unchanged.old.change
	}
	if !idle.Actions.NoOp() || !busy.Actions.Update() || t.isUnknown {
		return false
	}
	planned := newlyPlanned(j.fields.Type, unchanged, delta.Planned(j.fields.Type, busy))
	if len(planned) == 0 {
		return !unchanged.Actions.NoOp()
	}
	// The engine lets only SDKv2 keep null where a value is configured, be that empty or suppressed.
	return !slices.ContainsFunc(planned, func(d delta.Difference) bool {
		isOwn := t.argument != nil && delta.Overlap(d.Path, t.argument.Path)
		wasNull := d.Got == nil || d.IsBlank() && !t.value.IsNull()
		return !isOwn || !wasNull
	})
}

// inForcing compares what forces a replacement, by outermost attribute: the SDKs name a change inside differently.
func (j judge) inForcing(t *trial) []contrast {
	forcing := func(change *tfjson.Change) string {
		var names []string
		for _, path := range delta.ReplacePaths(change) {
			// SDKv2 adds the id to every replacement.
			if len(path) > 0 && path[0] != "id" {
				names = append(names, path[0])
			}
		}
		return "replaces it for " + strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), " and ")
	}
	if old, now := forcing(t.old.change), forcing(t.now.change); old != now {
		return []contrast{{finding.OtherAction, t.name(), old, now}}
	}
	return nil
}

const leavesUnknown = "leaves it unknown"

func (j judge) inUnknowns(t *trial) (found []contrast) {
	old, now := j.unknownsIn(t.old.change), j.unknownsIn(t.now.change)
	onlyIn := func(some, others []string) []string {
		return slices.DeleteFunc(slices.Clone(some), func(name string) bool {
			overlaps := func(other string) bool { return delta.IsOrUnder(name, other) || delta.IsOrUnder(other, name) }
			return slices.ContainsFunc(others, overlaps) || t.isUnknown && overlaps(t.name()) || !j.isShared(name)
		})
	}
	for _, name := range onlyIn(now, old) {
		found = append(found, contrast{finding.OtherUnknown, name, "knows it", leavesUnknown})
	}
	for _, name := range onlyIn(old, now) {
		found = append(found, contrast{finding.OtherUnknown, name, leavesUnknown, "knows it"})
	}
	return found
}

// unknownsIn lists the dotted names of the attributes that a plan does not know.
func (j judge) unknownsIn(change *tfjson.Change) (names []string) {
	for _, path := range delta.Unknowns(change.AfterUnknown) {
		var steps []string
		for f, rest := j.fields, path; len(rest) > 0; rest = rest[1:] {
			if inner := f.Field(rest[0]); inner != nil {
				f, steps = inner, append(steps, inner.Name)
			}
		}
		names = append(names, strings.Join(steps, "."))
	}
	return names
}

// inDefaults compares what the plans give the arguments that are left out. Null and empty count as one.
func (j judge) inDefaults(t *trial) (found []contrast) {
	old, now := t.old.change, t.now.change
	for _, d := range delta.Between(j.fields.Type, old.After, now.After, nil) {
		isKept := func(change *tfjson.Change, value any) bool {
			return change.Before != nil && tfstate.Display(delta.At(change.Before, d.Path...)) == tfstate.Display(value)
		}
		oldUnknown, nowUnknown := isUnknownAt(old, d.Path), isUnknownAt(now, d.Path)
		isLeftOut := probe.Get(t.values(), d.Path).IsNull() && j.fields.IsSettable(d.Attribute)
		switch {
		case !isLeftOut, d.IsBlank(), !j.isShared(d.Attribute), d.Under("timeouts"):
		case isKept(old, d.Want) && isKept(now, d.Got), !t.isNew && (oldUnknown || nowUnknown):
			// Those are differences in the state, and in what is unknown.
		default:
			gives := func(value any, isUnknown bool) string {
				if isUnknown {
					return leavesUnknown
				}
				return "gives " + j.show(d.Attribute, value)
			}
			was, is := gives(d.Want, oldUnknown), gives(d.Got, nowUnknown)
			found = append(found, contrast{finding.OtherDefault, d.Attribute, was, is})
		}
	}
	return found
}

func isUnknownAt(change *tfjson.Change, path []string) bool {
	return slices.ContainsFunc(delta.Unknowns(change.AfterUnknown), func(unknown []string) bool {
		return delta.Overlap(unknown, path)
	})
}
