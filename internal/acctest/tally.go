package acctest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/report"
)

// An event is a line of go test -json.
type event struct {
	Action, Package, Test, Output string
	Elapsed                       float64
	FailedBuild                   string
}

// A test's name is empty for what its package prints outside any test.
type testID struct{ pkg, name string }

// A tally follows go test's events.
type tally struct {
	root     string
	reporter report.Reporter
	began    time.Time
	// done ends the present progress line.
	done func()
	// wantsSubtests says that the pattern names some. subtestPassed has an entry for each test that had any.
	wantsSubtests bool
	subtestPassed map[testID]bool
	// paused counts the parallel tests that have yet to go on.
	paused int

	summary  Summary
	running  []string // by name; paused parallel tests are not among them
	open     map[testID]*output
	failures report.Problems
	failedIn map[string]bool // packages
	compiler strings.Builder
	// stopped is set once tfdev has ended the run, so that what follows is no failure.
	stopped bool
}

func newTally(j Job) *tally {
	return &tally{
		root: j.Project.Root, reporter: j.Reporter, began: time.Now(), done: report.Busy(j.Reporter, "compiling the tests"), wantsSubtests: strings.Contains(j.Pattern, "/"),
		open: map[testID]*output{}, failedIn: map[string]bool{}, subtestPassed: map[testID]bool{},
	}
}

func (t *tally) read(line []byte) {
	var e event
	if t.stopped || json.Unmarshal(line, &e) != nil {
		return
	}
	name, _, isSubtest := strings.Cut(e.Test, "/")
	id := testID{e.Package, name}
	if t.open[id] == nil {
		t.open[id] = &output{}
	}
	switch status := Status(e.Action); {
	case e.Action == "build-output":
		t.compiler.WriteString(e.Output)
	case e.Action == "output":
		t.reporter.Report(report.Trace{Text: strings.TrimRight(e.Output, "\n")})
		t.open[id].add(e.Output)
	case isSubtest:
		t.subtestPassed[id] = t.subtestPassed[id] || status == Pass
	case e.Action == "run", e.Action == "cont", e.Action == "pause":
		t.paused += map[string]int{"pause": 1, "cont": -1}[e.Action]
		t.setRunning(name, e.Action != "pause")
	case status != Pass && status != Fail && status != Skip:
	case name != "":
		t.endTest(id, status, e.Elapsed)
	default:
		t.endPackage(e)
	}
}

func (t *tally) setRunning(name string, running bool) {
	if i := slices.Index(t.running, name); running {
		t.running = append(t.running, name)
	} else if i >= 0 {
		t.running = slices.Delete(t.running, i, i+1)
	}
	text := "running the tests"
	if n := len(t.running); n == 1 {
		text = "running " + t.running[0]
	} else if n > 1 {
		text = fmt.Sprintf("running %s and %d more", t.running[0], n-1)
	}
	previous := t.done
	t.done = report.Busy(t.reporter, "%s", text)
	previous()
}

func (t *tally) endTest(id testID, status Status, seconds float64) {
	// go passes a test none of whose subtests ran.
	if passed, had := t.subtestPassed[id]; status == Pass && !passed && (had || t.wantsSubtests) {
		status = Skip
	}
	test := Test{Name: id.name, Package: id.pkg, Status: status, Seconds: seconds}
	switch status {
	case Pass:
		t.summary.Passed++
	case Skip:
		t.summary.Skipped++
		test.Reason = t.open[id].lastMessage()
	case Fail:
		t.summary.Failed++
		t.failedIn[id.pkg] = true
		t.failures = append(t.failures, t.open[id].problem(t.root, id.name+" failed"))
	}
	delete(t.open, id)
	t.setRunning(id.name, false)
	t.reporter.Report(test)
}

// endPackage accounts for tests that a timeout, a panic or os.Exit left with no result.
func (t *tally) endPackage(e event) {
	if Status(e.Action) != Fail || e.FailedBuild != "" {
		return
	}
	for _, name := range slices.Clone(t.running) {
		if id := (testID{e.Package, name}); t.open[id] != nil {
			t.endTest(id, Fail, e.Elapsed)
		}
	}
	if !t.failedIn[e.Package] {
		t.failures = append(t.failures, t.open[testID{pkg: e.Package}].problem(t.root, e.Package+" failed outside any test"))
	}
}

// finish reports the failures, and then the summary.
func (t *tally) finish(ctx context.Context, j Job, stderr string, exit error) error {
	t.done()
	problems := t.failures
	switch {
	case ctx.Err() != nil:
	case exit != nil && t.compiler.Len() > 0:
		problems = append(problems, build.Problems(t.root, t.compiler.String(), exit)...)
	case exit != nil && len(problems) == 0:
		problems = report.Problems{{What: "go test failed", Detail: cmp.Or(strings.TrimSpace(stderr), exit.Error())}}
	case len(problems) > 0 || t.summary.Passed > 0:
	case t.summary.Skipped > 0:
		problems = report.Problems{{What: "no test ran: every one was skipped", Fix: "See their reasons above. Credentials can come from --env-file."}}
	case j.Pattern != "":
		problems = report.Problems{{What: "no test ran: none matches " + j.Pattern, Fix: "The pattern is a regular expression, as for go test -run. Tests behind a build tag need test.tags in tfdev.yaml."}}
	default:
		problems = report.Problems{{What: "no test ran: the provider has none", Fix: "Tests behind a build tag need test.tags in tfdev.yaml."}}
	}

	const shown = 10
	for _, p := range problems[:min(len(problems), shown)] {
		t.reporter.Report(p)
	}
	if len(problems) > shown {
		report.Notef(t.reporter, "and %d more; --verbose shows all that the tests print", len(problems)-shown)
	}
	t.summary.OK, t.summary.Engine, t.summary.Seconds = len(problems) == 0 && ctx.Err() == nil, j.Engine.String(), time.Since(t.began).Seconds()
	t.reporter.Report(t.summary)
	if !t.summary.OK {
		return cmp.Or(ctx.Err(), report.ErrReported)
	}
	return nil
}
