package acctest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// A program is what is known of one package's test program while it runs.
type program struct {
	// reachedEnd says that it printed its verdict, which a panic, a timeout or os.Exit leaves no time for.
	reachedEnd    bool
	hasFailedTest bool
	// coverage is a percentage, or empty.
	coverage string
}

var coverageLine = regexp.MustCompile(`(?:^|\t)coverage: ([\d.]+)% of statements`)

// read takes a line that was printed outside any test.
func (p *program) read(line string) {
	if line == "PASS\n" || line == "FAIL\n" {
		p.reachedEnd = true
	}
	if match := coverageLine.FindStringSubmatch(line); match != nil {
		p.coverage = match[1]
	}
}

func (t *tally) endPackage(e event) {
	defer delete(t.programs, e.Package)
	p := t.programs[e.Package]
	if percent, err := strconv.ParseFloat(p.coverage, 64); err == nil {
		t.job.Reporter.Report(Coverage{Package: e.Package, Percent: percent})
	}
	if Status(e.Action) != Fail || e.FailedBuild != "" {
		return
	}
	isElsewhere := func(id testID) bool { return id.pkg != e.Package }
	unfinished := slices.DeleteFunc(slices.Clone(t.running), isElsewhere)
	queued := slices.DeleteFunc(slices.Clone(t.paused), isElsewhere)
	t.paused = slices.DeleteFunc(t.paused, func(id testID) bool { return !isElsewhere(id) })
	if !p.reachedEnd && (p.hasFailedTest || len(unfinished) > 0) {
		t.warnings = append(t.warnings, endedEarly(e.Package, names(unfinished), names(queued)))
	}
	for _, id := range unfinished {
		t.endTest(id, Fail, e.Elapsed)
	}
	if !p.hasFailedTest {
		t.addFailure(testID{pkg: e.Package}, e.Package+" failed outside any test")
	}
}

// endedEarly tells of the tests that have no result of their own. go test names none that had yet to start.
func endedEarly(pkg string, unfinished, queued []string) *report.Problem {
	var details []string
	if len(unfinished) > 0 {
		details = append(details, "Cut short, perhaps with objects left behind: "+strings.Join(unfinished, ", "))
	}
	if len(queued) > 0 {
		details = append(details, "Still waiting for their turn: "+strings.Join(queued, ", "))
	}
	return &report.Problem{
		Warning: true,
		What:    fmt.Sprintf("the tests of %s ended early, so any that had not started never ran", pkg),
		Detail:  strings.Join(details, "\n"),
		Fix:     "Mend the failure above, or run the rest without that test: tfdev test -- -skip NAME",
	}
}
