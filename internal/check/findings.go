package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

func (k *checker) pass(address string, check finding.Check) {
	k.table.set(address, check, Result{Status: Passed})
}

// skip is for a check that does not apply.
func (k *checker) skip(address string, check finding.Check, reason string) {
	k.table.set(address, check, Result{Status: Skipped, Reason: reason})
}

// unknown is for one that applies, and whose answer could not be seen.
func (k *checker) unknown(address string, check finding.Check, reason string) {
	k.table.set(address, check, Result{Status: Skipped, Unknown: true, Reason: reason})
}

// fail fills a cell with findings, unless it is filled. What a finding leaves out comes from its cause and its method.
func (k *checker) fail(address string, check finding.Check, findings ...*finding.Finding) {
	if !k.table.set(address, check, Result{Status: Failed}) {
		return
	}
	cell, subject := k.table.result(address, check), k.table.index[address].Type
	for _, f := range findings {
		f.Subject, f.Addresses, f.Check = subject, []string{address}, check
		f.Reason, f.Fix = cmp.Or(f.Reason, f.Cause.Reason()), cmp.Or(f.Fix, f.Cause.Fix())
		f.Place = cmp.Or(f.Place, k.PlaceOf(f))
		cell.attributes = append(cell.attributes, f.Attributes()...)
		cell.Differences = append(cell.Differences, differencesIn(f)...)
		k.record(f)
	}
	first := findings[0]
	cell.Reason, cell.Detail, cell.Method, cell.Fix = first.Reason, first.Detail, first.Method, first.Fix
}

// record adds a finding, as a warning if the settings say so.
func (k *checker) record(f *finding.Finding) {
	address := f.Subject + ".any"
	if len(f.Addresses) > 0 {
		address = f.Addresses[0]
	}
	f.Warning = f.Warning || slices.Contains(k.Settings(address).Warn, string(f.Check))
	k.table.Findings.Add(f)
}

// differencesIn gives a finding's evidence in the form of a cell. Of a plan's two values, the planned one is the later.
func differencesIn(f *finding.Finding) (differences []report.Attribute) {
	for _, e := range f.Evidence {
		if len(e.Values) != 2 {
			continue
		}
		d := report.Attribute{Name: cmp.Or(e.At, e.Attribute), Before: e.Values[0].Text, After: e.Values[1].Text}
		if strings.HasPrefix(e.Values[0].Label, "the plan ") {
			d.Before, d.After = d.After, d.Before
		}
		differences = append(differences, d)
	}
	return differences
}

const wantedByPlan = "the plan wants"

// failWith fills a cell with an error of the provider's or the engine's. The error's own fix outranks the finding's.
func (k *checker) failWith(address string, check finding.Check, cause *report.Problem, f finding.Finding) {
	if f.Reason != "" {
		f.Reason += ": "
	}
	f.Reason += cause.What
	if f.Cause == "" || cause.Kind == report.ProviderCrashed {
		f.Cause = lab.CauseOf(cause)
	}
	f.Detail, f.Place, f.Fix = cause.Detail, lab.InCode(cause, f.Place), cmp.Or(cause.Fix, f.Fix)
	k.fail(address, check, &f)
}

// A comparison says how to word differences as findings.
type comparison struct {
	// lead comes before each cause's own reason.
	lead                string
	wantLabel, gotLabel string
	// judge names the cause of one, and the method to look at.
	judge func(delta.Difference) (finding.Cause, locate.Method)
}

// findingsOf gives one finding for each cause among some differences.
func (k *checker) findingsOf(o *tfstate.Object, differences []delta.Difference, c comparison) (list finding.List) {
	for _, d := range differences {
		cause, method := c.judge(d)
		if cause == "" {
			continue
		}
		list.Add(&finding.Finding{
			Cause: cause, Method: method, Reason: c.lead + cause.Reason(),
			Evidence: []finding.Evidence{k.Evidence(o, d, c.wantLabel, c.gotLabel)},
		})
	}
	return list
}

// keepUnplaced keeps the errors that are about no row, as they are.
func (k *checker) keepUnplaced(problems report.Problems) {
	for _, p := range problems {
		repeated := slices.ContainsFunc(k.unplaced, func(other *report.Problem) bool {
			return other.What == p.What && other.Detail == p.Detail
		})
		if !p.Warning && !repeated && !slices.ContainsFunc(p.Objects, k.table.has) {
			k.unplaced = append(k.unplaced, p)
		}
	}
}
