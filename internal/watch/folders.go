package watch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/fsnotify/fsnotify"

	"github.com/tfdev/tfdev/internal/report"
)

// watchFolder watches a folder, not its files: editors save by renaming a new file over the old.
func (w *Watcher) watchFolder(dir string) {
	if w.events == nil || w.watched[dir] {
		return
	}
	err := w.events.Add(dir)
	w.watched[dir] = err == nil
	outOfWatches := errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE)
	if outOfWatches && !w.warned {
		w.warned = true
		w.reporter.Report(noRoom(err))
	}
}

// unwatch forgets a folder and those below it, so that the next scan watches whatever has their paths then.
func (w *Watcher) unwatch(top string) {
	for dir := range w.watched {
		if dir == top || strings.HasPrefix(dir, top+string(filepath.Separator)) {
			_ = w.events.Remove(dir) // The watch of a removed folder has ended already.
			delete(w.watched, dir)
		}
	}
}

// replacesFolder reports whether an event removes, moves or remakes a folder that the last scan read.
func (w *Watcher) replacesFolder(event fsnotify.Event) bool {
	_, known := w.tree.dirs[event.Name]
	return known && event.Has(fsnotify.Remove|fsnotify.Rename|fsnotify.Create)
}

// addsFolder reports whether an event makes a folder that the rules reach.
func (w *Watcher) addsFolder(event fsnotify.Event) bool {
	if !event.Has(fsnotify.Create) {
		return false
	}
	if len(w.tree.dirs[filepath.Dir(event.Name)].inside(filepath.Base(event.Name))) == 0 {
		return false
	}
	info, err := os.Stat(event.Name)
	return err == nil && info.IsDir()
}

func noRoom(err error) *report.Problem {
	return &report.Problem{
		Warning: true,
		What:    "the system has no room for more file watches, so some saves will take a few seconds to be seen",
		Detail:  err.Error(),
		Fix: "On Linux, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances with sysctl; " +
			"elsewhere, raise `ulimit -n`.",
	}
}
