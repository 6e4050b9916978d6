package importer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
)

const (
	orGiveIDs       = "Or give the ids, as TYPE=ID or with --from."
	addListResource = "Add one with `tfdev add list-resource NAME`. " + orGiveIDs
)

// resolveTypes turns the requests into objects, and sees that the types to find can be listed.
func (j *Job) resolveTypes(provider string, e *engine.Engine) error {
	// A long list repeats its types, and to look for the nearest to an unknown one is slow.
	fullNames, unknown := map[string]string{}, map[string]*report.Problem{}
	for _, r := range j.requests {
		written := r.Type
		if fullNames[written] == "" {
			fullNames[written], unknown[written] = j.resolveType(provider, written)
		}
		r.Type = fullNames[written]
		if unknown[written] != nil {
			j.fail(&object{request: r}, unknown[written])
		} else {
			j.objects = append(j.objects, &object{request: r})
		}
	}
	if len(j.listed) == 0 && !j.All {
		return nil
	}
	if e.Kind != engine.Terraform || !e.AtLeast("1.14") {
		return &report.Problem{
			What: fmt.Sprintf("finding objects needs the query command of Terraform 1.14 or later, which %s lacks", e),
			Fix:  "Name such an engine with --engine. " + orGiveIDs,
		}
	}
	if j.All {
		if err := j.listEveryType(); err != nil {
			return err
		}
	}
	for i, name := range j.listed {
		fullName, unknown := j.resolveType(provider, name)
		if unknown != nil {
			return unknown
		}
		if j.schema.ListResourceSchemas[fullName] == nil {
			return &report.Problem{
				What: fullName + " has no list resource, so its objects cannot be found",
				Fix:  addListResource,
			}
		}
		j.listed[i] = fullName
	}
	j.listed = slices.Compact(slices.Sorted(slices.Values(j.listed)))
	return nil
}

// resolveType takes a type in any case, with or without the provider's prefix.
func (j *Job) resolveType(provider, name string) (string, *report.Problem) {
	name = strings.ToLower(name)
	for _, full := range []string{name, provider + "_" + name} {
		if j.schema.ResourceSchemas[full] != nil {
			return full, nil
		}
	}
	problem := &report.Problem{What: "the provider has no resource type " + name}
	if known := slices.Sorted(maps.Keys(j.schema.ResourceSchemas)); len(known) > 0 {
		nearest := slices.MinFunc(known, func(a, b string) int {
			return levenshtein.Distance(name, a, nil) - levenshtein.Distance(name, b, nil)
		})
		problem.Fix = "Did you mean " + nearest + "?"
	}
	return name, problem
}

// listEveryType adds each type that has a list resource, and warns of the rest.
func (j *Job) listEveryType() error {
	j.listed = append(j.listed, slices.Sorted(maps.Keys(j.schema.ListResourceSchemas))...)
	if len(j.listed) == 0 {
		return &report.Problem{
			What: "the provider has no list resources, so its objects cannot be found",
			Fix:  addListResource,
		}
	}
	known := slices.Sorted(maps.Keys(j.schema.ResourceSchemas))
	unlisted := slices.DeleteFunc(known, func(name string) bool { return slices.Contains(j.listed, name) })
	if len(unlisted) > 0 {
		j.failures = append(j.failures, &report.Problem{
			Warning: true,
			What:    "these types have no list resource, so --all leaves them out",
			Objects: unlisted,
			Fix:     addListResource,
		})
	}
	return nil
}

// discover lists each type by itself, so that one whose List fails does not lose the others.
func (j *Job) discover(ctx context.Context) error {
	for _, resourceType := range j.listed {
		done := report.Busy(j.tools.Reporter, "listing %s", resourceType)
		err := errors.Join(ctx.Err(), j.list(ctx, resourceType))
		done()
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *Job) list(ctx context.Context, resourceType string) error {
	files := j.provider.files(nil)
	// Without a limit, the engine stops at 100 and does not say so.
	const query = "list %q \"all\" {\n  provider = %s\n  limit = %d\n}\n"
	files["all.tfquery.hcl"] = fmt.Appendf(nil, query, resourceType, j.provider.name, maxObjects+1)
	return j.inSandbox(ctx, files, func(runner *engine.Runner) error {
		var found []*object
		outcome := runner.Query(ctx, engine.Op{Watch: func(m engine.Message) {
			var identity ctyjson.SimpleJSONValue
			if m.Found != nil && json.Unmarshal(m.Found.Identity, &identity) == nil {
				found = append(found, &object{request: request{Type: resourceType}, identity: identity.Value})
			}
		}})
		if outcome.Err != nil {
			cause := j.explain(outcome)[0]
			j.failed = append(j.failed, Failed{Type: resourceType, Reason: cause.What})
			j.failures = append(j.failures, &report.Problem{
				What:   "cannot list " + resourceType + ": " + cause.What,
				Detail: cause.Detail,
				Fix:    "tfdev gives a list no arguments. Give this type's ids, as TYPE=ID or with --from.",
			})
			return nil //nolint:nilerr // It is among the failures.
		}
		j.objects = append(j.objects, found...)
		if len(j.objects) > maxObjects {
			return &report.Problem{
				What: "there are more than 100,000 objects",
				Fix:  "Import fewer types at a time, or give ids with --from.",
			}
		}
		return nil
	})
}
