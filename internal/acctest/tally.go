package acctest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/reach"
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
	job     Job
	pattern runPattern
	began   time.Time
	// endProgress ends the present progress line.
	endProgress func()
	// stopped is set once tfdev has ended the run, so that what follows is no failure.
	stopped bool

	// programs are the packages that have started and not ended.
	programs map[string]*program
	// running are the tests that are at work. paused are the parallel tests that wait for their turn.
	running, paused []testID
	// outputs has an entry for each test that has not ended.
	outputs map[testID]*output
	// subtestPassed has an entry for each test that had any subtest.
	subtestPassed map[testID]bool

	summary        Summary
	failures       report.Problems
	warnings       report.Problems
	compilerOutput strings.Builder
	// ended has the tests that have a result.
	ended map[testID]bool
	// stderr and exit are go test's.
	stderr strings.Builder
	exit   error
}

func newTally(j Job) *tally {
	pattern, _ := parsePattern(j.Pattern) // go test refuses a bad one.
	return &tally{
		pattern:       pattern,
		job:           j,
		began:         time.Now(),
		endProgress:   func() {},
		ended:         map[testID]bool{},
		outputs:       map[testID]*output{},
		subtestPassed: map[testID]bool{},
		programs:      map[string]*program{},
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
	if t.programs[e.Package] == nil && e.Package != "" {
		t.programs[e.Package] = &program{}
	}
	status := Status(e.Action)
	isEnd := status == Pass || status == Fail || status == Skip
	switch {
	case e.Action == "build-output":
		t.compilerOutput.WriteString(e.Output)
	case e.Action == "output":
		t.job.Reporter.Report(report.Trace{Text: strings.TrimRight(e.Output, "\n")})
		t.outputs[id].add(e.Output)
		if name == "" && e.Package != "" {
			t.programs[e.Package].read(e.Output)
		}
	case isSubtest:
		t.subtestPassed[id] = t.subtestPassed[id] || status == Pass
	case e.Action == "run":
		t.addRunning(id)
	case e.Action == "pause":
		t.paused = append(t.paused, id)
		t.removeRunning(id)
	case e.Action == "cont":
		t.paused = without(t.paused, id)
		t.addRunning(id)
	case isEnd && name != "":
		t.endTest(id, status, e.Elapsed)
	case isEnd:
		t.endPackage(e)
	}
}

// isIdle reports whether no test program is running, as far as the events so far tell.
func (t *tally) isIdle() bool { return len(t.programs) == 0 }

func (t *tally) addRunning(id testID) {
	t.running = append(t.running, id)
	t.showProgress()
}

func (t *tally) removeRunning(id testID) {
	t.running = without(t.running, id)
	t.showProgress()
}

func without(tests []testID, id testID) []testID {
	return slices.DeleteFunc(tests, func(other testID) bool { return other == id })
}

func names(tests []testID) (names []string) {
	for _, id := range tests {
		names = append(names, id.name)
	}
	return names
}

func (t *tally) showProgress() {
	text := "running the tests"
	if n := len(t.running); n == 1 {
		text = "running " + t.running[0].name
	} else if n > 1 {
		text = fmt.Sprintf("running %s and %d more", t.running[0].name, n-1)
	}
	t.say(text)
}

// say starts a new line of progress before the old one ends, so that there is no gap.
func (t *tally) say(text string) {
	endPrevious := t.endProgress
	t.endProgress = report.Busy(t.job.Reporter, "%s", text)
	endPrevious()
}

// sayWhatIsAwaited tells the user why an interrupt has not ended the run yet.
func (t *tally) sayWhatIsAwaited() {
	r := t.job.Reporter
	awaited := cmp.Or(strings.Join(names(t.running), ", "), "the tests")
	report.Notef(r, "waiting for %s to clean up; interrupt again to stop now", awaited)
	if len(t.paused) > 0 {
		report.Notef(r, "go test cannot be kept from starting the %s in its queue, so those are waited for too",
			report.Count(len(t.paused), "parallel test"))
	}
}

func (t *tally) endTest(id testID, status Status, seconds float64) {
	defer delete(t.outputs, id)
	t.removeRunning(id)
	if status == Skip && t.outputs[id].lastMessage() == turnedAway {
		return
	}
	// go passes a test none of whose subtests ran.
	subtestPassed, hadSubtests := t.subtestPassed[id]
	expectsSubtests := hadSubtests || t.pattern.asksForSubtestsOf(id.name)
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
		t.programs[id.pkg].hasFailedTest = true
		t.addFailure(id, id.name+" failed")
	}
	t.ended[id] = true
	t.job.Reporter.Report(test)
}

func (t *tally) failedToCompile() bool { return t.exit != nil && t.compilerOutput.Len() > 0 }

// cutOff returns those of some tests that a compile error or a crash has left with no result.
func (t *tally) cutOff(tests []reach.Test) []reach.Test {
	if t.exit == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(tests), func(test reach.Test) bool {
		return t.ended[testID{pkg: test.Package, name: test.Name}]
	})
}

func (t *tally) addFailure(id testID, what string) {
	t.failures = append(t.failures, t.outputs[id].problem(t.job.Project.Root, what))
}
