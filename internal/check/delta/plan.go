package delta

import (
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// Planned lists the known values that a plan would change: each wants what is planned, and got what Read gave.
func Planned(t cty.Type, change *tfjson.Change) []Difference {
	if change == nil || change.Actions.NoOp() || change.Before == nil || change.After == nil {
		return nil
	}
	all := Between(t, change.After, change.Before, change.AfterUnknown)
	// In a replacement, SDKv2 plans null for each zero that it stored.
	telling := slices.DeleteFunc(slices.Clone(all), Difference.IsBlank)
	if change.Actions.Replace() && len(telling) > 0 {
		return telling
	}
	return all
}

// Imported compares an object with a planned import of it. Null in place of zero counts only if the plan acts on it.
func Imported(t cty.Type, object any, change *tfjson.Change) []Difference {
	wouldBeSet := map[string]bool{}
	for _, d := range Planned(t, change) {
		wouldBeSet[d.Name()] = d.Want != nil
	}
	return slices.DeleteFunc(Between(t, object, change.Before, nil), func(d Difference) bool {
		// The timeouts block exists only in the configuration.
		return d.IsBlank() && !wouldBeSet[d.Name()] || d.Under("timeouts")
	})
}

// ReplacePaths lists what forces a replacement.
func ReplacePaths(change *tfjson.Change) (paths [][]string) {
	for _, path := range change.ReplacePaths {
		steps, _ := path.([]any)
		var names []string
		for _, step := range steps {
			names = append(names, fmt.Sprint(step))
		}
		paths = append(paths, names)
	}
	return paths
}

// Overlap reports whether one path is the other, or leads into it.
func Overlap(a, b []string) bool {
	x, y := strings.Join(a, "."), strings.Join(b, ".")
	return IsOrUnder(x, y) || IsOrUnder(y, x)
}
