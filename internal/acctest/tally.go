package acctest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/report"
)

// An event is a line of go test -json.
type event struct {
	Action, Package, Test, Output string
	Elapsed                       float64
	FailedBuild                   string
}

// A testID names a top-level test. Its name is empty for what its package prints outside any test.
type testID struct{ pkg, name string }

// A tally follows go test's events.
type tally struct {
	job   Job
	began time.Time
	// endProgress ends the present progress line.
	endProgress func()
	// stopped is set once tfdev has ended the run, so that what follows is no failure.
	stopped bool

	// running names the tests that are at work. paused counts the parallel tests that wait for their turn.
	running []string
	paused  int
	// outputs has an entry for each test that has not ended.
	outputs map[testID]*output
	// subtestPassed has an entry for each test that had any subtest.
	subtestPassed map[testID]bool

	summary        Summary
	failures       report.Problems
	failedPackages map[string]bool
	compilerOutput strings.Builder
}

func newTally(j Job) *tally {
	return &tally{
		job:            j,
		began:          time.Now(),
		endProgress:    report.Busy(j.Reporter, "compiling the tests"),
		outputs:        map[testID]*output{},
		subtestPassed:  map[testID]bool{},
		failedPackages: map[string]bool{},
	}
}

func (t *tally) read(line []byte) {
	if t.stopped {
		return
	}
	var e event
	if err := json.Unmarshal(line, &e); err != nil {
		return
	}
	name, _, isSubtest := strings.Cut(e.Test, "/")
	id := testID{pkg: e.Package, name: name}
	if t.outputs[id] == nil {
		t.outputs[id] = &output{}
	}
	status := Status(e.Action)
	isEnd := status == Pass || status == Fail || status == Skip
	switch {
	case e.Action == "build-output":
		t.compilerOutput.WriteString(e.Output)
	case e.Action == "output":
		t.job.Reporter.Report(report.Trace{Text: strings.TrimRight(e.Output, "\n")})
		t.outputs[id].add(e.Output)
	case isSubtest:
		t.subtestPassed[id] = t.subtestPassed[id] || status == Pass
	case e.Action == "run":
		t.addRunning(name)
	case e.Action == "pause":
		t.paused++
		t.removeRunning(name)
	case e.Action == "cont":
		t.paused--
		t.addRunning(name)
	case isEnd && name != "":
		t.endTest(id, status, e.Elapsed)
	case status == Fail && e.FailedBuild == "":
		t.failPackage(e)
	}
}

func (t *tally) addRunning(name string) {
	t.running = append(t.running, name)
	t.showProgress()
}

func (t *tally) removeRunning(name string) {
	if i := slices.Index(t.running, name); i >= 0 {
		t.running = slices.Delete(t.running, i, i+1)
	}
	t.showProgress()
}

func (t *tally) showProgress() {
	text := "running the tests"
	if n := len(t.running); n == 1 {
		text = "running " + t.running[0]
	} else if n > 1 {
		text = fmt.Sprintf("running %s and %d more", t.running[0], n-1)
	}
	// The new line starts before the old one ends, so that there is no gap.
	endPrevious := t.endProgress
	t.endProgress = report.Busy(t.job.Reporter, "%s", text)
	endPrevious()
}

// sayWhatIsAwaited tells the user why an interrupt has not ended the run yet.
func (t *tally) sayWhatIsAwaited() {
	if len(t.running) == 0 {
		return
	}
	r := t.job.Reporter
	report.Notef(r, "waiting for %s to clean up; interrupt again to stop now", strings.Join(t.running, ", "))
	if t.paused > 0 {
		report.Notef(r, "go test cannot be kept from starting the %s in its queue, so those are waited for too",
			report.Count(t.paused, "parallel test"))
	}
}

func (t *tally) endTest(id testID, status Status, seconds float64) {
	// go passes a test none of whose subtests ran.
	subtestPassed, hadSubtests := t.subtestPassed[id]
	expectsSubtests := hadSubtests || strings.Contains(t.job.Pattern, "/")
	if status == Pass && expectsSubtests && !subtestPassed {
		status = Skip
	}
	test := Test{Name: id.name, Package: id.pkg, Status: status, Seconds: seconds}
	switch status {
	case Pass:
		t.summary.Passed++
	case Skip:
		t.summary.Skipped++
		test.Reason = t.outputs[id].lastMessage()
	case Fail:
		t.summary.Failed++
		t.failedPackages[id.pkg] = true
		t.addFailure(id, id.name+" failed")
	}
	delete(t.outputs, id)
	t.removeRunning(id.name)
	t.job.Reporter.Report(test)
}

// failPackage fails the tests that a timeout, a panic or os.Exit left with no result.
func (t *tally) failPackage(e event) {
	for _, name := range slices.Clone(t.running) {
		id := testID{pkg: e.Package, name: name}
		if t.outputs[id] != nil {
			t.endTest(id, Fail, e.Elapsed)
		}
	}
	if !t.failedPackages[e.Package] {
		t.addFailure(testID{pkg: e.Package}, e.Package+" failed outside any test")
	}
}

func (t *tally) addFailure(id testID, what string) {
	t.failures = append(t.failures, t.outputs[id].problem(t.job.Project.Root, what))
}
