// Package watch turns file events into batches of files whose content has changed.
package watch

import (
	"context"
	"errors"
	"hash/maphash"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/tfdev/tfdev/internal/report"
)

const (
	// gather lets the events of one save arrive: the truncate, the write, the rename.
	gather = 8 * time.Millisecond
	// patience is how long a file may be empty or missing in the middle of a save.
	patience = 150 * time.Millisecond
	// The poll runs this often at most, and takes at most one part in pollShare of a core.
	pollEvery = time.Second
	pollShare = 100
)

// A Watcher follows the files that its rules pick. A slow poll backs the
// events, which some mounts never send and the kernel may drop.
type Watcher struct {
	// Changes delivers sorted paths. Those not yet received add up.
	Changes <-chan []string

	follow  chan request
	r       report.Reporter
	events  *fsnotify.Watcher
	watched map[string]bool
	warned  bool
	tree    tree
}

type request struct {
	rules []Rule
	since time.Time
	files chan int
}

// Start returns a Watcher that runs until ctx ends. It has no rules yet.
func Start(ctx context.Context, r report.Reporter) *Watcher {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		r.Report(noRoom(err))
	}
	return start(ctx, events, r)
}

func start(ctx context.Context, events *fsnotify.Watcher, r report.Reporter) *Watcher {
	changes := make(chan []string)
	w := &Watcher{Changes: changes, follow: make(chan request), r: r, events: events, watched: map[string]bool{}}
	w.tree = tree{files: map[string]file{}, seed: maphash.MakeSeed(), enter: w.enter}
	go w.run(ctx, changes)
	return w
}

// Follow replaces the rules, and returns the number of files that they pick.
// A file that is new to them is a change if it was written after since.
func (w *Watcher) Follow(ctx context.Context, rules []Rule, since time.Time) int {
	req := request{rules, since, make(chan int, 1)}
	select {
	case w.follow <- req:
		return <-req.files
	case <-ctx.Done():
		return 0
	}
}

// enter watches a folder, not its files: editors save by renaming a new file over the old.
func (w *Watcher) enter(dir string) {
	if w.events == nil || w.watched[dir] {
		return
	}
	err := w.events.Add(dir)
	w.watched[dir] = err == nil
	if !w.warned && (errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE)) {
		w.warned = true
		w.r.Report(noRoom(err))
	}
}

func noRoom(err error) *report.Problem {
	return &report.Problem{
		Warning: true, What: "the system has no room for more file watches, so some saves will take a few seconds to be seen", Detail: err.Error(),
		Fix: "On Linux, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances with sysctl; elsewhere, raise `ulimit -n`.",
	}
}

func (w *Watcher) run(ctx context.Context, changes chan<- []string) {
	var (
		events     <-chan fsnotify.Event
		failures   <-chan error
		touched    = map[string]bool{}
		ready      []string
		flush      <-chan time.Time
		poll       = time.NewTimer(pollEvery)
		rescan     bool
		waitedOnce bool
	)
	if w.events != nil {
		defer w.events.Close()
		events, failures = w.events.Events, w.events.Errors
	}
	scan := func(since time.Time) {
		began := time.Now()
		ready = append(ready, w.tree.scan(since)...)
		poll.Reset(max(pollEvery, pollShare*time.Since(began)))
	}
	for {
		var deliver chan<- []string
		if len(ready) > 0 && flush == nil {
			slices.Sort(ready)
			deliver, ready = changes, slices.Compact(ready)
		}
		select {
		case <-ctx.Done():
			return
		case deliver <- ready:
			ready = nil
		case req := <-w.follow:
			if !reflect.DeepEqual(req.rules, w.tree.rules) {
				w.tree.rules = req.rules
				scan(req.since)
			}
			req.files <- len(w.tree.files)
		case event := <-events:
			switch {
			case w.isFolder(event):
				rescan = true
			case w.tree.dirs[filepath.Dir(event.Name)].match(filepath.Base(event.Name)):
				touched[event.Name] = true
			}
		case <-failures:
			// The queue overflowed, and may have held a folder's removal.
			rescan = true
			clear(w.watched)
		case <-poll.C:
			rescan = true
		case <-flush:
			if !waitedOnce && slices.ContainsFunc(slices.Collect(maps.Keys(touched)), halfSaved) {
				flush, waitedOnce = time.After(patience), true
				continue
			}
			for path := range touched {
				if w.tree.update(path, true) {
					ready = append(ready, path)
				}
			}
			if rescan {
				scan(time.Time{})
			}
			clear(touched)
			flush, rescan, waitedOnce = nil, false, false
		}
		if flush == nil && (rescan || len(touched) > 0) {
			flush = time.After(gather)
		}
	}
}

// isFolder reports whether an event makes or removes a folder that the rules reach.
func (w *Watcher) isFolder(event fsnotify.Event) bool {
	_, known := w.tree.dirs[event.Name]
	if known && event.Has(fsnotify.Remove|fsnotify.Rename|fsnotify.Create) {
		// Its watches have ended, or have moved away with it.
		for dir := range w.watched {
			if dir == event.Name || strings.HasPrefix(dir, event.Name+string(filepath.Separator)) {
				_ = w.events.Remove(dir)
				delete(w.watched, dir)
			}
		}
		return true
	}
	if event.Has(fsnotify.Create) && w.tree.dirs[filepath.Dir(event.Name)].enter(filepath.Base(event.Name)) {
		info, err := os.Stat(event.Name)
		return err == nil && info.IsDir()
	}
	return false
}

func halfSaved(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() == 0
}
