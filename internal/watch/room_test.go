package watch

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tfdev/tfdev/internal/report"
)

// A stub is a source that sends no events, and notes what it holds. It is also the Reporter.
type stub struct {
	report.Reporter
	// full is the folder at which it fails with err.
	full     string
	err      error
	failures chan error

	mu       sync.Mutex
	held     []string
	warnings int
}

func (s *stub) Report(report.Event) { s.change(func() { s.warnings++ }) }

func (s *stub) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *stub) open() (*source, error) {
	return &source{
		failures: s.failures,
		add: func(dir string) error {
			if filepath.Base(dir) == s.full {
				return fmt.Errorf("%q: %w", dir, s.err)
			}
			s.change(func() { s.held = append(s.held, filepath.Base(dir)) })
			return nil
		},
		remove: func(dir string) error {
			s.change(func() { s.held = slices.DeleteFunc(s.held, func(h string) bool { return h == filepath.Base(dir) }) })
			return nil
		},
		close: func() error {
			s.change(func() { s.held = nil })
			return nil
		},
	}, nil
}

func TestRoom(t *testing.T) {
	for name, c := range map[string]struct {
		room            room
		addErr, failure error
		// grow adds files to the folder small once it is watched.
		grow     int
		held     []string
		warnings int
	}{
		"free watches":          {held: []string{"big", "docs", "small", "top"}},
		"dear watches":          {room: room{limit: 100}, held: []string{"big", "small", "top"}},
		"a folder does not fit": {room: room{limit: 10}, held: []string{"small", "top"}, warnings: 1},
		"a folder outgrows it":  {room: room{limit: 10}, grow: 10, held: []string{"top"}, warnings: 1},
		"no inotify watches":    {addErr: syscall.ENOSPC, warnings: 1},
		"no descriptors":        {addErr: syscall.EMFILE, warnings: 1},
		"none in the system":    {addErr: syscall.ENFILE, warnings: 1},
		"none for a new file":   {failure: syscall.EMFILE, warnings: 1},
		"an unreadable folder":  {addErr: syscall.EACCES, held: []string{"docs", "small", "top"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := folder{T: t, dir: filepath.Join(t.TempDir(), "top")}
			f.save("small/a.go", "one")
			f.save("docs/a.md", "one")
			for i := range 10 {
				f.save(fmt.Sprintf("big/%d.go", i), "one")
			}
			s := &stub{Reporter: report.Discard, failures: make(chan error)}
			if c.addErr != nil {
				s.full, s.err = "big", c.addErr
			}
			f.w = start(t.Context(), s.open, c.room, s)
			f.w.Follow(t.Context(), []Rule{{Dir: f.dir, Suffixes: []string{".go"}, Deep: true}}, time.Now().Add(time.Hour))
			if c.failure != nil {
				s.failures <- c.failure
			}
			for i := range c.grow {
				f.save(fmt.Sprintf("small/%d.txt", i), "one")
			}
			// The second is seen by a scan that began after all of the above.
			for _, name := range []string{"big/0.go", "small/a.go"} {
				f.save(name, "longer")
				f.want(name)
			}
			s.change(func() {
				if slices.Sort(s.held); !slices.Equal(s.held, c.held) || s.warnings != c.warnings {
					t.Errorf("it holds %q after %d warnings, want %q after %d", s.held, s.warnings, c.held, c.warnings)
				}
			})
		})
	}
}
