package deep

import (
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// An observation is a step that the provider took, with what is needed to judge it.
type observation struct {
	attempt
	fields *probe.Field
	// path and kind are the step's.
	path probe.Path
	kind probe.Kind
	// held is what an import gave before the step or, for a new object, gives of a plain copy. It may be nil.
	held any
}

// A verdict is a cause, with the values that point to it.
type verdict struct {
	cause  finding.Cause
	method locate.Method
	// Difference is zero where no value is at fault. The labels say where its two sides come from.
	delta.Difference
	wantLabel, gotLabel string
	// inResult and byImport say where it was seen: in what the write gave back, or only in an import.
	inResult, byImport bool
	// isSuspicion marks a value that the configuration does not hold, and that the API may be right to have emptied.
	isSuspicion bool
}

func wroteWith(a attempt) locate.Method {
	if a.isInPlace() {
		return locate.Update
	}
	return locate.Create
}

// judge gives the first verdict for each attribute, as the later ones follow from that.
func (o observation) judge() (verdicts []verdict) {
	for _, v := range slices.Concat(o.judgePlan(), o.judgeResult(), o.judgeSecondPlan(), o.judgeImport(), o.judgeRest()) {
		isRepeat := func(earlier verdict) bool { return v.Attribute != "" && earlier.Attribute == v.Attribute }
		if v.cause != "" && !slices.ContainsFunc(verdicts, isRepeat) {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

func (o observation) isTouched(path []string) bool {
	return len(o.path) > 0 && delta.Overlap(path, o.path)
}

// judgePlan finds a replacement that only an unknown value caused.
func (o observation) judgePlan() []verdict {
	path := needlessReplacement(o.planned, o.path)
	if path == nil || o.saved == nil {
		return nil
	}
	d := delta.Difference{Path: path, Attribute: path[0], Want: delta.At(o.planned.Before, path...)}
	d.Got = delta.At(o.saved.Attributes, path...)
	return []verdict{{
		cause: finding.NeedlessReplace, method: locate.Schema, Difference: d,
		wantLabel: "before", gotLabel: "unknown in the plan, and then",
	}}
}

func (o observation) judgeResult() (verdicts []verdict) {
	if o.failure == nil || o.saved == nil {
		return nil
	}
	wrote := wroteWith(o.attempt)
	for _, d := range delta.Between(o.fields.Type, o.planned.After, o.saved.Attributes, o.planned.AfterUnknown) {
		cause := o.causeOf(d)
		verdicts = append(verdicts, verdict{
			cause: cause, method: cause.Method(wrote, wrote), Difference: d,
			wantLabel: "planned", gotLabel: string(wrote) + " gave", inResult: true,
		})
	}
	return verdicts
}

func (o observation) judgeSecondPlan() (verdicts []verdict) {
	isTainted := o.saved != nil && o.saved.Status != ""
	switch {
	case o.again == nil || o.again.Actions.NoOp() || o.failure != nil && o.isFound() || isTainted:
		return nil
	case !o.isFound():
		return []verdict{{cause: finding.NotFound, method: locate.Read}}
	}
	for _, d := range delta.Planned(o.fields.Type, o.again) {
		cause := o.causeOf(d)
		verdicts = append(verdicts, verdict{
			cause: cause, method: cause.Method(wroteWith(o.attempt), locate.Read), Difference: d,
			wantLabel: "configured", gotLabel: "Read gave",
		})
	}
	if len(verdicts) == 0 {
		return []verdict{{cause: finding.Restless, method: locate.Schema}}
	}
	return verdicts
}

// causeOf names the cause of a value that is not what was planned.
func (o observation) causeOf(d delta.Difference) finding.Cause {
	switch {
	case !o.isInPlace() && o.kind == probe.Remove && o.isTouched(d.Path):
		return d.CauseIfLeftOut()
	case !o.isInPlace():
		return d.CauseAfterCreate()
	}
	was := delta.At(o.planned.Before, d.Path...)
	cause, wasToStay := d.CauseAfterUpdate(was), !o.isTouched(d.Path) && reflect.DeepEqual(d.Want, was)
	switch {
	case d.IsBlank() || d.IsRespelling():
	case wasToStay && !o.fields.IsSettable(d.Attribute) && !tfstate.Zero(d.Got):
		return finding.NotStable
	case (cause == finding.Defaulted || cause == finding.Rewritten) && !o.fields.IsSettable(d.Attribute):
		return finding.NotStable
	case o.kind == probe.MixedCase && o.isTouched(d.Path) && len(d.Path) > len(o.path) && (d.Want == nil || d.Got == nil):
		// A map's key has gone, and another has come.
		return finding.Recased
	case wasToStay && d.Want != nil:
		return finding.Erased
	case o.kind == probe.Remove && (cause == finding.ZeroDropped || cause == finding.Ignored):
		return finding.NotCleared
	}
	return cause
}

// judgeImport finds what a Read that keeps the state's values hides from a plan.
func (o observation) judgeImport() (verdicts []verdict) {
	if o.imported == nil || !o.isFound() {
		return nil
	}
	held := o.held
	if held == nil {
		held = o.planned.Before
	}
	for _, d := range delta.Imported(o.fields.Type, o.again.Before, o.imported) {
		if !o.fields.IsSettable(d.Attribute) || o.fields.NoImportKnows(d.Attribute) {
			continue
		}
		cause := d.CauseBehindRead(delta.At(held, d.Path...), o.isInPlace())
		// A value that did not change is still what the API made of it before.
		if !o.isTouched(d.Path) && cause != finding.Erased && cause != finding.NotImported {
			continue
		}
		verdicts = append(verdicts, verdict{
			cause: cause, method: cause.Method(wroteWith(o.attempt), locate.Read), Difference: d,
			wantLabel: "the state has", gotLabel: "an import gave", byImport: true,
		})
	}
	return verdicts
}

// judgeRest finds values that an update has emptied, and that no plan would put back, as nothing configures them.
func (o observation) judgeRest() (verdicts []verdict) {
	if !o.isInPlace() || !o.isFound() {
		return nil
	}
	differences := delta.Between(o.fields.Type, o.planned.Before, o.again.Before, nil)
	if o.imported != nil && o.held != nil {
		differences = append(differences, delta.Between(o.fields.Type, o.held, o.imported.Before, nil)...)
	}
	for _, d := range differences {
		if !o.isTouched(d.Path) && !tfstate.Zero(d.Want) && tfstate.Zero(d.Got) {
			verdicts = append(verdicts, verdict{
				cause: finding.Erased, method: locate.Update, Difference: d,
				wantLabel: "before", gotLabel: "after", isSuspicion: !o.fields.IsSecret(d.Attribute),
			})
		}
	}
	return verdicts
}

// needlessReplacement returns an unknown value that forces a replacement, if nothing else does. touched is the argument
// that has changed.
func needlessReplacement(change *tfjson.Change, touched []string) []string {
	paths, unknowns := delta.ReplacePaths(change), delta.Unknowns(change.AfterUnknown)
	for _, path := range paths {
		isUnknown := slices.ContainsFunc(unknowns, func(unknown []string) bool {
			return delta.IsOrUnder(strings.Join(path, "."), strings.Join(unknown, "."))
		})
		if !isUnknown || delta.Overlap(path, touched) {
			return nil
		}
	}
	if len(paths) == 0 || len(touched) == 0 {
		return nil
	}
	return paths[0]
}

// updates is what a type's updates in place have shown, taken together.
type updates struct {
	// worked holds the arguments for which an ordinary change did.
	worked map[string]bool
	// idUnknown says that a plan left the id unknown.
	idUnknown bool
	// unknown holds one sighting for each attribute that a plan left unknown, and moved those that then changed.
	unknown map[string]sighting
	moved   map[string]bool
}

func (u *updates) note(s sighting, a attempt) {
	if u.worked == nil {
		u.worked, u.unknown, u.moved = map[string]bool{}, map[string]sighting{}, map[string]bool{}
	}
	if a.isTaken() && s.step.Kind == probe.Change {
		u.worked[s.argument.Name] = true
	}
	for _, path := range delta.Unknowns(a.planned.AfterUnknown) {
		name := strings.Join(path, ".")
		u.idUnknown = u.idUnknown || name == "id"
		if !a.isTaken() || a.saved == nil {
			continue
		}
		before, after := delta.At(a.planned.Before, path...), delta.At(a.saved.Attributes, path...)
		u.moved[name] = u.moved[name] || !reflect.DeepEqual(before, after)
		if _, noted := u.unknown[name]; !noted {
			s.attribute, s.Difference = name, delta.Difference{Path: path, Attribute: name, Want: before, Got: after}
			s.wantLabel, s.gotLabel = "before", "unknown in the plan, and then"
			u.unknown[name] = s
		}
	}
}
