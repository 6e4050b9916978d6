package check

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/check/against"
	"github.com/tfdev/tfdev/internal/check/deep"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
)

var comparing = []finding.Check{finding.Upgrade, finding.Behaviour}

// checkAgainst fills the columns that compare with an earlier build.
func (k *checker) checkAgainst(ctx context.Context, past *earlier) error {
	result, err := against.Run(ctx, k.Lab, against.Options{
		Past: past.Past, Wants: k.opts.wants, MayCopy: k.mayCopy,
		Then: func(ctx context.Context, old *lab.Lab) error { return k.markInherited(ctx, old, past.Ref) },
	})
	k.recordDifferences(result.Differences, past)
	if err != nil {
		return err
	}
	for _, row := range k.table.Resources {
		for _, check := range comparing {
			skip, isSkipped := result.Skips[against.Cell{Address: row.Address, Check: check}]
			switch {
			case k.isSkipped(row.Address, check):
				skip = against.Skip{Reason: "skipped by check.resources"}
			case !result.Compared[row.Address]:
				skip = result.Absent(row.Address)
			case !isSkipped:
				k.pass(row.Address, check)
			}
			k.table.set(row.Address, check, Result{Status: Skipped, Unknown: skip.Unknown, Reason: skip.Reason})
		}
	}
	past.isCompared = true
	report.Notef(k.Tools.Reporter, "both builds planned %s", report.Count(result.Inputs, "other configuration"))
	return nil
}

// mayCopy holds to the deep check's rule: only what was seen to be destroyed, and has no part in anything protected.
func (k *checker) mayCopy(address string) bool {
	o := k.applied.Find(address)
	return o != nil && k.of(address).leaves == "" && deep.WhyLeftAlone(k.Lab, o, k.applied) == ""
}

// markInherited runs the plain checks on the earlier build, for the types that have failed them. A port from SDKv2 is
// meant to keep every behaviour, so a bug that it keeps must not hide whether there is a difference.
func (k *checker) markInherited(ctx context.Context, old *lab.Lab, ref string) error {
	if !hasPort(old.Schema, k.Schema) {
		return nil
	}
	opts := Options{Updates: k.opts.Updates}
	for _, f := range k.table.Findings {
		if f.Fails() && f.Check != finding.Deep && old.Schema.Of("resource", f.Subject) != nil {
			opts.Types = append(opts.Types, f.Subject)
		}
	}
	if len(opts.Types) == 0 {
		return nil
	}
	earlier := &checker{Lab: old, opts: opts, seen: map[string]*sightings{}, table: Table{Checks: opts.columns()}}
	// With an error, it has found less, so more findings count as new. The comparison destroys what it leaves.
	_ = earlier.run(ctx, nil)
	k.table.Findings.MarkAlsoAt(ref, earlier.table.Findings)
	return ctx.Err()
}

// recordDifferences makes one finding of those that have the same cause in one type, less the accepted ones.
func (k *checker) recordDifferences(differences []against.Difference, past *earlier) {
	type group struct {
		subject string
		check   finding.Check
		cause   finding.Cause
	}
	var order []group
	groups, names := map[group][]against.Difference{}, map[group][]string{}
	for _, d := range differences {
		named := schema.Differences{nameDifference(d)}
		named.Accept(k.Tools.Project.Settings.Check.Accept)
		if !slices.ContainsFunc(past.behaviour, func(other schema.Difference) bool { return other.Name == named[0].Name }) {
			past.behaviour = append(past.behaviour, named[0])
		}
		if g := (group{d.Subject, d.Check, d.Cause}); !named[0].Accepted {
			order, groups[g], names[g] = append(order, g), append(groups[g], d), append(names[g], named[0].Name)
		}
	}
	for i, g := range order {
		if slices.Index(order, g) == i {
			k.recordDifference(groups[g], schema.AcceptSetting(slices.Sorted(slices.Values(names[g]))), past.Ref)
		}
	}
}

func nameDifference(d against.Difference) schema.Difference {
	path := "resource " + d.Subject
	if typeName, isData := strings.CutPrefix(d.Subject, lab.Data); isData {
		path = "data source " + typeName
	}
	path = strings.TrimSuffix(path+"."+d.Evidence.Attribute, ".")
	return schema.NewDifference(schema.Break(d.Cause), path, d.Cause.Reason())
}

var methodBehind = map[finding.Cause]locate.Method{
	finding.Changed: locate.UpgradeState, finding.OtherCreated: locate.Create, finding.OtherRead: locate.Read,
	finding.ImportLost: locate.ImportState, finding.OtherImported: locate.ImportState,
}

func (k *checker) recordDifference(alike []against.Difference, setting, ref string) {
	first := alike[0]
	f := &finding.Finding{
		Subject: first.Subject, Check: first.Check, Cause: first.Cause, Setting: setting,
		Reason: "since " + ref + ", " + first.Cause.Reason(), Fix: first.Cause.Fix(),
		Method: cmp.Or(methodBehind[first.Cause], locate.Schema),
	}
	for _, d := range alike {
		if !slices.Contains(f.Addresses, d.Address) {
			f.Addresses = append(f.Addresses, d.Address)
		}
		if len(d.Evidence.Values) > 0 && !slices.Contains(f.Attributes(), d.Evidence.Attribute) {
			f.Evidence = append(f.Evidence, d.Evidence)
		}
	}
	switch {
	case f.Cause == finding.Changed:
		f.Reason = "after an upgrade from " + ref + ", the plan is not empty"
	case f.Cause == finding.Fails && f.Check == finding.Upgrade:
		f.Reason, f.Method = "this build cannot plan over the state of "+ref, locate.UpgradeState
	case f.Cause == finding.Fails:
		f.Reason, f.Method = "this build cannot create what "+ref+" does", locate.Create
	}
	f.Place = k.PlaceOf(f)
	if p := first.Problem; p != nil {
		f.Reason, f.Detail, f.Place = f.Reason+": "+p.What, p.Detail, lab.InCode(p, f.Place)
	}
	cell := Result{
		Status: Failed, Reason: f.Reason, Detail: f.Detail, Method: f.Method, Fix: f.Fix, Differences: differencesIn(f),
	}
	for _, address := range f.Addresses {
		k.table.set(address, f.Check, cell)
	}
	k.record(f)
}

// hasPort reports whether a type has lost the optional id that SDKv2 gives to each.
func hasPort(before, after *schema.Schema) bool {
	for name, was := range before.ResourceSchemas {
		old, now := was.Block.Attributes["id"], after.Of("resource", name)
		if old != nil && old.Optional && now != nil && now.Attributes["id"] != nil && !now.Attributes["id"].Optional {
			return true
		}
	}
	return false
}
