package importer

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// importBlock writes an object's import block. generating says that it has no resource block.
func (j *Job) importBlock(body *hclwrite.Body, o *object, name string, generating bool) {
	block := body.AppendNewBlock("import", nil).Body()
	block.SetAttributeTraversal("to", hcl.Traversal{hcl.TraverseRoot{Name: o.Type}, hcl.TraverseAttr{Name: name}})
	if o.ID != "" {
		block.SetAttributeValue("id", cty.StringVal(o.ID))
	} else {
		block.SetAttributeRaw("identity", tfconf.Tokens(o.identity))
	}
	// With a resource block there, that one names the provider.
	if generating && !j.provider.implies(o.Type) {
		block.SetAttributeTraversal("provider", hcl.Traversal{hcl.TraverseRoot{Name: j.provider.name}})
	}
}

// Past this many failures, each one's reason is not worth a plan of its own.
const mostRetries = 25

// The engine answers no interrupt while it builds a plan's graph, which for a whole long list takes minutes.
const largestBatch = 500

// read has the engine import every object into a plan, and takes their values from there.
func (j *Job) read(ctx context.Context) error {
	defer report.Busy(j.tools.Reporter, "reading %s", report.Count(len(j.objects), "object"))()
	j.dedupe((*object).label)
	if err := j.readInBatches(ctx); err != nil {
		return err
	}
	for _, o := range j.objects {
		j.tools.Reporter.Hide(secretsIn(j.schema.Of("resource", o.Type), o.values)...)
		// An id works on every engine, and an identity only on some.
		if o.ID == "" && o.identityIsID() {
			o.ID = o.id()
		}
	}
	// A list and an id, or two forms of an id, may name one object.
	j.dedupe(func(o *object) string { return tfstate.Display(o.values) })
	return nil
}

// readInBatches reads the objects in large batches, and then those that are left in ever smaller ones.
// The engine may stop at the first failure, and its errors do not all say whose they are.
func (j *Job) readInBatches(ctx context.Context) error {
	queue, retries := slices.Collect(slices.Chunk(slices.Clone(j.objects), largestBatch)), 0
	for len(queue) > 0 && len(j.objects) > 0 && ctx.Err() == nil {
		batch := queue[0]
		queue = queue[1:]
		errs, err := j.readSome(ctx, batch)
		if err != nil {
			return err
		}
		unread := slices.DeleteFunc(slices.Clone(batch), func(o *object) bool { return o.values != nil })
		switch {
		case len(unread) == 0:
		case len(unread) == len(batch) && tripsOverFor(errs):
			if err := j.readAlone(ctx, unread); err != nil {
				return err
			}
		case len(batch) == 1:
			j.drop(j.unreadable(errs), unread...)
		case len(unread) < len(batch):
			queue = append(queue, unread)
		case retries >= mostRetries && len(errs) > 0:
			j.drop(j.unreadable(errs), unread...)
		default:
			retries++
			queue = append(queue, unread[:len(unread)/2], unread[len(unread)/2:])
		}
	}
	return nil
}

func (j *Job) unreadable(errs report.Problems) *report.Problem {
	switch {
	case len(errs) == 0:
		return &report.Problem{What: "the engine read nothing"}
	case strings.Contains(errs[0].What, "non-existent"): // The engine's word.
		return &report.Problem{
			What: "the provider finds no such object",
			Fix: "Check the id, and the account in the workspace's provider block. " +
				"The provider now runs in " + j.Out + ", which matters if it looks in its working directory.",
		}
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
	files := j.provider.files(nil)
	files["imports.tf"] = file.Bytes()
	// The engine's own configuration is of no use: it nulls secrets, and is often invalid.
	// Even then, its plan has the values.
	op := engine.Op{GenerateConfig: j.session.Scratch("generated.tf"), PlanFile: j.session.Scratch("read.tfplan")}
	defer os.Remove(op.GenerateConfig)
	defer os.Remove(op.PlanFile)
	err = j.inSandbox(ctx, files, func(runner *engine.Runner) error {
		outcome := runner.Plan(ctx, op)
		errs = j.explain(outcome)
		if _, err := os.Stat(op.PlanFile); err != nil {
			return errs
		}
		plan, err := runner.Show(ctx, op.PlanFile)
		if err != nil {
			return err
		}
		for _, resource := range resourcesIn(plan.PriorState) {
			if o := named[resource.Name]; o != nil {
				o.values = resource.AttributeValues
			}
		}
		return nil
	})
	return errs, err
}

func resourcesIn(state *tfjson.State) []*tfjson.StateResource {
	if state == nil || state.Values == nil || state.Values.RootModule == nil {
		return nil
	}
	return state.Values.RootModule.Resources
}
