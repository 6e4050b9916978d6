package watch

import (
	"errors"
	"runtime"
	"syscall"

	"github.com/fsnotify/fsnotify"

	"github.com/tfdev/tfdev/internal/report"
)

// A source is the system's file events. Tests put in one that fails.
type source struct {
	events      <-chan fsnotify.Event
	failures    <-chan error
	add, remove func(dir string) error
	close       func() error
}

func newSource() (*source, error) {
	w, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	return &source{events: w.Events, failures: w.Errors, add: w.Add, remove: w.Remove, close: w.Close}, nil
}

// room counts the descriptors that watches may hold. On macOS and the BSDs, a folder's watch opens all that is in it.
type room struct {
	// limit is 0 where a watch holds none.
	limit, used int
}

func (r room) cost(entries int) int {
	if r.limit == 0 {
		return 0
	}
	return 1 + entries
}

// take reports whether there was room for n more. A negative n gives them back.
func (r *room) take(n int) bool {
	if n > 0 && r.used+n > r.limit {
		return false
	}
	r.used += n
	return true
}

var errTooManyFiles = errors.New("watches would hold more than half of the files that tfdev may have open")

// isOutOfRoom knows inotify's limit on watches, and the limits on open files of a process and of the system.
func isOutOfRoom(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
}

// closeEvents gives back all that the watches hold, which the poll, go and the engine may need.
func (w *Watcher) closeEvents(cause error) {
	_ = w.events.close() // There is nothing else to try.
	w.events = nil
	clear(w.watched)
	w.leanOnPoll(cause)
}

// leanOnPoll makes the poll quick, as some saves will bring no event, and says so once.
func (w *Watcher) leanOnPoll(cause error) {
	if w.pace == quickPoll {
		return
	}
	w.pace = quickPoll
	warning := &report.Problem{
		Warning: true,
		What:    "the system has no room to watch every folder, so tfdev polls, and may see a save a little later",
		Detail:  cause.Error(),
	}
	switch runtime.GOOS {
	case "linux":
		warning.Fix = "To end that, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances with sysctl."
	case "darwin":
		// ulimit -n is no help: Go has raised that as far as it goes.
		warning.Fix = "To end that, raise kern.maxfilesperproc and kern.maxfiles with sysctl."
	}
	w.reporter.Report(warning)
}
