package learn

import (
	"reflect"
	"strings"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// notKept is the generated provider's error for a value that the API accepts and does not keep. The state then has the
// API's value in the place of that one.
const notKept = "The API did not keep a value"

// A sample is one outcome, as far as it is about one attribute.
type sample struct {
	probe.Outcome
	// sent is nil if the attribute was left out. before and got are the API's.
	sent, before, got any
	// isSeen is false where the object that would hold the attribute was not read back.
	isSeen bool
	// isFromState says that got is a failed write's, and so is the API's only where it differs from what was sent.
	isFromState bool
}

func sampleOf(o probe.Outcome) sample {
	s := sample{Outcome: o, sent: o.Sent, before: o.Before, got: o.After}
	if o.After == nil && strings.Contains(o.Error, notKept) {
		s.got, s.isFromState = o.Saved, true
	}
	return s
}

// at gives the sample of an attribute of the object that this one is about.
func (s sample) at(name string) sample {
	isHolderSeen := s.got != nil
	s.sent, s.before, s.got = delta.At(s.sent, name), delta.At(s.before, name), delta.At(s.got, name)
	s.isSeen = isHolderSeen && (!s.isFromState || s.sent != nil && !reflect.DeepEqual(s.sent, s.got))
	return s
}

// elementsOf gives a sample for each object in a list or a map, where it is sure which came back for which.
func elementsOf(samples []sample) (elements []sample) {
	for _, s := range samples {
		add := func(sent, got any) {
			element := s
			element.sent, element.before, element.got = sent, nil, got
			elements = append(elements, element)
		}
		sentItems, _ := s.sent.([]any)
		if gotItems, _ := s.got.([]any); len(sentItems) == 1 && len(gotItems) == 1 {
			add(sentItems[0], gotItems[0])
		}
		for _, key := range keysOf(s.sent) {
			add(delta.At(s.sent, key), delta.At(s.got, key))
		}
	}
	return elements
}

// hasValue reports whether something was sent that the API could not take for nothing, and the object was read back.
func (s sample) hasValue() bool { return s.isSeen && !tfstate.Zero(s.sent) }

// isNewWithout reports whether it shows what the API holds when it is not told.
func (s sample) isNewWithout() bool { return s.isSeen && !s.InPlace && s.sent == nil }
