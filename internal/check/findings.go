package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfstate"
)

func (k *checker) pass(address string, check Check) {
	k.table.set(address, check, Result{Status: Passed})
}

func (k *checker) skip(address string, check Check, reason string) {
	k.table.set(address, check, Result{Status: Skipped, Reason: reason})
}

// fail records a finding, at the method to look at.
func (k *checker) fail(address string, check Check, result Result) {
	result.Status = Failed
	if !k.table.set(address, check, result) {
		return
	}
	resourceType := k.table.index[address].Type
	if _, found := k.code[resourceType]; !found {
		k.code[resourceType] = locate.Resource(k.tools.Project.Root, resourceType)
	}
	finding := &report.Problem{
		What:   fmt.Sprintf("%s, %s: %s", address, check, result.Reason),
		Detail: result.Detail,
		Place:  result.place,
	}
	finding.Fix = strings.TrimSpace("Look at " + string(result.Method) + ". " + result.Fix)
	if !strings.HasSuffix(finding.File, ".go") {
		finding.Place = k.code[resourceType].Place(result.Method)
	}
	for _, d := range result.Differences {
		finding.Objects = append(finding.Objects, fmt.Sprintf("%s: %s → %s", d.Name, d.Before, d.After))
	}
	k.findings = append(k.findings, finding)
}

// failWith records an error of the provider's or the engine's as a finding. The error's own fix outranks the result's.
func (k *checker) failWith(address string, check Check, cause *report.Problem, result Result) {
	if result.Reason != "" {
		result.Reason += ": "
	}
	result.Reason += cause.What
	result.Detail, result.place = cause.Detail, cause.Place
	result.Fix = cmp.Or(cause.Fix, result.Fix)
	k.fail(address, check, result)
}

// keepUnplaced adds the errors that are about no row to the findings, as they are.
func (k *checker) keepUnplaced(problems report.Problems) {
	for _, p := range problems {
		repeated := slices.ContainsFunc(k.findings, func(f *report.Problem) bool {
			return f.What == p.What && f.Detail == p.Detail
		})
		if !p.Warning && !repeated && !slices.ContainsFunc(p.Objects, k.table.has) {
			k.findings = append(k.findings, p)
			k.table.broken = true
		}
	}
}

// errorAbout returns the first error that names an address, or nil.
func errorAbout(problems report.Problems, address string) *report.Problem {
	for _, p := range problems {
		if !p.Warning && slices.Contains(p.Objects, address) {
			return p
		}
	}
	return nil
}

// firstError returns the first problem that is no warning, or else the first.
func firstError(problems report.Problems) *report.Problem {
	for _, p := range problems {
		if !p.Warning {
			return p
		}
	}
	return problems[0]
}

// shown words the first few differences, with both sides masked if either may hold a secret.
func (k *checker) shown(o *tfstate.Object, differences []difference) (attributes []report.Attribute) {
	const most = 10
	for _, d := range differences[:min(len(differences), most)] {
		attribute := report.Attribute{Name: d.name(), Before: tfstate.Display(d.before), After: tfstate.Display(d.after)}
		if mayBeSecret(k.schema.Of("resource", o.Type), o, d) {
			attribute.Before, attribute.After = mask(d.before), mask(d.after)
		}
		if d.unknown {
			attribute.After = "(known after apply)"
		}
		attributes = append(attributes, attribute)
	}
	return attributes
}

// mayBeSecret reports whether the state or the schema marks any name on the way to a difference, or inside it.
func mayBeSecret(block *tfjson.SchemaBlock, o *tfstate.Object, d difference) bool {
	if len(d.path) == 0 {
		return false
	}
	names := slices.Clone(d.path)
	tfstate.Walk([]any{d.before, d.after}, func(name string, _ any) { names = append(names, name) })
	isSensitive := func(name string) bool { return schema.Sensitive(block, name) }
	return o.Sensitive(d.path[0]) || slices.ContainsFunc(names, isSensitive)
}

func mask(value any) string {
	if value == nil {
		return "null"
	}
	return report.Masked
}
