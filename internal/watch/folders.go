package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// watchFolder watches a folder, not its files: editors save by renaming a new file over the old.
// It reports whether the watch is new.
func (w *Watcher) watchFolder(dir string, entries []fs.DirEntry) (began bool) {
	if w.events == nil {
		return false
	}
	before, isWatched := w.watched[dir]
	cost := w.room.cost(len(entries))
	// Where watches are dear, the poll will do for a folder in which no save is expected.
	if cost > 0 && !isWatched && !w.expectsSaves(dir, entries) {
		return false
	}
	if !w.room.take(cost - before) {
		w.forget(dir)
		w.leanOnPoll(errTooManyFiles)
		return false
	}
	w.watched[dir] = cost
	if isWatched {
		return false
	}
	err := w.events.add(dir)
	if isOutOfRoom(err) {
		w.closeEvents(err)
	} else if err != nil {
		w.forget(dir)
	}
	return err == nil
}

func (w *Watcher) expectsSaves(dir string, entries []fs.DirEntry) bool {
	rs := w.tree.dirs[dir]
	return slices.ContainsFunc(rs, func(r Rule) bool { return r.Dir == dir }) ||
		slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !entry.IsDir() && rs.match(entry.Name()) })
}

// forget ends a folder's watch, if it has one.
func (w *Watcher) forget(dir string) {
	if cost, isWatched := w.watched[dir]; isWatched {
		_ = w.events.remove(dir) // The watch of a removed folder has ended already.
		w.room.take(-cost)
		delete(w.watched, dir)
	}
}

// unwatch forgets a folder and those below it, so that the next scan watches whatever has their paths then.
func (w *Watcher) unwatch(top string) {
	for dir := range w.watched {
		if dir == top || strings.HasPrefix(dir, top+string(filepath.Separator)) {
			w.forget(dir)
		}
	}
}

// unwatchUnread forgets the folders that the last scan did not reach.
func (w *Watcher) unwatchUnread() {
	for dir := range w.watched {
		if _, read := w.tree.dirs[dir]; !read {
			w.forget(dir)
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
