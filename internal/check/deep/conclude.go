package deep

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/locate"
)

// conclude keeps one sighting for each cause of each attribute, and none that another explains.
func conclude(sightings []sighting, origins []*origin, known finding.List) (kept []*sighting) {
	all := slices.Concat(weighRefusals(sightings, origins), unsettled(origins))
	all = weighSuspicions(all, origins)
	// The plainest comes first, whichever the engine happened to reach first. What shows in a Create is the smaller.
	slices.SortStableFunc(all, func(a, b sighting) int {
		return cmp.Or(a.configurations()-b.configurations(), a.step.Kind.Rank()-b.step.Kind.Rank(),
			strings.Compare(a.argument.Name, b.argument.Name))
	})
	for _, s := range all {
		isExplained := slices.ContainsFunc(all, func(other sighting) bool { return explains(other, s) })
		isKnown := s.Attribute != "" && known.Names(s.subject, s.attribute)
		switch i := slices.IndexFunc(kept, func(other *sighting) bool { return repeats(s, *other) }); {
		case isExplained, isKnown, isDefault(s):
		case i < 0:
			kept = append(kept, &s)
		case kept[i].method == locate.Create && s.method == locate.Update:
			kept[i].alsoInUpdate = true
		}
	}
	return kept
}

// explained gives, for a cause, those that follow from it in the same attribute.
var explained = map[finding.Cause][]finding.Cause{
	finding.Lost: {
		finding.Ignored, finding.Hidden, finding.NotCleared, finding.ZeroDropped, finding.NotImported,
	},
	finding.NotImported:     {finding.Hidden},
	finding.Ignored:         {finding.Hidden, finding.NotCleared},
	finding.Hidden:          {finding.NotCleared},
	finding.Defaulted:       {finding.NotCleared, finding.ZeroDropped},
	finding.NeedlessReplace: {finding.Unsettled},
}

func explains(cause, effect sighting) bool {
	if cause.subject != effect.subject || cause.attribute != effect.attribute {
		return false
	}
	// What is not sent for one value is not sent for an empty one either.
	notSent := []finding.Cause{finding.Ignored, finding.Hidden, finding.NotCleared}
	if effect.cause == finding.ZeroDropped && effect.method == locate.Update && slices.Contains(notSent, cause.cause) {
		return true
	}
	// An awkward value that is lost says nothing of ordinary ones.
	isGeneral := cause.step.Kind == probe.Change || cause.step.Kind == probe.Remove
	return isGeneral && slices.Contains(explained[cause.cause], effect.cause)
}

func repeats(s, earlier sighting) bool {
	respellings := []finding.Cause{finding.Recased, finding.Trimmed, finding.Rewritten}
	bothRespell := slices.Contains(respellings, s.cause) && slices.Contains(respellings, earlier.cause)
	sameError := s.problem == nil || earlier.problem == nil || s.method == earlier.method
	return s.subject == earlier.subject && s.attribute == earlier.attribute &&
		(s.cause == earlier.cause && sameError || bothRespell)
}

// isDefault reports whether a value that seems not to be cleared is just what the API holds when it is not told.
func isDefault(s sighting) bool {
	if s.cause != finding.NotCleared || !s.byImport {
		return false
	}
	without, isSeen := s.origin.without[s.attribute]
	if !isSeen && s.argument.Present().IsNull() {
		without = delta.At(s.origin.imported, s.Path...)
	}
	return reflect.DeepEqual(s.Got, without)
}

// weighRefusals names the cause of the updates that failed though Create took their values.
func weighRefusals(sightings []sighting, origins []*origin) (kept []sighting) {
	refusedArguments := map[string][]string{}
	for _, s := range sightings {
		if s.cause == finding.Immutable && !slices.Contains(refusedArguments[s.subject], s.attribute) {
			refusedArguments[s.subject] = append(refusedArguments[s.subject], s.attribute)
		}
	}
	for _, s := range sightings {
		noneWorks := len(workingUpdates(origins, s.subject)) == 0
		switch {
		case s.cause != finding.Immutable:
		case s.origin.updates.worked[s.attribute]:
			continue
		case noneWorks && s.origin.updates.idUnknown:
			s.cause, s.method = finding.UnknownID, locate.Update
		case noneWorks && len(refusedArguments[s.subject]) > 1:
			s.cause, s.method = finding.UpdateFails, locate.Update
		}
		kept = append(kept, s)
	}
	return kept
}

// workingUpdates lists the arguments of a type that were changed in place.
func workingUpdates(origins []*origin, typeName string) (arguments []string) {
	for _, o := range origins {
		if o.Object.Type == typeName {
			arguments = slices.AppendSeq(arguments, maps.Keys(o.updates.worked))
		}
	}
	return arguments
}

// weighSuspicions judges the values that an update emptied, and that nothing configures. An API may tie one argument to
// another, so it is an error only if ordinary changes of several arguments do it, or of the only one that can change.
func weighSuspicions(sightings []sighting, origins []*origin) (kept []sighting) {
	for _, s := range sightings {
		if !s.isSuspicion {
			kept = append(kept, s)
			continue
		}
		var culprits []string
		for _, other := range sightings {
			isOrdinary := other.step.Kind == probe.Change && !probe.IsBlank(other.step.Value)
			if other.subject == s.subject && other.isLike(s) && isOrdinary && !slices.Contains(culprits, other.argument.Name) {
				culprits = append(culprits, other.argument.Name)
			}
		}
		innocent := slices.DeleteFunc(workingUpdates(origins, s.subject), func(argument string) bool {
			return argument == s.attribute || slices.Contains(culprits, argument)
		})
		isArgument := s.origin.Fields.IsSettable(s.attribute)
		switch {
		case !slices.Contains(culprits, s.argument.Name):
		case len(culprits) > len(innocent) && (isArgument || len(culprits) > 1):
			kept = append(kept, s)
		case isArgument:
			s.warning = true
			kept = append(kept, s)
		}
	}
	return kept
}

// unsettled finds the attributes that are needlessly unknown in updates, where that matters: the id, and what the
// workspace refers to. It is an error if it replaces the object that refers to it.
func unsettled(origins []*origin) (sightings []sighting) {
	for _, o := range origins {
		for _, name := range slices.Sorted(maps.Keys(o.updates.unknown)) {
			hasMoved := func(other *origin) bool { return other.Object.Type == o.Object.Type && other.updates.moved[name] }
			s := o.updates.unknown[name]
			child, link, isReferredTo := dependentOn(origins, o.Object.Type, name)
			switch {
			case slices.ContainsFunc(origins, hasMoved), !isReferredTo && name != "id":
				continue
			case isReferredTo && child.replacedByUnknown[link.Argument]:
				s.cause, s.dependent = finding.NeedlessReplace, child
				s.note = "Each update replaces " + child.Object.Address + ", whose " + link.Argument + " refers to it."
			default:
				s.warning = true
			}
			sightings = append(sightings, s)
		}
	}
	return sightings
}

// dependentOn finds an object that refers to an attribute of a type, and prefers one that an unknown value replaces.
func dependentOn(origins []*origin, typeName, attribute string) (child *origin, link probe.Link, found bool) {
	for _, o := range origins {
		for _, l := range o.Links {
			if l.To.Type == typeName && l.Attribute == attribute && (!found || o.replacedByUnknown[l.Argument]) {
				child, link, found = o, l, true
			}
		}
	}
	return child, link, found
}
