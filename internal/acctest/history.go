package acctest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/reach"
)

// A History lets each job of a watch run only the tests that the saves since the last one can reach.
// Its zero value is ready for the first.
type History struct {
	code *code
	// stamps tell when a file that is not the author's Go has changed.
	stamps map[string]string
	// again has the reason for each of the last job's tests, for one that follows no change.
	again map[reach.Test]string
	// owed are the tests that a compile error or a crash kept from running.
	owed     []reach.Test
	isRepeat bool
}

// analysis is of the changes since the last job. The first goes by git, and takes every test if it cannot.
func (h *History) analysis(ctx context.Context, j Job) (analysis, error) {
	now, err := j.readCode(ctx, h.code)
	if err != nil {
		return analysis{}, err
	}
	last, lastStamps, stamps := h.code, h.stamps, j.stampOthers(now)
	found := changes{since: "the last run", earlier: last, others: differing(lastStamps, stamps)}
	if last == nil {
		if _, err := git.Repo(j.Project.Root).Commit(ctx, "HEAD"); err != nil && j.Since == "" {
			h.code, h.stamps, h.again = now, stamps, map[reach.Test]string{}
			return analysis{since: "the start", whyAll: "is in no commit"}, nil
		}
		if found, err = j.changesSince(ctx, cmp.Or(j.Since, "HEAD"), now); err != nil {
			return analysis{}, err
		}
	}
	h.code, h.stamps = now, stamps
	h.isRepeat = last != nil && len(found.others) == 0 && maps.Equal(last.files, now.files)
	if !h.isRepeat {
		h.again = map[reach.Test]string{}
	}
	return j.analyse(now, found), nil
}

// why is the analysis's answer, or else the History's own. A nil History has none.
func (h *History) why(t reach.Test, a analysis) string {
	why := a.why(t)
	switch {
	case h == nil:
		return why
	case h.isRepeat && h.again[t] != "":
		why = "was chosen last time"
	case why == "" && slices.Contains(h.owed, t):
		why = "did not get to run last time"
	}
	h.again[t] = why
	return why
}

// stampOthers stamps the files that watch follows, beside the author's Go.
func (j Job) stampOthers(c *code) map[string]string {
	paths := j.sharedFiles(c)
	for _, p := range c.own {
		paths = slices.Concat(paths, p.embedded, p.foreign)
	}
	stamps := map[string]string{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			stamps[path] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamps
}

func differing(before, after map[string]string) (paths []string) {
	for _, path := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if before[path] != after[path] {
			paths = append(paths, path)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}
