package importer

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// An object is one thing to import, and what has been decided about its block.
type object struct {
	request
	// identity stands in for the ID of an object that a list found.
	identity cty.Value
	// values is what the provider read, as decoded JSON.
	values map[string]any
	choices
}

func (o *object) address() string { return o.Type + "." + o.Name }

// id is the id attribute, by which others refer to the object. It may differ from the import's ID.
func (o *object) id() string { return (&tfstate.Object{Attributes: o.values}).ID() }

func (o *object) label() string {
	if o.ID != "" {
		return o.ID
	}
	text, _ := ctyjson.SimpleJSONValue{Value: o.identity}.MarshalJSON()
	return string(text)
}

func (j *Job) importBlock(body *hclwrite.Body, o *object, name string, generating bool) {
	block := body.AppendNewBlock("import", nil).Body()
	block.SetAttributeTraversal("to", hcl.Traversal{hcl.TraverseRoot{Name: o.Type}, hcl.TraverseAttr{Name: name}})
	if o.ID != "" {
		block.SetAttributeValue("id", cty.StringVal(o.ID))
	} else {
		block.SetAttributeValue("identity", o.identity)
	}
	// With a resource block there, that one names the provider.
	if generating && !j.preamble.implies(o.Type) {
		block.SetAttributeTraversal("provider", hcl.Traversal{hcl.TraverseRoot{Name: j.preamble.name}})
	}
}

// Past this many failures, each one's reason is not worth a plan of its own.
const mostRetries = 25

// read has the engine import every object into a plan, and takes their values from there.
func (j *Job) read(ctx context.Context) error {
	defer report.Running(j.tools.Reporter, "reading %s", report.Count(len(j.objects), "object"))()
	j.dedupe(func(o *object) string { return o.label() })
	retries := 0
	for batches := [][]*object{slices.Clone(j.objects)}; len(batches) > 0 && len(j.objects) > 0 && ctx.Err() == nil; batches = batches[1:] {
		errs, err := j.readSome(ctx, batches[0])
		if err != nil {
			return err
		}
		unread := slices.DeleteFunc(slices.Clone(batches[0]), func(o *object) bool { return o.values != nil })
		// The engine may stop at the first failure, and its errors do not all say whose they are.
		switch {
		case len(unread) == 0:
		case len(batches[0]) == 1:
			j.drop(unread[0], j.unreadable(errs))
		case len(unread) < len(batches[0]):
			batches = append(batches, unread)
		case retries >= mostRetries && len(errs) > 0:
			for _, o := range unread {
				j.drop(o, j.unreadable(errs))
			}
		default:
			retries++
			batches = append(batches, unread[:len(unread)/2], unread[len(unread)/2:])
		}
	}
	for _, o := range j.objects {
		j.tools.Reporter.Hide(secretsIn(j.schema.Of("resource", o.Type), o.values)...)
		// An id works on every engine, and an identity only on some.
		if o.ID == "" && o.id() != "" && o.identity.LengthInt() == 1 && o.identity.AsValueSlice()[0].RawEquals(cty.StringVal(o.id())) {
			o.ID = o.id()
		}
	}
	// A list and an id, or two forms of an id, may name one object.
	j.dedupe(func(o *object) string { return tfstate.Display(o.values) })
	return nil
}

func (j *Job) unreadable(errs report.Problems) *report.Problem {
	switch {
	case len(errs) == 0:
		return &report.Problem{What: "the engine read nothing"}
	case strings.Contains(errs[0].What, "non-existent"):
		return &report.Problem{What: "the provider finds no such object", Fix: "Check the id, and the account in the workspace's provider block. The provider now runs in " + j.Out + ", which matters if it looks in its working directory."}
	}
	return errs[0]
}

// dedupe keeps the first of the objects that are alike, and a name if any of them has one.
func (j *Job) dedupe(key func(*object) string) {
	first := map[string]*object{}
	j.objects = slices.DeleteFunc(j.objects, func(o *object) bool {
		kept := first[o.Type+" "+key(o)]
		if kept == nil {
			first[o.Type+" "+key(o)] = o
		} else if kept.Name == "" {
			kept.Name = o.Name
		}
		return kept != nil
	})
}

// readSome fills in the values of those objects that the engine can read, and returns its errors.
func (j *Job) readSome(ctx context.Context, objects []*object) (errs report.Problems, err error) {
	file, named := hclwrite.NewEmptyFile(), map[string]*object{}
	for i, o := range objects {
		name := fmt.Sprint("object_", i)
		named[name] = o
		j.importBlock(file.Body(), o, name, true)
	}
	files := j.preamble.files(nil)
	files["imports.tf"] = file.Bytes()
	// The engine's own configuration is of no use: it nulls secrets, and is often invalid. Even then, its plan has the values.
	op := engine.Op{GenerateConfig: j.session.Scratch("generated.tf"), PlanFile: j.session.Scratch("read.tfplan")}
	defer os.Remove(op.GenerateConfig)
	defer os.Remove(op.PlanFile)
	err = j.rehearse(ctx, files, func(runner *engine.Runner) error {
		outcome := runner.Plan(ctx, op)
		errs = j.explain(outcome)
		if _, err := os.Stat(op.PlanFile); err != nil {
			return errs
		}
		plan, err := runner.Show(ctx, op.PlanFile)
		if err != nil {
			return err
		}
		for _, resource := range priorResources(plan) {
			if o := named[resource.Name]; o != nil {
				o.values = resource.AttributeValues
			}
		}
		return nil
	})
	return errs, err
}

func priorResources(plan *tfjson.Plan) []*tfjson.StateResource {
	if plan.PriorState == nil || plan.PriorState.Values == nil || plan.PriorState.Values.RootModule == nil {
		return nil
	}
	return plan.PriorState.Values.RootModule.Resources
}

// secretsIn returns the values that a schema marks as sensitive.
func secretsIn(block *tfjson.SchemaBlock, value any) (secrets []string) {
	for _, fields := range elements(value) {
		for name, attribute := range block.Attributes {
			if attribute.Sensitive {
				secrets = append(secrets, tfstate.Leaves(fields[name])...)
			} else if nested := attribute.AttributeNestedType; nested != nil {
				secrets = append(secrets, secretsIn(&tfjson.SchemaBlock{Attributes: nested.Attributes}, nestedItems(nested.NestingMode, fields[name]))...)
			}
		}
		for name, nested := range block.NestedBlocks {
			secrets = append(secrets, secretsIn(nested.Block, nestedItems(nested.NestingMode, fields[name]))...)
		}
	}
	return secrets
}

// nestedItems turns a map of objects into a list of them, as elements cannot tell it from one object.
func nestedItems(mode tfjson.SchemaNestingMode, value any) any {
	if keyed, ok := value.(map[string]any); ok && mode == tfjson.SchemaNestingModeMap {
		return slices.Collect(maps.Values(keyed))
	}
	return value
}

// elements returns an object, or those in a list.
func elements(value any) (objects []map[string]any) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		if fields, ok := item.(map[string]any); ok {
			objects = append(objects, fields)
		}
	}
	return objects
}
