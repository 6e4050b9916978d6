package generate

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/gen"
	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/learn"
	"github.com/tfdev/tfdev/internal/openapi"
	"github.com/tfdev/tfdev/internal/report"
)

// A Learner writes into api.yaml what each pass of a deep check shows, and generates the provider again.
// It applies its plans, as the next pass needs them.
type Learner struct {
	job         Job
	description *openapi.Description
	student     learn.Student
}

// Learner first brings the code up to date, since what is seen through it must be about api.yaml as it is.
func (j Job) Learner(ctx context.Context) (*Learner, error) {
	_, file, err := j.open()
	if err != nil {
		return nil, err
	}
	l := &Learner{job: j}
	if _, l.description, err = j.read(ctx, j.locationIn(file)); err != nil {
		return nil, err
	}
	return l, l.generate()
}

// Learn takes in a pass.
func (l *Learner) Learn(_ context.Context, pass probe.Pass) (next probe.Next, _ error) {
	code, file, err := l.job.open()
	if err != nil {
		return next, err
	}
	host, err := gen.FindHost(code)
	if err != nil {
		return next, err
	}
	provider, _, err := infer.Resolve(l.description, file) // generate has given its warnings.
	if err != nil {
		return next, err
	}
	prefix := host.Provider.Prefix
	facts := l.student.Study(provider, prefix, pass)
	next = whatFollows(facts, prefix)
	// What may be proposed is clear only once the provider has settled.
	isLast := !next.HasChanged && !pass.IsPartial
	facts = slices.DeleteFunc(facts, func(fact learn.Fact) bool { return fact.Standing == learn.Proposed && !isLast })
	maps.DeleteFunc(file.Proposed, func(resource string, _ map[string]apifile.Fact) bool {
		isOfIt := func(o probe.Outcome) bool { return o.Type == prefix+"_"+resource }
		return isLast && slices.ContainsFunc(pass.Outcomes, isOfIt)
	})
	if err := note(code.Plan, file, facts); err != nil {
		return next, err
	}
	l.job.Reporter.Report(learnedFrom(facts, isLast))
	if !next.HasChanged {
		return next, nil
	}
	if err := l.generate(); err != nil {
		return next, errors.Join(err, &report.Problem{
			What: apifile.Name + " has what was learned, and the code does not yet",
			Fix:  "Run `tfdev generate` once that is settled, and then `tfdev check --learn` again.",
		})
	}
	return next, nil
}

func whatFollows(facts []learn.Fact, prefix string) (next probe.Next) {
	for _, fact := range facts {
		next.HasChanged = next.HasChanged || fact.Standing != learn.Proposed
		if fact.Standing != learn.OnTrial {
			continue
		}
		if next.Only == nil {
			next.Only = map[string][]string{}
		}
		typeName := prefix + "_" + fact.Resource
		next.Only[typeName] = append(next.Only[typeName], fact.Argument)
	}
	return next
}

// note writes facts into api.yaml by themselves, so that a conflict in the code does not lose them.
func note(plan *edit.Plan, file *apifile.File, facts []learn.Fact) error {
	for _, fact := range facts {
		section := &file.Learned
		if fact.Standing == learn.Proposed {
			section = &file.Proposed
		}
		section.Note(fact.Resource, fact.Path, fact.Field, fact.Evidence)
	}
	text, err := file.WithFacts()
	if err != nil {
		return err
	}
	if _, err := apifile.Parse(apifile.Name, text); err != nil {
		return err
	}
	if err := setFile(plan, apifile.Name, text); err != nil {
		return err
	}
	return plan.Apply()
}

func (l *Learner) generate() error {
	code, file, err := l.job.open()
	if err != nil {
		return err
	}
	if err := l.job.write(code, l.description, file); err != nil {
		return err
	}
	if err := code.Plan.Apply(); err != nil {
		return err
	}
	if n := len(code.Plan.Paths()); n > 0 {
		report.Notef(l.job.Reporter, "generated %s again", report.Count(n, "file"))
	}
	for _, warning := range code.Plan.Warnings {
		l.job.Reporter.Report(&report.Problem{Warning: true, What: warning})
	}
	return nil
}
