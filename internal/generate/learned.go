package generate

import (
	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/learn"
	"github.com/tfdev/tfdev/internal/report"
)

// Learned reports what one pass of check --learn has put in api.yaml.
type Learned struct {
	Facts []LearnedFact `json:"facts"`
	// Settled says that no pass follows.
	Settled bool `json:"settled"`
}

// A LearnedFact is one key of one field.
type LearnedFact struct {
	Resource string `json:"resource"`
	Field    string `json:"field"`
	// Says is the key and its value, in YAML.
	Says     string         `json:"says"`
	Standing learn.Standing `json:"standing"`
	Evidence string         `json:"evidence"`
}

func learnedFrom(facts []learn.Fact, isLast bool) Learned {
	learned := Learned{Facts: []LearnedFact{}, Settled: isLast}
	for _, f := range facts {
		learned.Facts = append(learned.Facts, LearnedFact{f.Resource, f.Path, f.Field.String(), f.Standing, f.Evidence})
	}
	return learned
}

func (Learned) Type() string { return "learned" }

func (l Learned) Lines() (lines []report.Line) {
	for _, f := range l.Facts {
		tone, verb := report.Good, "learned"
		switch f.Standing {
		case learn.OnTrial:
			tone, verb = report.Plain, "trying"
		case learn.Proposed:
			tone, verb = report.Warn, "proposed"
		}
		lines = append(lines,
			tone.Linef("%s for %s, %s: %s", verb, f.Resource, f.Field, f.Says), report.Dim.Linef("    %s", f.Evidence))
	}
	switch {
	case l.Settled && len(l.Facts) > 0:
		const advice = "A proposal has no effect until you put it under fields in %s. There is nothing more to learn."
		lines = append(lines, report.Plain.Linef(advice, apifile.Name))
	case l.Settled:
		lines = append(lines, report.Plain.Linef("There is nothing more to learn."))
	}
	return lines
}
