package check

import (
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/report"
)

func (r *run) readBaseline() (err error) {
	switch {
	case r.Baseline != "":
		r.baseline, err = finding.ReadBaseline(r.Baseline)
	case r.WriteBaseline != "":
		r.baseline, err = finding.ReadBaselineIfAny(r.WriteBaseline)
	}
	return err
}

// mark marks the findings that the baseline has, or is about to get.
func (r *run) mark(findings finding.List) {
	r.baseline.Mark(findings)
	for _, f := range findings {
		if !f.Known && r.WriteBaseline != "" {
			f.Known, f.JustAccepted = true, true
		}
	}
}

// noteLooked notes which of a baseline's entries a checker could have found again.
func (r *run) noteLooked(k *checker) {
	note := func(subject string, check finding.Check) {
		r.looked[finding.Entry{Subject: subject, Check: check}] = true
	}
	for _, row := range k.table.Resources {
		for check, result := range row.Results {
			if result.Status != Skipped {
				note(row.Type, check)
			}
		}
	}
	for _, subject := range k.subjects() {
		note(subject, finding.Secrets)
	}
	if k.table.Deep == nil {
		return
	}
	for _, e := range k.table.Exercised {
		if e.tried() > 0 {
			note(e.Type, finding.Deep)
		}
	}
	for _, d := range k.applied.Data {
		if r.wants(d.Type) {
			note(lab.Subject(d), finding.Deep)
		}
	}
	if len(r.Types) == 0 {
		note(lab.Provider, finding.Deep)
	}
}

// keepBaseline writes the baseline, or says which of its entries are mended.
func (r *run) keepBaseline(reporter report.Reporter) error {
	lookedFor := func(e finding.Entry) bool { return r.looked[finding.Entry{Subject: e.Subject, Check: e.Check}] }
	if r.WriteBaseline == "" {
		for _, entry := range r.baseline.Mended(r.findings, lookedFor) {
			report.Notef(reporter, "no longer found, so --write-baseline can drop it: %s", entry)
		}
		return nil
	}
	next := r.baseline.With(r.findings, lookedFor)
	if err := next.Write(r.WriteBaseline); err != nil {
		return err
	}
	report.Notef(reporter, "wrote %s to %s", report.Count(len(next.Findings), "finding"), r.WriteBaseline)
	return nil
}
