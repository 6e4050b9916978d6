package ui

import (
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/report"
)

func TestAnInterruptBlamesTheEngineOnlyWhileItRuns(t *testing.T) {
	for name, begin := range map[string]func(report.Reporter, string, ...any) func(){
		"hook": report.Busy, "build": report.Building, "engine": report.Running,
	} {
		var said strings.Builder
		u := New(Options{Out: &said, Err: &said})
		done := begin(u, "at work")
		u.Interrupted()
		done()
		if blames := strings.Contains(said.String(), "waiting for the engine"); blames != (name == "engine") {
			t.Errorf("during the %s, it said %q", name, said.String())
		}
	}
}
