package importer

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/report"
)

// Imported is the result of tfdev import.
type Imported struct {
	OK      bool     `json:"ok"`
	Dir     string   `json:"dir"`
	Files   []string `json:"files"`
	Objects []Object `json:"objects"`
	Linked  int      `json:"linked"`
	// Literal are the values that look like another object's id, but were not linked.
	Literal []Literal `json:"literal"`
	// Ignored are the arguments, other than secrets, that no configuration could match.
	Ignored []string `json:"ignored"`
	// Variables are those that must be given a value.
	Variables []variable `json:"variables"`
	Failed    []Failed   `json:"failed"`
	Applied   bool       `json:"applied"`
}

// An Object is one that the workspace imports.
type Object struct {
	Address string `json:"address"`
	ID      string `json:"id"`
}

// A Literal is an id that stays as it is.
type Literal struct {
	Address   string `json:"address"`
	Attribute string `json:"attribute"`
	Value     string `json:"value"`
	Why       string `json:"why"`
}

// Failed is an object that the workspace lacks or, with no ID, a type that could not be listed.
type Failed struct {
	Type   string `json:"type"`
	ID     string `json:"id,omitempty"`
	Reason string `json:"reason"`
}

func (j *Job) result(files []string) Imported {
	r := Imported{
		OK: j.failures.Err() == nil, Dir: j.Out, Files: files, Linked: j.last.count,
		Literal: append([]Literal{}, j.last.literal...), Failed: append([]Failed{}, j.failed...), Ignored: []string{}, Variables: []variable{},
	}
	for _, o := range j.objects {
		r.Objects = append(r.Objects, Object{o.address(), o.label()})
		for _, name := range slices.Sorted(maps.Keys(o.ignored)) {
			r.Ignored = append(r.Ignored, o.address()+"."+name)
		}
	}
	for _, v := range slices.Concat(j.preamble.variables, j.last.variables) {
		if v.preset == cty.NilVal {
			r.Variables = append(r.Variables, v)
		}
	}
	return r
}

func (Imported) Type() string { return "imported" }

func (r Imported) Lines() (lines []report.Line) {
	const most = 15
	list := func(heading string, n int, item func(int) string) {
		if n > 0 {
			lines = append(lines, report.Warn.Linef("%s", heading))
		}
		for i := range min(n, most) {
			lines = append(lines, report.Plain.Linef("    %s", item(i)))
		}
		if n > most {
			lines = append(lines, report.Dim.Linef("    and %d more; --json lists them", n-most))
		}
	}
	lines = append(lines, report.Good.Linef("wrote %s in %s, with %s linked; the plan holds imports and nothing else", report.Count(len(r.Objects), "object"), r.Dir, report.Count(r.Linked, "reference")))
	list("these ids stay literal:", len(r.Literal), func(i int) string {
		return r.Literal[i].Address + "." + r.Literal[i].Attribute + " = " + r.Literal[i].Value + ": " + r.Literal[i].Why
	})
	list("no configuration matches these, so their changes are ignored:", len(r.Ignored), func(i int) string { return r.Ignored[i] })
	list("these variables need a value, which is in no file:", len(r.Variables), func(i int) string { return "TF_VAR_" + r.Variables[i].Name + ", for " + r.Variables[i].For })
	if r.Applied {
		return append(lines, report.Good.Linef("recorded them in the state there; no cycle or reset destroys them"))
	}
	return append(lines, report.Dim.Linef("  To record them in its state: tfdev -C %s tf apply", r.Dir))
}
