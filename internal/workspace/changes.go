package workspace

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/secret"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// changeOf words a planned change. real is false for one that changes nothing.
func changeOf(c engine.Change) (change report.Change, real bool) {
	return report.Change{Address: c.Resource.Address, Action: c.Does()}, c.Action != "read"
}

func sortChanges(changes []report.Change) []report.Change {
	slices.SortStableFunc(changes, func(a, b report.Change) int { return strings.Compare(a.Address, b.Address) })
	return changes
}

// changesMade lists what an apply did, from its messages and the states around it.
func (s *Session) changesMade(
	ctx context.Context, b build.Build, before *tfstate.State, outcome *engine.Outcome, op engine.Op,
) (changes []report.Change) {
	done := map[string]bool{}
	for _, c := range outcome.Completed {
		done[c.Resource.Address] = true
	}
	var details map[string]*tfjson.Change
	if len(engine.Addresses(outcome.Planned, report.Replace)) > 0 {
		details = s.planAgain(ctx, b, before, op)
	}
	for _, c := range outcome.Planned {
		change, real := changeOf(c)
		if !real || outcome.Err != nil && !done[change.Address] {
			continue
		}
		describeReplacement(&change, details[change.Address])
		if c.Action == report.Update || len(change.ForcedBy) > 0 {
			was, is := before.Find(change.Address), s.State().Find(change.Address)
			change.Attributes = s.stateDifferences(was, is, change.ForcedBy)
		}
		changes = append(changes, change)
	}
	return sortChanges(changes)
}

func (s *Session) stateDifferences(was, is *tfstate.Object, forcedBy []string) []report.Attribute {
	if was == nil || is == nil {
		return nil
	}
	return differences(was.Attributes, is.Attributes, forcedBy, func(name string) bool {
		return was.Sensitive(name) || is.Sensitive(name) || s.tools.Secrets().Sensitive("resource", is.Type, name)
	})
}

// planAgain returns the changes of an apply that is over, or nil. Only a saved
// plan says what forces a replacement, and most applies are faster without one.
func (s *Session) planAgain(
	ctx context.Context, b build.Build, before *tfstate.State, op engine.Op,
) map[string]*tfjson.Change {
	if err := s.serve(ctx, s.runner, b); err != nil {
		return nil
	}
	if op.PlanFile == "" {
		if s.store.Hidden() {
			return nil // It would take a clear copy of the state.
		}
		op = engine.Op{NoRefresh: true, Vars: op.Vars}
		op.State, op.PlanFile = s.Scratch("before.tfstate"), s.Scratch("again.tfplan")
		if err := os.WriteFile(op.State, before.Raw, 0o600); err != nil {
			return nil
		}
		if outcome := s.runner.Plan(ctx, op); outcome.Err != nil {
			return nil
		}
	}
	plan, err := s.runner.Show(ctx, op.PlanFile)
	if err != nil {
		return nil // The result stands without this detail.
	}
	return engine.ByAddress(plan.ResourceChanges)
}

func describeReplacement(change *report.Change, detail *tfjson.Change) {
	if detail == nil || change.Action != report.Replace {
		return
	}
	if detail.Actions.CreateBeforeDestroy() {
		change.Action = report.ReplaceFirst
	}
	for _, path := range detail.ReplacePaths {
		var names []string
		steps, _ := path.([]any)
		for _, step := range steps {
			names = append(names, fmt.Sprint(step))
		}
		change.ForcedBy = append(change.ForcedBy, strings.Join(names, "."))
	}
}

func changesPlanned(planned []engine.Change, plan *tfjson.Plan, secrets secret.Finder) (changes []report.Change) {
	details := engine.ByAddress(plan.ResourceChanges)
	for _, c := range planned {
		change, real := changeOf(c)
		detail := details[change.Address]
		if !real || detail == nil {
			continue
		}
		describeReplacement(&change, detail)
		if c.Action == report.Update || len(change.ForcedBy) > 0 {
			before, _ := detail.Before.(map[string]any)
			after, _ := detail.After.(map[string]any)
			for name := range before {
				if marked(detail.AfterUnknown, name) {
					after[name] = unknown{}
				}
			}
			change.Attributes = differences(before, after, change.ForcedBy, func(name string) bool {
				return marked(detail.BeforeSensitive, name) || marked(detail.AfterSensitive, name) ||
					secrets.Sensitive("resource", tfconf.ParseAddress(change.Address).Type(), name)
			})
		}
		changes = append(changes, change)
	}
	return sortChanges(changes)
}

type unknown struct{}

// marked reports whether a plan's mask, such as after_sensitive, is true anywhere in one attribute.
func marked(mask any, name string) bool {
	attributes, _ := mask.(map[string]any)
	text, _ := json.Marshal(attributes[name])
	return strings.Contains(string(text), "true")
}

// differences words the attributes that changed. With forcedBy, it keeps to those.
func differences(
	before, after map[string]any, forcedBy []string, sensitive func(name string) bool,
) (attributes []report.Attribute) {
	for _, name := range slices.Sorted(maps.Keys(after)) {
		forcing := slices.ContainsFunc(forcedBy, func(path string) bool { return strings.HasPrefix(path+".", name+".") })
		if reflect.DeepEqual(before[name], after[name]) || len(forcedBy) > 0 && !forcing {
			continue
		}
		attribute := report.Attribute{Name: name, Before: report.Masked, After: report.Masked}
		if !sensitive(name) {
			attribute.Before, attribute.After = display(before[name]), display(after[name])
		}
		attributes = append(attributes, attribute)
	}
	return attributes
}

func display(value any) string {
	if value == (unknown{}) {
		return "(known after apply)"
	}
	return tfstate.Display(value)
}

func outputsOf(state *tfstate.State) (outputs []report.Output) {
	for _, name := range slices.Sorted(maps.Keys(state.Outputs)) {
		output := report.Output{Name: name, Sensitive: state.Outputs[name].Sensitive}
		if !output.Sensitive {
			output.Value = state.Outputs[name].Value
		}
		outputs = append(outputs, output)
	}
	return outputs
}

func plannedOutputs(plan *tfjson.Plan) (outputs []report.Output) {
	for _, name := range slices.Sorted(maps.Keys(plan.OutputChanges)) {
		change := plan.OutputChanges[name]
		output := report.Output{Name: name, Sensitive: change.AfterSensitive != nil && change.AfterSensitive != false}
		if !output.Sensitive && change.After != nil {
			output.Value = json.RawMessage(display(change.After))
		}
		if !change.Actions.Delete() {
			outputs = append(outputs, output)
		}
	}
	return outputs
}
