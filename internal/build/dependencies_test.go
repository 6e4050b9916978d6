package build

import (
	"fmt"
	"testing"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// eventCount is a Reporter that counts.
type eventCount int

func (n *eventCount) Report(report.Event) { *n++ }
func (*eventCount) Hide(...string)        {}

func TestDependenciesAreBlamedOnlyWhenGoCompilesThem(t *testing.T) {
	const message = "go: downloading a v1\n"
	for compiled, want := range map[string]eventCount{
		"example.com/p/internal/a\nexample.com/p\n": 0,
		"example.com/p2\nfmt\nexample.com/p\n":      2,
	} {
		var events eventCount
		watch := &dependencyWatch{target: Target{Source: project.Source{Module: "example.com/p"}}, reporter: &events}
		fmt.Fprint(watch, message+compiled[:5])
		fmt.Fprint(watch, compiled[5:])
		watch.end()
		if events != want || string(watch.Bytes()) != message {
			t.Errorf("%q gives %d events, and leaves %q", compiled, events, watch.Bytes())
		}
	}
}
