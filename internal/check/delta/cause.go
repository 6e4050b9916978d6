package delta

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// CauseAfterCreate says why a new object has another value than was asked for.
func (d Difference) CauseAfterCreate() finding.Cause {
	switch {
	case d.Got == nil && (d.Want == false || d.Want == json.Number("0")):
		return finding.ZeroDropped
	case d.IsBlank():
		return finding.NullOrEmpty
	case d.Want == nil:
		return finding.Defaulted
	case tfstate.Display(d.Got) == `[""]`:
		// It is what splitting an empty text gives.
		return finding.Rewritten
	case tfstate.Zero(d.Want):
		return finding.ZeroDropped
	case tfstate.Zero(d.Got):
		return finding.Lost
	}
	return d.rewrite()
}

// CauseAfterUpdate is CauseAfterCreate for an object that held the value was, and was updated in place.
func (d Difference) CauseAfterUpdate(was any) finding.Cause {
	cause, stayed := d.CauseAfterCreate(), reflect.DeepEqual(d.Got, was)
	switch {
	case cause == finding.Defaulted && stayed:
		return finding.NotCleared
	case cause == finding.Lost && reflect.DeepEqual(d.Want, was):
		return finding.Erased
	case (cause == finding.Lost || cause == finding.Rewritten) && stayed:
		return finding.Ignored
	}
	return cause
}

// IsRespelling reports whether the values differ only in order, letter case or spaces.
func (d Difference) IsRespelling() bool {
	return slices.Contains([]finding.Cause{finding.Reordered, finding.Recased, finding.Trimmed}, d.CauseAfterCreate())
}

// rewrite names how one value that is not blank became another.
func (d Difference) rewrite() finding.Cause {
	want, got := tfstate.Display(d.Want), tfstate.Display(d.Got)
	// Display has escaped the line breaks.
	squeezed := strings.NewReplacer(" ", "", `\n`, "", `\r`, "", `\t`, "").Replace
	switch {
	case isRounded(d.Want, d.Got):
		return finding.Rounded
	case hasSameItems(d.Want, d.Got):
		return finding.Reordered
	case strings.EqualFold(want, got):
		return finding.Recased
	case strings.EqualFold(squeezed(want), squeezed(got)):
		return finding.Trimmed
	case isCutShort(d.Want, d.Got):
		return finding.Truncated
	case isWithoutRepeats(d.Want, d.Got):
		return finding.Deduplicated
	}
	return finding.Rewritten
}

func isCutShort(want, got any) bool {
	const shortestLimit = 16
	wanted, _ := want.(string)
	given, _ := got.(string)
	given = strings.TrimRight(given, ".…")
	return len(given) >= shortestLimit && len(given) < len(strings.TrimSpace(wanted)) && strings.HasPrefix(wanted, given)
}

func isWithoutRepeats(want, got any) bool {
	wanted, isList := want.([]any)
	return isList && reflect.DeepEqual(slices.CompactFunc(slices.Clone(wanted), reflect.DeepEqual), got)
}

func isRounded(want, got any) bool {
	wanted, isNumber := want.(json.Number)
	given, _ := got.(json.Number)
	a, errA := wanted.Float64()
	b, errB := given.Float64()
	return isNumber && errA == nil && errB == nil && (a == b || float64(float32(a)) == b)
}

// hasSameItems goes by the leaves that want has, since a plan leaves the computed ones out.
func hasSameItems(want, got any) bool {
	wanted, isList := want.([]any)
	given, _ := got.([]any)
	if !isList || len(wanted) != len(given) || len(wanted) < 2 {
		return false
	}
	given = slices.Clone(given)
	for _, item := range wanted {
		i := slices.IndexFunc(given, func(other any) bool {
			leaves := tfstate.Leaves(other)
			return !slices.ContainsFunc(tfstate.Leaves(item), func(leaf string) bool { return !slices.Contains(leaves, leaf) })
		})
		if i < 0 {
			return false
		}
		given = slices.Delete(given, i, i+1)
	}
	return true
}

// CauseBehindRead says what a difference between a refreshed state and an import shows of the last write.
// was is what the API held before it, or holds for a new object when it is not told. The cause is empty if
// the API took the value and respelled it, and Read rightly keeps the configured spelling.
func (d Difference) CauseBehindRead(was any, wasUpdate bool) finding.Cause {
	cause, stayed := d.CauseAfterCreate(), reflect.DeepEqual(d.Got, was)
	switch {
	case d.IsBlank(), d.IsRespelling():
		return ""
	case cause == finding.Rounded:
		return cause
	case cause == finding.Lost && wasUpdate && reflect.DeepEqual(d.Want, was):
		return finding.Erased
	case cause == finding.Lost && (!wasUpdate || !stayed):
		return finding.NotImported
	case !stayed:
		return ""
	case cause == finding.Defaulted && wasUpdate:
		return finding.NotCleared
	case cause == finding.Defaulted:
		return ""
	case cause == finding.ZeroDropped:
		return cause
	case wasUpdate:
		return finding.Hidden
	}
	return finding.NotImported
}

// CauseIfLeftOut is CauseAfterCreate for an argument that the configuration does not have.
// SDKv2 plans such a collection as empty, and not as null.
func (d Difference) CauseIfLeftOut() finding.Cause {
	wantsNone := slices.Contains([]string{"[]", "{}"}, tfstate.Display(d.Want))
	if cause := d.CauseAfterCreate(); cause != finding.ZeroDropped || !wantsNone {
		return cause
	}
	return finding.Defaulted
}
