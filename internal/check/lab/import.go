package lab

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// An ImportWay is what an import block knows the objects of a type by. The zero one is no way at all.
type ImportWay struct {
	// Pattern is the import id, with attributes in braces.
	Pattern    string
	ByIdentity bool
}

// PlainID is the way that most types have. For one with no setting, it is only a guess.
var PlainID = ImportWay{Pattern: "{id}"}

// ImportWays lists the ways to import an object, the best first.
func (l *Lab) ImportWays(o *tfstate.Object) (ways []ImportWay, _ error) {
	if pattern := l.Settings(o.Address).ImportID; pattern != "" {
		way := ImportWay{Pattern: pattern}
		_, err := way.Key(o)
		return []ImportWay{way}, err
	}
	if o.ID() != "" {
		ways = append(ways, PlainID)
	}
	byIdentity := ImportWay{ByIdentity: true}
	if _, err := byIdentity.Key(o); err == nil && l.Schema.ResourceIdentitySchemas[o.Type] != nil {
		ways = append(ways, byIdentity)
	}
	return ways, nil
}

// notImplemented matches the words of both SDKs.
var notImplemented = regexp.MustCompile(`Import Not Implemented|doesn't support import`)

// HasNoImport reports whether an error says that a type cannot be imported at all.
func HasNoImport(p *report.Problem) bool { return notImplemented.MatchString(p.What + " " + p.Detail) }

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// Key returns an object's import id, or its identity.
func (w ImportWay) Key(o *tfstate.Object) (key cty.Value, err error) {
	if w.ByIdentity {
		var identity ctyjson.SimpleJSONValue
		err = json.Unmarshal(o.Identity, &identity)
		return identity.Value, err
	}
	id := placeholder.ReplaceAllStringFunc(w.Pattern, func(name string) string {
		values := tfstate.Leaves(o.Attributes[strings.Trim(name, "{ }")])
		if len(values) != 1 {
			err = &report.Problem{
				What: fmt.Sprintf("the import_id %q names %s, which has no single value in %s", w.Pattern, name, o.Address),
				Fix:  "Correct it under check.resources.",
			}
		}
		return strings.Join(values, "")
	})
	return cty.StringVal(id), err
}

// Imports is a plan that imports objects into a state that lacks them.
type Imports struct {
	// Variation has the objects' blocks, if the workspace does not.
	workspace.Variation
	Way      func(*tfstate.Object) ImportWay
	Imported func(*tfstate.Object, *tfjson.Change)
	Failed   func(Failure)
	// Attribute, if set, names the objects in errors that the engine gives no address.
	Attribute func(report.Problems)
	// Early, if set, may have the plan already.
	Early *EarlyImport
}

// PlanImports plans them. Each object must have a key. It fails if the engine cannot plan even with no import,
// as the errors are then not the imports'.
func (l *Lab) PlanImports(ctx context.Context, objects []*tfstate.Object, imports Imports) error {
	handOver := func(plan *tfjson.Plan, objects []*tfstate.Object) {
		changes := engine.ByAddress(plan.ResourceChanges)
		for _, o := range objects {
			if change := changes[o.Address]; change != nil && change.Importing != nil {
				imports.Imported(o, change)
			}
		}
	}
	if plan := imports.Early.planOf(ctx, objects); plan != nil {
		handOver(plan, objects)
		return nil
	}
	engineWorks := false
	try := func(objects []*tfstate.Object) (report.Problems, error) {
		plan, problems, err := l.planWith(ctx, imports.Variation, importBlocks(objects, imports.Way), objects)
		if plan == nil && err == nil && !engineWorks {
			engineWorks, err = true, l.canPlan(ctx, imports.Variation)
		}
		if plan == nil {
			if imports.Attribute != nil {
				imports.Attribute(problems)
			}
			return problems, err
		}
		handOver(plan, objects)
		return nil, nil
	}
	return Isolate(ctx, objects, try, imports.Failed)
}

func (l *Lab) planWith(
	ctx context.Context, v workspace.Variation, blocks []byte, objects []*tfstate.Object,
) (*tfjson.Plan, report.Problems, error) {
	v, op := l.importing(v, blocks, objects)
	return l.Plan(ctx, v, l.Around(objects), op)
}

// importing returns what to plan for some import blocks.
func (l *Lab) importing(
	v workspace.Variation, blocks []byte, objects []*tfstate.Object,
) (workspace.Variation, engine.Op) {
	files := map[string][]byte{filepath.Join(l.Session.Dir(), "tfdev-check-imports.tf"): blocks}
	maps.Copy(files, v.Files)
	v.Files = files
	return v, engine.Op{NoRefresh: true, Targets: append(Targets(objects), "terraform_data.tfdev_nothing")}
}

func (l *Lab) canPlan(ctx context.Context, v workspace.Variation) error {
	_, problems, err := l.planWith(ctx, v, nil, nil)
	if err != nil {
		return err
	}
	return problems.Err()
}

func importBlocks(objects []*tfstate.Object, wayOf func(*tfstate.Object) ImportWay) []byte {
	file := hclwrite.NewEmptyFile()
	for _, o := range objects {
		to, _ := hclsyntax.ParseTraversalAbs([]byte(o.Address), "", hcl.InitialPos) // It is the state's own address.
		way, argument := wayOf(o), "id"
		if way.ByIdentity {
			argument = "identity"
		}
		key, _ := way.Key(o)
		block := file.Body().AppendNewBlock("import", nil).Body()
		block.SetAttributeTraversal("to", to)
		block.SetAttributeRaw(argument, tfconf.Tokens(key))
	}
	return file.Bytes()
}
