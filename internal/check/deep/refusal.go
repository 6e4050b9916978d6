package deep

import (
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/report"
)

var (
	// passing matches the errors that say nothing about the request.
	passing = regexp.MustCompile(`(?i)\b(429|50[234])\b|time(d )?out|deadline|rate limit|too many|connection|try again`)
	// rejection matches those that an API gives before it makes anything.
	rejection = regexp.MustCompile(`(?i)\b4(00|04|09|22)\b|invalid|not (a )?valid|must|cannot be|unknown|unsupported|` +
		`not (allowed|supported|found)|required|exists|in use|taken|missing|illegal|malformed|bad request|unprocessable`)
	// unchangeable matches those that are about the change, and not the value.
	unchangeable = regexp.MustCompile(`(?i)immutable|read.?only|can(not|'t) be (changed|modified|updated)`)
	taken        = regexp.MustCompile(`(?i)\b409\b|exists|duplicate|conflict|taken|in use`)
)

// isPassing reports whether an error says nothing about a lane's step. One that names another lane's object comes from
// a provider that lists its neighbours, while those come and go.
func (r *run) isPassing(l *lane, p *report.Problem) bool {
	others := strings.ReplaceAll(strings.ToLower(p.What+p.Detail), l.word, "")
	return passing.MatchString(inShort(p)) || strings.Contains(others, Prefix(r.Outline.Seed))
}

// IsRejection reports whether the error of a Create says that nothing was made.
func IsRejection(p *report.Problem) bool { return !lab.IsBug(p) && rejection.MatchString(inShort(p)) }

// followFailedCreate looks into whether a Create that saved nothing has made something. If the name was not at issue,
// it creates again under that name, with values that are known to work.
func (r *run) followFailedCreate(l *lane, step probe.Step, failed sighting) {
	l.record, l.held, l.imported = nil, cty.NilVal, nil
	isRefusal := !lab.IsBug(failed.problem)
	mayRetry := isRefusal && step.Kind != probe.Setup && l.argument.Care != probe.Name && probe.IsNamed(l.base)
	if !mayRetry || r.Code(l.origin.Object.Type).IsStateOnly() {
		r.noteFailedCreate(l, failed.problem)
		return
	}
	l.failedCreate = &failed
	l.steps = append([]probe.Step{{Kind: probe.Setup, Value: l.argument.Present()}}, l.steps...)
}

// noteFailedCreate goes by the error alone to tell whether a Create may have left an object.
func (r *run) noteFailedCreate(l *lane, failure *report.Problem) {
	switch {
	case r.Code(l.origin.Object.Type).IsStateOnly():
		// There is nowhere that it could have left anything.
	case IsRejection(failure):
		r.Refused++
	default:
		l.mayHaveLeft = true
	}
}

// judgeEarlierCreate looks at the Create that followFailedCreate asked for.
func (r *run) judgeEarlierCreate(l *lane, a attempt) {
	failed := l.failedCreate
	l.failedCreate = nil
	switch {
	case failed == nil:
	case a.failure == nil:
		r.Refused++
	case taken.MatchString(inShort(a.failure)):
		failed.note = "A second Create under that name then said: " + inShort(a.failure)
		r.sightings, l.mayHaveLeft = append(r.sightings, *failed), true
	case rejection.MatchString(inShort(failed.problem)) && rejection.MatchString(inShort(a.failure)):
		// The values that were to work are refused too, as in a block that tfdev invented.
		r.Refused++
	default:
		l.mayHaveLeft = true
	}
}
