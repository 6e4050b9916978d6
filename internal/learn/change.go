package learn

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// stability corrects whether a computed value outlasts an update, where the deep check has found that to matter.
func (f field) stability() []Fact {
	isTop := f.name == f.Name
	isOwnID := f.Mode == infer.Output && slices.Contains(f.resource.Key, f.Attribute)
	moved := f.those(func(s sample) bool {
		return isOwnID && s.InPlace && s.Saved != nil && delta.At(s.Saved, "id") != delta.At(s.Before, "id") &&
			!slices.ContainsFunc(f.resource.Key, func(key *infer.Attribute) bool { return key.Name == s.Argument })
	})
	// What was once seen to change does not become stable by staying the same.
	mayBeStable := isTop && f.IsComputed() && !f.Stable && f.Learned.Evidence["stable"] == ""

	switch {
	case f.Stable && len(moved) > 0:
		return f.fact(Learned, apifile.Field{Stable: new(false)}, "an update of %s changed it", moved[0].Argument)
	case f.Stable && f.isFound(finding.NotStable):
		return f.fact(Learned, apifile.Field{Stable: new(false)}, "an update changed it")
	case mayBeStable && f.isFound(finding.Unsettled, finding.NeedlessReplace):
		return f.fact(Learned, apifile.Field{Stable: new(true)}, "no update changed it")
	}
	return nil
}

// isKept reports whether the API has what it was sent, as far as the known rules tell.
func (f field) isKept(s sample) bool {
	known := rules{f.Compare, f.Ignore}
	return known.with(f.explain(known, s.sent, s.got)).same(f.Type.Kind, s.sent, s.got)
}

// ignoredOnCreate is for a field that a create leaves at its default, and an update sets.
func (f field) ignoredOnCreate() []Fact {
	without := f.those(sample.isNewWithout)
	if !f.OnCreate || f.Mode != infer.Optional || len(without) == 0 {
		return nil
	}
	isDefault := func(value any) bool { return reflect.DeepEqual(value, without[0].got) }
	created := f.those(func(s sample) bool { return s.hasValue() && !s.InPlace && !isDefault(s.sent) })
	updated := f.those(func(s sample) bool { return s.hasValue() && s.InPlace && !isDefault(s.sent) && f.isKept(s) })
	hadEffect := func(s sample) bool { return !isDefault(s.got) || f.isKept(s) }
	if len(created) == 0 || len(updated) == 0 || slices.ContainsFunc(created, hadEffect) {
		return nil
	}
	s := created[0]
	return f.fact(Learned, apifile.Field{Create: new(false)},
		"a create with %s gave %s, and an update took %s", f.show(s, s.sent), f.show(s, s.got), f.show(s, updated[0].sent))
}

// proposals are the facts that would cost an object or a configuration if they were wrong.
func (f field) proposals() []Fact {
	if f.Mode == infer.Output {
		return nil
	}
	written := f.those(func(s sample) bool { return s.hasValue() && f.IsRead() })
	created := f.those(func(s sample) bool { return s.hasValue() && !s.InPlace && !isWithheld(s.got) })
	refused := f.those(func(s sample) bool {
		return s.Argument == f.name && s.Kind == probe.Remove && !s.InPlace && s.Error != "" && s.Saved == nil
	})
	// A switch that does not move often waits for another.
	isIgnored := len(created) > 0 && f.Type.IsScalar() && f.Type.Kind != infer.Bool &&
		!slices.ContainsFunc(written, f.isKept)

	switch {
	case f.OnCreate && f.OnUpdate && !isIgnored && f.isFound(finding.Immutable, finding.Ignored, finding.Hidden):
		return f.fact(Proposed, apifile.Field{Update: new(false)}, "an update did not change it, and a create takes it")
	case f.OnCreate && f.OnUpdate && f.failsEveryUpdate():
		return f.fact(Proposed, apifile.Field{Update: new(false)}, "every update was refused, in words that name it")
	case isIgnored && f.Mode == infer.Optional && isServersOwn(f.samples):
		s := created[0]
		return f.fact(Proposed, apifile.Field{Computed: new(true)},
			"it was sent %s, and read as %s; no write set it", f.show(s, s.sent), f.show(s, s.got))
	case len(refused) > 0 && f.Mode == infer.Optional:
		return f.fact(Proposed, apifile.Field{Required: new(true)}, "a create without it was refused")
	}
	return nil
}

// failsEveryUpdate is for an API that refuses a field in an update even when it has not changed.
func (f field) failsEveryUpdate() bool {
	named := regexp.MustCompile(`\b` + regexp.QuoteMeta(f.JSON) + `\b`)
	isBlamed := func(s sample) bool {
		// Before the empty line is the call, and after it the API's own message.
		_, message, _ := strings.Cut(s.Error, "\n\n")
		return s.InPlace && s.Argument != f.name && named.MatchString(message)
	}
	hasWorked := func(s sample) bool { return s.InPlace && s.Error == "" }
	return len(f.those(isBlamed)) > 1 && !slices.ContainsFunc(f.samples, hasWorked)
}

// isServersOwn reports whether objects have a value without being sent one.
func isServersOwn(samples []sample) bool {
	return slices.ContainsFunc(samples, func(s sample) bool { return s.isNewWithout() && !tfstate.Zero(s.got) })
}
