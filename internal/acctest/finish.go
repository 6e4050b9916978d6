package acctest

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/report"
)

// finish reports the failures, and then the summary.
func (t *tally) finish(ctx context.Context) error {
	t.endProgress()
	problems := t.failures
	if ctx.Err() == nil {
		problems = append(problems, t.otherProblems()...)
	}
	const shown = 10
	r := t.job.Reporter
	for _, p := range problems[:min(len(problems), shown)] {
		r.Report(p)
	}
	if len(problems) > shown {
		report.Notef(r, "and %d more; --verbose shows all that the tests print", len(problems)-shown)
	}
	for _, warning := range t.warnings {
		r.Report(warning)
	}
	t.summary.OK = len(problems) == 0 && ctx.Err() == nil
	t.summary.Engine = t.job.Engine.String()
	t.summary.Shard = t.job.Shard.String()
	t.summary.Seconds = time.Since(t.began).Seconds()
	r.Report(t.summary)
	if !t.summary.OK {
		return cmp.Or(ctx.Err(), report.ErrReported)
	}
	return nil
}

// otherProblems returns what is wrong with a whole run, apart from its failed tests. A run that tested nothing fails.
func (t *tally) otherProblems() report.Problems {
	const tagsFix = "Tests behind a build tag need test.tags in tfdev.yaml."
	switch {
	case t.failedToCompile():
		return build.Problems(t.job.Project.Root, t.compilerOutput.String(), t.exit)
	case len(t.failures) > 0:
		return nil
	case t.exit != nil:
		detail := cmp.Or(strings.TrimSpace(t.stderr.String()), t.exit.Error())
		return report.Problems{{What: "go test failed", Detail: detail}}
	case t.summary.Passed > 0:
		return nil
	case t.summary.Skipped > 0:
		return report.Problems{{
			What: "no test ran: every one was skipped",
			Fix:  "See their reasons above. Credentials can come from --env-file.",
		}}
	case len(readGoArgs(t.job.Args).only("skip")) > 0:
		return report.Problems{{What: "no test ran: -skip left none", Fix: "Skip fewer. " + tagsFix}}
	case t.job.Pattern != "":
		return report.Problems{{
			What: "no test ran: none matches " + t.job.Pattern,
			Fix:  "The pattern is a regular expression, as for go test -run. " + tagsFix,
		}}
	}
	return report.Problems{{What: "no test ran: the provider has none", Fix: tagsFix}}
}
