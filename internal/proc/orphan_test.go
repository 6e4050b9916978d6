package proc

import (
	"slices"
	"testing"
)

func TestOrphansAmong(t *testing.T) {
	p := func(pid, parent, group int) process { return process{ID: ID{PID: pid}, parent: parent, group: group} }
	ended := func(p process) process {
		p.ended = true
		return p
	}
	first := p(1, 0, 1)
	for name, c := range map[string]struct {
		all  []process
		want []int
	}{
		"an engine and its provider":     {[]process{first, p(10, 1, 10), p(11, 10, 10)}, nil},
		"the engine is gone":             {[]process{first, p(11, 1, 10)}, []int{11}},
		"the engine has outlived tfdev":  {[]process{first, p(10, 1, 9), p(11, 10, 9)}, []int{10}},
		"a shell or a debugger ran it":   {[]process{first, p(10, 1, 10), p(11, 10, 11)}, nil},
		"it has ended too":               {[]process{first, ended(p(11, 1, 10))}, nil},
		"Windows, with the engine ended": {[]process{ended(p(10, 4, 0)), p(11, 10, 0), p(12, 11, 0)}, []int{11}},
	} {
		var got []int
		for _, orphan := range orphansAmong(c.all) {
			got = append(got, orphan.PID)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
