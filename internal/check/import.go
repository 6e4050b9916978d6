package check

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// A handle is what an import block knows an object by: its argument, id or identity, and the value.
type handle struct {
	argument string
	value    cty.Value
}

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// handles lists the ways to import an object, the best first.
func (k *checker) handles(o *tfstate.Object) (all []handle, err error) {
	if pattern := k.tuning(o.Address).ImportID; pattern != "" {
		id := placeholder.ReplaceAllStringFunc(pattern, func(name string) string {
			values := tfstate.Leaves(o.Attributes[strings.Trim(name, "{ }")])
			if len(values) != 1 {
				err = &report.Problem{What: fmt.Sprintf("the import_id %q names %s, which has no single value in %s", pattern, name, o.Address), Fix: "Correct it under check.resources."}
			}
			return strings.Join(values, "")
		})
		return []handle{{"id", cty.StringVal(id)}}, err
	}
	if o.ID() != "" {
		all = append(all, handle{"id", cty.StringVal(o.ID())})
	}
	var identity ctyjson.SimpleJSONValue
	if k.schema.ResourceIdentitySchemas[o.Type] != nil && json.Unmarshal(o.Identity, &identity) == nil {
		all = append(all, handle{"identity", identity.Value})
	}
	return all, nil
}

// imports plans the import of each object into a state that lacks it. It changes nothing.
func (k *checker) imports(ctx context.Context, objects []*tfstate.Object, way map[string]handle, imported func(*tfstate.Object, *tfjson.Change), failed func(*tfstate.Object, *report.Problem, bool)) error {
	return isolate(ctx, objects, func(objects []*tfstate.Object) (report.Problems, error) {
		file, missing := hclwrite.NewEmptyFile(), map[string]bool{}
		for _, o := range objects {
			to, _ := hclsyntax.ParseTraversalAbs([]byte(o.Address), "", hcl.InitialPos)
			block := file.Body().AppendNewBlock("import", nil).Body()
			block.SetAttributeTraversal("to", to)
			block.SetAttributeValue(way[o.Address].argument, way[o.Address].value)
			missing[o.Address] = true
		}
		overlay := map[string][]byte{filepath.Join(k.Dir(), "tfdev-check-imports.tf"): file.Bytes()}
		op := engine.Op{NoRefresh: true, Targets: k.targets(objects)}
		var err error
		if op.State, err = k.stateOf(slices.DeleteFunc(slices.Concat(k.State().Objects, k.State().Data), func(o *tfstate.Object) bool { return missing[o.Address] })); err != nil {
			return nil, err
		}
		plan, problems, err := k.plan(ctx, workspace.Variation{Files: overlay}, op)
		if plan == nil {
			return problems, err
		}
		changes := engine.ByAddress(plan.ResourceChanges)
		for _, o := range objects {
			if change := changes[o.Address]; change != nil && change.Importing != nil {
				imported(o, change)
			}
		}
		return nil, nil
	}, failed)
}

// stateOf writes a state with these objects, for one command to use.
func (k *checker) stateOf(objects []*tfstate.Object) (string, error) {
	raw, err := tfstate.Compose(objects)
	if err != nil {
		return "", err
	}
	return k.Scratch("check.tfstate"), os.WriteFile(k.Scratch("check.tfstate"), raw, 0o600)
}

// lost returns what an import gets wrong. Null for zero counts only if the next plan would act on it.
func (k *checker) lost(o *tfstate.Object, change *tfjson.Change) []difference {
	// The timeouts block exists only in the configuration.
	ignored := append(k.tuning(o.Address).Ignore, "timeouts")
	if plan := k.table.index[o.Address].Results[Plan]; plan != nil {
		for _, known := range plan.Differences {
			ignored = append(ignored, known.Name)
		}
	}
	acted := diff(nil, change.Before, change.After, nil)
	return slices.DeleteFunc(diff(nil, tfstate.Undynamic(o.Attributes), tfstate.Undynamic(change.Before), nil), func(d difference) bool {
		return d.under(ignored) || d.blank() && (change.Actions.NoOp() || !slices.ContainsFunc(acted, func(a difference) bool { return a.name() == d.name() && a.after != nil }))
	})
}

var (
	notImplemented = regexp.MustCompile(`Import Not Implemented|doesn't support import`)
	// Whatever the id, these are the provider's fault.
	importBug = regexp.MustCompile(`Value Conversion Error|Missing Resource (Identity|Import State)|Provider (produced|returned)`)
)

func (k *checker) importAgain(ctx context.Context) error {
	defer report.Running(k.tools.Reporter, "checking the import")()
	ways, objects := map[string][]handle{}, k.due(Import, k.Ours())
	for _, o := range objects {
		var err error
		if ways[o.Address], err = k.handles(o); err != nil {
			return err
		} else if len(ways[o.Address]) == 0 {
			k.skip(o.Address, Import, "its import id is unknown: it has no id attribute; set import_id under check.resources")
		}
	}
	k.importedBy = map[string]handle{}
	for turn := range 2 {
		objects = k.due(Import, objects)
		for _, o := range objects {
			k.importedBy[o.Address] = ways[o.Address][min(turn, len(ways[o.Address])-1)]
		}
		err := k.imports(ctx, objects, k.importedBy, k.judgeImport, func(o *tfstate.Object, cause *report.Problem, others bool) {
			switch text := cause.What + " " + cause.Detail; {
			case others:
				k.skip(o.Address, Import, "it depends on "+cause.Objects[0]+", whose plan fails")
			case notImplemented.MatchString(text):
				k.skip(o.Address, Import, "import is not implemented")
			case cause.Kind == report.ProviderCrashed || importBug.MatchString(text) || k.tuning(o.Address).ImportID != "" || k.importedBy[o.Address].argument == "identity":
				k.failWith(o.Address, Import, locate.ImportState, "the import fails", cause, "It must set all that Read needs to find the object.")
			case turn == len(ways[o.Address])-1:
				k.skip(o.Address, Import, "its import id is unknown: the plain id gives \""+cause.What+"\"; set import_id under check.resources")
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (k *checker) judgeImport(o *tfstate.Object, change *tfjson.Change) {
	lost := k.lost(o, change)
	if len(lost) == 0 {
		k.pass(o.Address, Import)
		return
	}
	k.fail(o.Address, Import, Result{
		Reason: "the import gives other attributes than the apply did", Differences: k.words(o, lost), Method: locate.Read,
		Fix: "It must set every attribute from the API's answer, as an import has no earlier state to keep. If the API never returns one, list it under ignore in check.resources.",
	})
}
