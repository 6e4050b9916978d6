package check

import (
	"context"
	"encoding/json"
	"fmt"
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

// An importKey is what an import block knows an object by.
type importKey struct {
	argument importArgument
	value    cty.Value
}

type importArgument string

const (
	byID       importArgument = "id"
	byIdentity importArgument = "identity"
)

// checkImport imports each object by its best key, and by the next if the provider refuses that.
func (k *checker) checkImport(ctx context.Context) error {
	defer report.Running(k.tools.Reporter, "checking the import")()
	objects := k.due(Import, k.session.ProviderObjects())
	keys := map[string][]importKey{}
	for _, o := range objects {
		found, err := k.importKeys(o)
		if err != nil {
			return err
		}
		keys[o.Address] = found
		if len(found) == 0 {
			const reason = "its import id is unknown: it has no id attribute; set import_id under check.resources"
			k.skip(o.Address, Import, reason)
		}
	}
	const mostKeys = 2
	for turn := range mostKeys {
		objects = k.due(Import, objects)
		for _, o := range objects {
			own := keys[o.Address]
			k.importedBy[o.Address] = own[min(turn, len(own)-1)]
		}
		failed := func(f failure) {
			wasLastKey := turn == len(keys[f.object.Address])-1
			k.judgeFailedImport(f, wasLastKey)
		}
		if err := k.planImports(ctx, objects, k.judgeImport, failed); err != nil {
			return err
		}
	}
	return nil
}

// importKeys lists the ways to import an object, the best first.
func (k *checker) importKeys(o *tfstate.Object) (keys []importKey, _ error) {
	if pattern := k.settingsFor(o.Address).ImportID; pattern != "" {
		id, err := expandImportID(pattern, o)
		return []importKey{{byID, cty.StringVal(id)}}, err
	}
	if o.ID() != "" {
		keys = append(keys, importKey{byID, cty.StringVal(o.ID())})
	}
	var identity ctyjson.SimpleJSONValue
	if err := json.Unmarshal(o.Identity, &identity); err == nil && k.schema.ResourceIdentitySchemas[o.Type] != nil {
		keys = append(keys, importKey{byIdentity, identity.Value})
	}
	return keys, nil
}

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// expandImportID fills in a pattern such as {zone}/{id} from an object's attributes.
func expandImportID(pattern string, o *tfstate.Object) (id string, err error) {
	id = placeholder.ReplaceAllStringFunc(pattern, func(name string) string {
		values := tfstate.Leaves(o.Attributes[strings.Trim(name, "{ }")])
		if len(values) != 1 {
			err = &report.Problem{
				What: fmt.Sprintf("the import_id %q names %s, which has no single value in %s", pattern, name, o.Address),
				Fix:  "Correct it under check.resources.",
			}
		}
		return strings.Join(values, "")
	})
	return id, err
}

// planImports plans the import of each object, by its key in importedBy, into a state that lacks it.
// It changes nothing.
func (k *checker) planImports(
	ctx context.Context, objects []*tfstate.Object, imported func(*tfstate.Object, *tfjson.Change), failed func(failure),
) error {
	try := func(objects []*tfstate.Object) (report.Problems, error) {
		path := filepath.Join(k.session.Dir(), "tfdev-check-imports.tf")
		withImports := workspace.Variation{Files: map[string][]byte{path: k.importBlocks(objects)}}
		op := engine.Op{NoRefresh: true, Targets: k.targets(objects)}
		plan, problems, err := k.plan(ctx, withImports, stateWithout(k.session.State(), objects), op)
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
	}
	return isolate(ctx, objects, try, failed)
}

func (k *checker) importBlocks(objects []*tfstate.Object) []byte {
	file := hclwrite.NewEmptyFile()
	for _, o := range objects {
		to, _ := hclsyntax.ParseTraversalAbs([]byte(o.Address), "", hcl.InitialPos) // It is the state's own address.
		key := k.importedBy[o.Address]
		block := file.Body().AppendNewBlock("import", nil).Body()
		block.SetAttributeTraversal("to", to)
		block.SetAttributeValue(string(key.argument), key.value)
	}
	return file.Bytes()
}

func stateWithout(state *tfstate.State, objects []*tfstate.Object) []*tfstate.Object {
	leftOut := map[string]bool{}
	for _, o := range objects {
		leftOut[o.Address] = true
	}
	all := slices.Concat(state.Objects, state.Data)
	return slices.DeleteFunc(all, func(o *tfstate.Object) bool { return leftOut[o.Address] })
}

func (k *checker) judgeImport(o *tfstate.Object, change *tfjson.Change) {
	lost := k.lostByImport(o, change)
	if len(lost) == 0 {
		k.pass(o.Address, Import)
		return
	}
	k.fail(o.Address, Import, Result{
		Reason: "the import gives other attributes than the apply did", Differences: k.shown(o, lost), Method: locate.Read,
		Fix: "It must set every attribute from the API's answer, as an import has no earlier state to keep. " +
			"If the API never returns one, list it under ignore in check.resources.",
	})
}

// These match the words of the SDKs and the engine.
var (
	notImplemented = regexp.MustCompile(`Import Not Implemented|doesn't support import`)
	// Whatever the id, these are the provider's fault.
	importBug = regexp.MustCompile(
		`Value Conversion Error|Missing Resource (Identity|Import State)|Provider (produced|returned)`)
)

// judgeFailedImport leaves the cell empty if the next key may do better.
func (k *checker) judgeFailedImport(f failure, wasLastKey bool) {
	address, text := f.object.Address, f.cause.What+" "+f.cause.Detail
	// The plain id is only a guess at what ImportState takes.
	keyIsRight := k.settingsFor(address).ImportID != "" || k.importedBy[address].argument == byIdentity
	providerIsAtFault := keyIsRight || f.cause.Kind == report.ProviderCrashed || importBug.MatchString(text)
	switch {
	case f.inDependency:
		k.skip(address, Import, f.dependencyReason())
	case notImplemented.MatchString(text):
		k.skip(address, Import, "import is not implemented")
	case providerIsAtFault:
		k.failWith(address, Import, f.cause, Result{
			Reason: "the import fails",
			Method: locate.ImportState,
			Fix:    "It must set all that Read needs to find the object.",
		})
	case wasLastKey:
		const reason = `its import id is unknown: the plain id gives "%s"; set import_id under check.resources`
		k.skip(address, Import, fmt.Sprintf(reason, f.cause.What))
	}
}

// lostByImport returns what an import gets wrong, less what the settings ignore and the plan check has named.
func (k *checker) lostByImport(o *tfstate.Object, change *tfjson.Change) []difference {
	ignored := slices.Concat(k.settingsFor(o.Address).Ignore, k.table.attributesNamed(o.Address, Plan))
	return lost(o.Attributes, change, ignored)
}
