package acctest

import (
	"bytes"
	"context"
	"slices"

	"github.com/tfdev/tfdev/internal/reach"
	"github.com/tfdev/tfdev/internal/report"
)

// An analysis is what some changes can reach.
type analysis struct {
	since   string
	program *reach.Program
	// whyAll, if set, is why every test must run. Otherwise suite and impact are set.
	whyAll string
	suite  *reach.Suite
	impact *reach.Impact
}

func (j Job) analyse(now *code, found changes) analysis {
	a := analysis{since: found.since, program: now.program()}
	var others []reach.OtherFile
	if others, a.whyAll = now.place(found.others, j.sharedFiles(now)); a.whyAll == "" {
		a.suite = a.program.Suite()
		a.impact = a.suite.Since(found.earlier.program(), others)
	}
	return a
}

func (a analysis) why(t reach.Test) string {
	if a.whyAll != "" {
		return a.whyAll
	}
	return a.impact.Why(t)
}

// affected returns those of some tests that the job's changes can reach, and says why.
func (j Job) affected(ctx context.Context, tests []reach.Test) ([]reach.Test, analysis, error) {
	a, err := j.analysis(ctx)
	if err != nil {
		return nil, a, err
	}
	result := Affected{Since: a.since, Tests: []Choice{}, Of: len(tests)}
	var chosen []reach.Test
	for _, t := range tests {
		if why := j.History.why(t, a); why != "" {
			chosen = append(chosen, t)
			result.Tests = append(result.Tests, Choice{Name: t.Name, Package: t.Package, Why: why})
		}
	}
	j.Reporter.Report(result)
	return chosen, a, nil
}

func (j Job) analysis(ctx context.Context) (analysis, error) {
	defer report.Busy(j.Reporter, "choosing the tests")()
	if j.History != nil {
		return j.History.analysis(ctx, j)
	}
	now, err := j.readCode(ctx, nil)
	if err != nil {
		return analysis{}, err
	}
	found, err := j.changesSince(ctx, j.Since, now)
	if err != nil {
		return analysis{}, err
	}
	return j.analyse(now, found), nil
}

// focus picks the tests that a focused build will do for, and returns the files that it has in another form.
// It picks none if that would not pay. -run goes by names alone, so tests of one name stay together.
func (a analysis) focus(tests []reach.Test) (picked []reach.Test, texts map[string][]byte) {
	if a.impact == nil {
		return nil, nil
	}
	needAll := namesOf(slices.DeleteFunc(slices.Clone(tests), func(t reach.Test) bool { return !a.suite.NeedsAll(t) }))
	if picked = withoutNames(tests, needAll); len(picked) == 0 {
		return nil, nil
	}
	cut := a.impact.Focus(picked)
	if cut == nil || !cut.Pays() {
		return nil, nil
	}
	texts = map[string][]byte{}
	for _, f := range a.program.Files() {
		if text := cut.Text(f); !bytes.Equal(text, f.Text) {
			texts[f.Path] = text
		}
	}
	return picked, texts
}
