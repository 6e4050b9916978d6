package acctest

import (
	"context"
	"fmt"
	"runtime"

	"github.com/tfdev/tfdev/internal/report"
)

// A selection is the tests that a job is to run.
type selection struct {
	// run is for go test's -run; empty means every test.
	run string
	// isSpare says that there are tests, but none is left for this job. That is no failure.
	isSpare bool
}

// choose narrows the job's pattern to its shard.
func (j Job) choose(ctx context.Context) (selection, error) {
	if j.Shard.isWhole() {
		return selection{run: j.Pattern}, nil
	}
	if len(readGoArgs(j.Args).only("run")) > 0 {
		return selection{}, &report.Problem{
			What:  "-run after -- would make every shard run the same tests",
			Fix:   fmt.Sprintf("Give the pattern to tfdev: tfdev test PATTERN --shard %s", j.Shard),
			Usage: true,
		}
	}
	pattern, err := parsePattern(j.Pattern)
	if err != nil {
		return selection{}, err
	}
	all, err := j.testNames(ctx)
	if err != nil {
		return selection{}, err
	}
	matched := pattern.filter(all)
	dealt := j.Shard.deal(matched)
	report.Notef(j.Reporter, "shard %s has %d of %s", j.Shard, len(dealt), report.Count(len(matched), "test"))
	chosen := selection{run: pattern.narrowedTo(dealt), isSpare: len(dealt) == 0 && len(matched) > 0}
	if len(chosen.run) > longestPattern() {
		return selection{}, &report.Problem{
			What: fmt.Sprintf("the names of %d tests are more than the %d bytes that fit on go's command line",
				len(dealt), longestPattern()),
			Fix: "Use more shards, a pattern, or fewer packages after --.",
		}
	}
	return chosen, nil
}

// longestPattern is a little under Linux's limit for one argument, or Windows' for a whole command line.
func longestPattern() int {
	if runtime.GOOS == "windows" {
		return 30_000
	}
	return 130_000
}
