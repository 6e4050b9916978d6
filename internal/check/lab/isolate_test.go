package lab

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

func TestIsolate(t *testing.T) {
	var objects []*tfstate.Object
	for _, address := range []string{"a.w", "b.x", "b.y", "b.z"} {
		objects = append(objects, &tfstate.Object{Address: address, Type: address[:1]})
	}
	// Each try that holds b.x gives the problem.
	for _, c := range []struct {
		name     string
		problem  report.Problem
		tries    string
		failures []string
	}{
		{"a warning", report.Problem{Warning: true}, "wxyz", nil},
		{"named", report.Problem{Objects: []string{"b.x"}}, "wxyz wyz", []string{"b.x false"}},
		{"not named", report.Problem{}, "wxyz w xyz x yz", []string{"b.x false"}},
		{"a crash", report.Problem{Objects: []string{"b.x", "b.y"}}, "wxyz w xyz x yz", []string{"b.x false"}},
		{"a dependency", report.Problem{Objects: []string{"c.v"}}, "wxyz w xyz x yz", []string{"b.x true"}},
	} {
		var tries, failures []string
		try := func(some []*tfstate.Object) (report.Problems, error) {
			names := ""
			for _, o := range some {
				names += o.Address[2:]
			}
			tries = append(tries, names)
			if strings.Contains(names, "x") {
				return report.Problems{&c.problem}, nil
			}
			return nil, nil
		}
		err := Isolate(t.Context(), objects, try, func(f Failure) {
			failures = append(failures, fmt.Sprint(f.Object.Address, " ", f.InDependency))
		})
		if err != nil || strings.Join(tries, " ") != c.tries || !slices.Equal(failures, c.failures) {
			t.Errorf("%s: tried %v, failed %v, and gave %v", c.name, tries, failures, err)
		}
	}
}
