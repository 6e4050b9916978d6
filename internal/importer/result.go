package importer

import (
	"fmt"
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
	// Literal are the values that look like another object's id or name, but were not linked.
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

// A Literal is an id or a name that stays as it is.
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
	// A script can loop over an empty list, but not over null.
	r := Imported{
		OK:        j.failures.Err() == nil,
		Dir:       j.Out,
		Files:     files,
		Linked:    j.last.count,
		Literal:   append([]Literal{}, j.last.literal...),
		Failed:    append([]Failed{}, j.failed...),
		Ignored:   []string{},
		Variables: []variable{},
	}
	for _, o := range j.objects {
		r.Objects = append(r.Objects, Object{o.address(), o.label()})
		for _, name := range slices.Sorted(maps.Keys(o.ignored)) {
			r.Ignored = append(r.Ignored, o.address()+"."+name)
		}
	}
	for _, v := range slices.Concat(j.provider.variables, j.last.variables) {
		if v.preset == cty.NilVal {
			r.Variables = append(r.Variables, v)
		}
	}
	return r
}

func (Imported) Type() string { return "imported" }

func (r Imported) Lines() []report.Line {
	var literals, variables []string
	for _, l := range r.Literal {
		literals = append(literals, fmt.Sprintf("%s.%s = %s: %s", l.Address, l.Attribute, l.Value, l.Why))
	}
	for _, v := range r.Variables {
		variables = append(variables, "TF_VAR_"+v.Name+", for "+v.For)
	}
	const wrote = "wrote %s in %s, with %s linked; the plan holds imports and nothing else"
	objects, references := report.Count(len(r.Objects), "object"), report.Count(r.Linked, "reference")
	lines := slices.Concat(
		[]report.Line{report.Good.Linef(wrote, objects, r.Dir, references)},
		listLines("these look like references, but stay literal:", literals),
		listLines("no configuration matches these, so their changes are ignored:", r.Ignored),
		listLines("these variables need a value, which is in no file:", variables),
	)
	if r.Applied {
		return append(lines, report.Good.Linef("recorded them in the state there; no cycle or reset destroys them"))
	}
	return append(lines, report.Dim.Linef("  To record them in its state: tfdev -C %s tf apply", r.Dir))
}

func listLines(heading string, items []string) []report.Line {
	const most = 15
	if len(items) == 0 {
		return nil
	}
	lines := []report.Line{report.Warn.Linef("%s", heading)}
	for _, item := range items[:min(len(items), most)] {
		lines = append(lines, report.Plain.Linef("    %s", item))
	}
	if len(items) > most {
		lines = append(lines, report.Dim.Linef("    and %d more; --json lists them", len(items)-most))
	}
	return lines
}
