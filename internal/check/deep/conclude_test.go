package deep

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/tfstate"
)

func TestConclude(t *testing.T) {
	o := &origin{Seed: &probe.Seed{Object: &tfstate.Object{Type: "acme_thing"}, Fields: thing}}
	// seen is a sighting in an attribute, at an update of an argument.
	seen := func(cause finding.Cause, attribute, argument string, kind probe.Kind) sighting {
		s := sighting{
			verdict: verdict{cause: cause, method: locate.Update}, subject: "acme_thing", attribute: attribute,
			origin: o, argument: &probe.Argument{Name: argument}, step: probe.Step{Kind: kind, Value: cty.True},
			first: cty.EmptyObjectVal,
		}
		s.Attribute = attribute
		return s
	}
	own := func(cause finding.Cause, kind probe.Kind) sighting { return seen(cause, "a", "a", kind) }
	emptiedBy := func(argument string) sighting {
		s := seen(finding.Erased, "b", argument, probe.Change)
		s.isSuspicion = true
		return s
	}
	refused := []sighting{own(finding.Immutable, probe.Change), seen(finding.Immutable, "b", "b", probe.Change)}
	for name, c := range map[string]struct {
		sightings []sighting
		worked    []string
		idUnknown bool
		want      string
	}{
		"what is never sent is not cleared either": {
			sightings: []sighting{own(finding.NotCleared, probe.Remove), own(finding.Ignored, probe.Change)},
			want:      "ignored a",
		},
		"a lost slash explains nothing else": {
			sightings: []sighting{own(finding.Lost, probe.Slash), own(finding.NotCleared, probe.Remove)},
			want:      "not-cleared a; lost a",
		},
		"respellings are one cause": {
			sightings: []sighting{own(finding.Trimmed, probe.Spaces), own(finding.Recased, probe.MixedCase)},
			want:      "recased a",
		},
		"refused while another works": {sightings: refused, worked: []string{"on"}, want: "immutable a; immutable b"},
		"refused, and later taken":    {sightings: refused, worked: []string{"a"}, want: "immutable b"},
		"all refused":                 {sightings: refused, want: "update-fails a; update-fails b"},
		"all refused, the id unknown": {sightings: refused, idUnknown: true, want: "unknown-id a; unknown-id b"},
		"emptied by every update": {
			sightings: []sighting{emptiedBy("a"), emptiedBy("on")}, worked: []string{"a", "on"}, want: "erased b",
		},
		"emptied by one, which the API may mean": {
			sightings: []sighting{emptiedBy("a")}, worked: []string{"a", "on"}, want: "erased b (warning)",
		},
	} {
		o.updates = updates{worked: map[string]bool{}, idUnknown: c.idUnknown}
		for _, argument := range c.worked {
			o.updates.worked[argument] = true
		}
		var got []string
		for _, s := range conclude(c.sightings, []*origin{o}, nil) {
			text := fmt.Sprint(s.cause, " ", s.attribute)
			if s.warning {
				text += " (warning)"
			}
			got = append(got, text)
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
