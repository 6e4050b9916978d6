package docs

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/example"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
)

// Examples is what became of those under examples/.
type Examples struct {
	Valid int `json:"valid"`
	// Invalid names those with an error. Each error is also a problem of its own.
	Invalid    []string `json:"invalid"`
	PassedOver []Kept   `json:"passed_over"`
}

func (j Job) validateExamples(ctx context.Context) (Examples, report.Problems, error) {
	validator := example.Validator{
		Project:  j.Project,
		Engine:   j.Engine,
		Binary:   j.Binary,
		Env:      j.Env,
		Reporter: j.Reporter,
	}
	results, err := validator.Validate(ctx, example.Find(j.Project, j.Engine.Kind))
	all := Examples{Invalid: []string{}, PassedOver: []Kept{}}
	var problems report.Problems
	for _, r := range results {
		for _, problem := range r.Problems {
			// Most warnings only say that the example of a deprecated type uses that type.
			if !problem.Warning || j.Verbose {
				problems = append(problems, problem)
			}
		}
		switch {
		case r.Problems.Err() != nil:
			all.Invalid = append(all.Invalid, r.Example.Name)
		case r.PassedOver != "":
			all.PassedOver = append(all.PassedOver, Kept{Path: r.Example.Name, Why: Reason(r.PassedOver)})
		default:
			all.Valid++
		}
	}
	return all, problems, err
}

// typeInUse matches the start of a block, or a call of a provider's function.
var typeInUse = regexp.MustCompile(`\b(resource|data|ephemeral|action)\s+"([^"]+)"|::(\w+)\s*\(`)

// lackOfExamples warns of the types that no page shows in use. It goes by the pages,
// since a template may take its example from any file, and a hand-written page holds its own.
func (p pages) lackOfExamples(s *schema.Schema) report.Problems {
	shown := map[example.Use]bool{}
	for file, text := range p {
		if _, isPage := placeOf(file); !isPage {
			continue
		}
		for _, match := range typeInUse.FindAllStringSubmatch(text, -1) {
			if function := match[3]; function != "" {
				shown[example.Use{Kind: example.Function, Name: function}] = true
			} else {
				shown[example.Use{Kind: example.Kind(match[1]), Name: match[2]}] = true
			}
		}
	}
	var lacking []string
	for _, group := range []struct {
		kind  example.Kind
		names []string
		// file is where tfplugindocs looks for the example of a NAME.
		file string
	}{
		{example.Resource, namesOf(s.ResourceSchemas), "resources/NAME/resource.tf"},
		{example.DataSource, namesOf(s.DataSourceSchemas), "data-sources/NAME/data-source.tf"},
		{example.Ephemeral, namesOf(s.EphemeralResourceSchemas), "ephemeral-resources/NAME/ephemeral-resource.tf"},
		{example.Action, namesOf(s.ActionSchemas), "actions/NAME/action.tf"},
		{example.Function, namesOf(s.Functions), "functions/NAME/function.tf"},
	} {
		for _, name := range group.names {
			if !shown[example.Use{Kind: group.kind, Name: name}] {
				lacking = append(lacking, name+": examples/"+strings.Replace(group.file, "NAME", name, 1))
			}
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	return report.Problems{{
		Warning: true,
		What:    "no page shows an example of " + report.Count(len(lacking), "type"),
		Objects: lacking,
		Fix:     "Write it in the file that is named, or in the page if that is written by hand.",
	}}
}

func namesOf[T any](byName map[string]T) []string { return slices.Sorted(maps.Keys(byName)) }
