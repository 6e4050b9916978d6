package generate

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/openapi"
	"github.com/tfdev/tfdev/internal/report"
)

// maxUnpicked is the most resources that a provider gets without being asked for them by name.
const maxUnpicked = 20

// choose reports what a description has, and gives the resources that were picked.
func (j Job) choose(description *openapi.Description, picks []string) ([]infer.Candidate, error) {
	candidates, skipped := infer.Discover(description)
	picked, err := pick(candidates, picks)

	found := Found{Resources: []FoundResource{}, Skipped: append([]infer.Skipped{}, skipped...), verbose: j.Verbose}
	found.isBrief = len(picks) > 0 && err == nil
	for _, c := range candidates {
		i := slices.IndexFunc(picked, func(p infer.Candidate) bool { return p.Entry.Create == c.Entry.Create })
		if i >= 0 {
			c = picked[i]
		}
		found.Resources = append(found.Resources, FoundResource{Name: c.Name, Create: c.Entry.Create, Picked: i >= 0})
	}
	j.Reporter.Report(found)
	return picked, err
}

// pick takes names, globs, and renamings of the form NEW=FOUND.
func pick(candidates []infer.Candidate, picks []string) ([]infer.Candidate, error) {
	switch {
	case len(candidates) == 0:
		return nil, &report.Problem{
			What: "found no resource in the description",
			Fix:  "A resource needs a call that creates it, and one that reads it. `tfdev new --client http` needs none.",
		}
	case len(picks) == 0 && len(candidates) > maxUnpicked:
		return nil, &report.Problem{
			What:  fmt.Sprintf("found %d resources, so pick those that the provider should have", len(candidates)),
			Fix:   fmt.Sprintf("Add --resources %s,%s, or --resources '*' for all.", candidates[0].Name, candidates[1].Name),
			Usage: true,
		}
	case len(picks) == 0:
		return candidates, nil
	}

	var picked []infer.Candidate
	for _, wanted := range picks {
		matches, err := matching(candidates, strings.TrimSpace(wanted))
		if err != nil {
			return nil, err
		}
		for _, c := range matches {
			i := slices.IndexFunc(picked, func(other infer.Candidate) bool { return other.Name == c.Name })
			if i < 0 {
				picked = append(picked, c)
			} else if picked[i].Entry.Create != c.Entry.Create {
				return nil, &report.Problem{What: "two resources would be called " + c.Name, Fix: "Rename one.", Usage: true}
			}
		}
	}
	return picked, nil
}

func matching(candidates []infer.Candidate, wanted string) ([]infer.Candidate, error) {
	newName, pattern, isRenamed := strings.Cut(wanted, "=")
	if !isRenamed {
		newName, pattern = "", wanted
	} else if err := naming.Check("resource", newName); err != nil {
		return nil, err
	}
	var matches []infer.Candidate
	var names []string
	for _, c := range candidates {
		names = append(names, c.Name)
		if isMatch, _ := path.Match(pattern, c.Name); isMatch {
			matches = append(matches, infer.Candidate{Name: cmp.Or(newName, c.Name), Entry: c.Entry})
		}
	}
	if len(matches) == 0 {
		what := fmt.Sprintf("the description has no resource %q", pattern)
		return nil, &report.Problem{What: what, Fix: apifile.Suggest(pattern, names), Usage: true}
	}
	return matches, nil
}

// Found reports the resources in a description, and the paths that are none.
type Found struct {
	Resources []FoundResource `json:"resources"`
	Skipped   []infer.Skipped `json:"skipped"`

	// isBrief means that the author has picked already, and needs only a count of the rest.
	isBrief, verbose bool
}

// A FoundResource is one that a provider could have.
type FoundResource struct {
	Name   string `json:"name"`
	Create string `json:"create"`
	Picked bool   `json:"picked"`
}

func (Found) Type() string { return "found" }

func (f Found) Lines() []report.Line {
	summary := fmt.Sprintf("found %s, and skipped %s", report.Count(len(f.Resources), "resource"),
		report.Count(len(f.Skipped), "path"))
	isFull := f.verbose || !f.isBrief
	var lines []report.Line
	if isFull {
		for _, s := range f.Skipped {
			lines = append(lines, report.Dim.Linef("  skipped %s: %s", s.Path, s.Reason))
		}
	} else {
		summary += "; --verbose lists them all"
	}
	shown := slices.DeleteFunc(slices.Clone(f.Resources), func(r FoundResource) bool { return !isFull && !r.Picked })
	width := 0
	for _, r := range shown {
		width = max(width, len(r.Name))
	}
	for _, r := range shown {
		lines = append(lines, report.Plain.Linef("  %-*s  %s", width, r.Name, r.Create))
	}
	return append(lines, report.Plain.Linef("%s", summary))
}
