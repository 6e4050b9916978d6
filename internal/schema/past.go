package schema

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// Compare lists what a user of the past build meets in today's binary, as far as no credentials are needed to tell:
// how the schemas differ, and which old state would not load.
func (p *Past) Compare(ctx context.Context, now *Schema, binary string, env project.Env) (Differences, error) {
	builds := builds{
		old: &plugin.Unconfigured{Binary: p.Build.Path, Env: env.List()},
		new: &plugin.Unconfigured{Binary: binary, Env: env.List()},
	}
	defer builds.old.Close()
	defer builds.new.Close()
	stranded, err := builds.strandedState(ctx, p.Schema, now)
	err = errors.Join(err,
		builds.closeImplicitIDs(ctx, plugin.ValidateResource, p.Schema.ResourceSchemas, now.ResourceSchemas),
		builds.closeImplicitIDs(ctx, plugin.ValidateDataSource, p.Schema.DataSourceSchemas, now.DataSourceSchemas),
	)
	return append(stranded, Compare(p.Schema, now)...), err
}

type builds struct{ old, new *plugin.Unconfigured }

// closeImplicitIDs corrects the old schemas. SDKv2 adds an Optional id to each, and refuses a value for it. An id that
// the author declared looks the same and does take one, so only the old build can tell which it is.
func (b builds) closeImplicitIDs(ctx context.Context, call plugin.Call, before, after map[string]*tfjson.Schema) error {
	for _, name := range slices.Sorted(maps.Keys(before)) {
		was, is := idOf(before[name]), idOf(after[name])
		if !was.Optional || !was.Computed || is.Optional || is.Required {
			continue
		}
		whole := blockType(before[name].Block)
		values := map[string]cty.Value{}
		for field, t := range whole.AttributeTypes() {
			values[field] = cty.NullVal(t)
		}
		values["id"] = sample(was.AttributeType)
		config, err := msgpack.Marshal(cty.ObjectVal(values), whole)
		if err != nil {
			return err
		}
		refusals, err := b.old.Validate(ctx, call, name, config)
		if err != nil && !errors.Is(err, plugin.ErrNoAnswer) {
			return err
		}
		was.Optional = !slices.ContainsFunc(refusals, func(r plugin.Refusal) bool {
			return r.Summary == "Invalid or unknown key"
		})
	}
	return nil
}

func idOf(s *tfjson.Schema) *tfjson.SchemaAttribute {
	if s == nil || s.Block == nil || s.Block.Attributes["id"] == nil {
		return &tfjson.SchemaAttribute{}
	}
	return s.Block.Attributes["id"]
}

// Problems words the breaking differences: those that strand the state of a ref, and the rest in the words given.
func (ds Differences) Problems(ref string, rest report.Problem) (problems report.Problems) {
	stranded := report.Problem{
		What: "state that " + ref + " can load would no longer load",
		Fix: "Never lower a schema version, and give each earlier one an upgrader. " +
			"`tfdev add state-upgrader TYPE` writes one.",
	}
	for _, problem := range []*report.Problem{&stranded, &rest} {
		var names []string
		for _, d := range ds.Breaking() {
			if d.StrandsState == (problem == &stranded) {
				problem.Objects, names = append(problem.Objects, d.String()), append(names, d.Name)
			}
		}
		if len(names) > 0 {
			problem.Fix += "\n" + AcceptSetting(names)
			problems = append(problems, problem)
		}
	}
	return problems
}

// AcceptSetting says how to accept some differences, with YAML to paste.
func AcceptSetting(names []string) string {
	const form = "To accept one that is meant, put its name in tfdev.yaml:\n  check:\n    accept:\n      - "
	return form + strings.Join(slices.Compact(names), "\n      - ")
}
