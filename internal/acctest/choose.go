package acctest

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/reach"
	"github.com/tfdev/tfdev/internal/report"
)

// A selection is the tests that a job is to run.
type selection struct {
	// isNarrowed is false if the job's pattern alone chooses. The rest is then unset.
	isNarrowed bool
	pattern    runPattern
	tests      []reach.Test
	// focused are those of the tests that can run with texts in the place of some files.
	focused []reach.Test
	texts   map[string][]byte
}

// isSpare says that there are tests, but none is left for this job. That is no failure.
func (s selection) isSpare() bool { return s.isNarrowed && len(s.tests) == 0 }

// choose narrows the job's pattern to what its changes can reach, and then to its shard.
func (j Job) choose(ctx context.Context) (selection, error) {
	byChanges := j.Since != "" || j.History != nil
	if j.Shard.isWhole() && !byChanges {
		return selection{}, nil
	}
	if HasPattern(j.Args) {
		return selection{}, j.misplacedPattern()
	}
	pattern, err := parsePattern(j.Pattern)
	if err != nil {
		return selection{}, err
	}
	all, err := j.tests(ctx)
	if err != nil {
		return selection{}, err
	}
	matched := withNames(all, pattern.filter(namesOf(all)))
	s := selection{isNarrowed: len(matched) > 0, pattern: pattern, tests: matched}
	var a analysis
	if byChanges {
		if s.tests, a, err = j.affected(ctx, matched); err != nil {
			return selection{}, err
		}
	}
	names := namesOf(s.tests)
	if !j.Shard.isWhole() {
		dealt := j.Shard.deal(names)
		report.Notef(j.Reporter, "shard %s has %d of %s", j.Shard, len(dealt), report.Count(len(names), "test"))
		names = dealt
	}
	// -run will start every test of a chosen name in a chosen package.
	packages := packagesOf(withNames(s.tests, names))
	s.tests = slices.DeleteFunc(withNames(matched, names), func(t reach.Test) bool {
		return !slices.Contains(packages, t.Package) && len(readGoArgs(j.Args).packages) == 0
	})
	if len(pattern.narrowedTo(names)) > longestPattern() {
		return j.tooManyNames(len(names))
	}
	if j.mayFocus() {
		s.focused, s.texts = a.focus(s.tests)
	}
	return s, nil
}

// HasPattern reports whether some arguments for go test choose the tests themselves.
func HasPattern(args []string) bool { return len(readGoArgs(args).only("run")) > 0 }

func (j Job) misplacedPattern() error {
	if j.Shard.isWhole() {
		return &report.Problem{
			What:  "-run after -- would overrule the choice of the affected tests",
			Fix:   "Give the pattern to tfdev: tfdev test PATTERN --affected " + j.Since,
			Usage: true,
		}
	}
	return &report.Problem{
		What:  "-run after -- would make every shard run the same tests",
		Fix:   fmt.Sprintf("Give the pattern to tfdev: tfdev test PATTERN --shard %s", j.Shard),
		Usage: true,
	}
}

// tooManyNames runs more tests than were chosen, unless other shards would run them too.
func (j Job) tooManyNames(count int) (selection, error) {
	what := fmt.Sprintf("the names of %d tests are more than the %d bytes that fit on go's command line",
		count, longestPattern())
	if j.Shard.isWhole() {
		report.Notef(j.Reporter, "%s, so the others run too", what)
		return selection{}, nil
	}
	return selection{}, &report.Problem{What: what, Fix: "Use more shards, a pattern, or fewer packages after --."}
}

// longestPattern is a little under Linux's limit for one argument, or Windows' for a whole command line.
func longestPattern() int {
	if runtime.GOOS == "windows" {
		return 30_000
	}
	return 130_000
}

// mayFocus is false where go would not take tfdev's overlay, or would measure only the code that is left.
func (j Job) mayFocus() bool {
	flags := strings.Join(readGoArgs(j.Args).flags, " ") + " " + j.environment()["GOFLAGS"]
	isInTheWay := strings.Contains(flags, "-overlay") || strings.Contains(flags, "-cover")
	return j.History != nil && j.Project.Settings.Focus && !isInTheWay
}

// namesOf returns the tests' names, sorted, and each once.
func namesOf(tests []reach.Test) (names []string) {
	for _, t := range tests {
		names = append(names, t.Name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func packagesOf(tests []reach.Test) (packages []string) {
	for _, t := range tests {
		packages = append(packages, t.Package)
	}
	return slices.Compact(slices.Sorted(slices.Values(packages)))
}

// withNames and withoutNames take names that are sorted.
func withNames(tests []reach.Test, names []string) []reach.Test {
	return slices.DeleteFunc(slices.Clone(tests), func(t reach.Test) bool { return !isAmong(t, names) })
}

func withoutNames(tests []reach.Test, names []string) []reach.Test {
	return slices.DeleteFunc(slices.Clone(tests), func(t reach.Test) bool { return isAmong(t, names) })
}

func isAmong(t reach.Test, names []string) bool {
	_, found := slices.BinarySearch(names, t.Name)
	return found
}
