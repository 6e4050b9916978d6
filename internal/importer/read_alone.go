package importer

import (
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
)

// tripsOverFor reports whether the engine could not parse the configuration that it generated itself. Both engines
// leave a map's key "for" bare, take it for the keyword, and then keep none of the object's values.
func tripsOverFor(errs report.Problems) bool {
	return slices.ContainsFunc(errs, func(p *report.Problem) bool {
		return strings.Contains(p.What, "Invalid 'for' expression")
	})
}

// readAlone reads objects with the engine's import command, into a state that is thrown away. That generates no
// configuration, but takes a run for each object.
func (j *Job) readAlone(ctx context.Context, objects []*object) error {
	for _, o := range objects {
		file := hclwrite.NewEmptyFile()
		body := file.Body().AppendNewBlock("resource", []string{o.Type, "object"}).Body()
		body.SetAttributeTraversal("provider", hcl.Traversal{hcl.TraverseRoot{Name: j.provider.name}})
		files := j.provider.files(nil)
		files["object.tf"] = file.Bytes()
		err := j.inSandbox(ctx, files, func(runner *engine.Runner) error { return j.importInScratch(ctx, runner, o) })
		failure, engineFailed := errors.AsType[*engine.Failure](err)
		switch {
		case ctx.Err() != nil, err != nil && !engineFailed:
			return errors.Join(ctx.Err(), err)
		case engineFailed:
			j.drop(j.unreadable(j.explain(failure.Outcome)), o)
		case o.values == nil:
			j.drop(&report.Problem{
				What: `the engine cannot read it by its identity, as it has a map whose first key is "for"`,
				Fix:  "Give its id, as TYPE=ID or with --from.",
			}, o)
		}
	}
	return nil
}

func (j *Job) importInScratch(ctx context.Context, runner *engine.Runner, o *object) error {
	// The command takes no identity. One that is a single string is tried as the id, and compared afterwards.
	id, identity := o.ID, map[string]any{}
	if id == "" && o.identity.LengthInt() == 1 {
		for name, value := range o.identity.AsValueMap() {
			if value.Type() == cty.String && !value.IsNull() {
				id, identity[name] = value.AsString(), value.AsString()
			}
		}
	}
	if id == "" {
		return nil
	}
	path := j.session.Scratch("read.tfstate")
	defer os.Remove(path)
	_, err := runner.Output(ctx, "import", "-input=false", "-no-color", "-backup=-", "-state="+path, o.Type+".object", id)
	if err != nil {
		return err
	}
	out, err := runner.Output(ctx, "show", "-no-color", "-json", path)
	if err != nil {
		return err
	}
	var state tfjson.State
	state.UseJSONNumber(true)
	if err := state.UnmarshalJSON(out); err != nil {
		return err
	}
	for _, resource := range resourcesIn(&state) {
		isTheObject := o.ID != "" || reflect.DeepEqual(resource.IdentityValues, identity)
		if resource.Address == o.Type+".object" && isTheObject {
			o.values = resource.AttributeValues
		}
	}
	return nil
}
