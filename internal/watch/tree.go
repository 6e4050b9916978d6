package watch

import (
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A tree remembers the content of the files that some rules pick, to tell real changes from mere events.
type tree struct {
	rules []Rule
	// dirs holds the rules of each folder that the last scan read.
	dirs  map[string]rules
	files map[string]file
	seed  maphash.Seed
	// buffer serves every read: one per file would be most of the memory in a large tree.
	buffer [32 << 10]byte
	// watch is called for each folder that is read, and reports whether it has only now begun to watch it.
	watch func(dir string, entries []fs.DirEntry) bool
}

type file struct {
	size, modified int64
	sum            uint64
}

// scan reads every folder, and returns the files that changed. A file that
// the rules did not pick before counts only if it was written after since.
func (t *tree) scan(since time.Time) (changed []string) {
	oldRules := t.dirs
	seen := make(map[string]bool, len(t.files))
	t.walk(func(dir, name string) {
		path := filepath.Join(dir, name)
		if seen[path] {
			return
		}
		seen[path] = true
		_, known := t.files[path]
		differs := t.update(path, false)
		if !differs {
			return
		}
		wasFollowed := known || oldRules[dir].match(name)
		isRecent := since.IsZero() || t.files[path].modified >= since.UnixNano()
		if wasFollowed || isRecent {
			changed = append(changed, path)
		}
	})
	for path := range t.files {
		if seen[path] {
			continue
		}
		delete(t.files, path)
		// If it is still there, only the rules have changed.
		if _, err := os.Stat(path); err != nil {
			changed = append(changed, path)
		}
	}
	return changed
}

// walk fills dirs again, and visits the files that the rules pick. Where rules overlap, it visits a file twice.
func (t *tree) walk(visit func(dir, name string)) {
	t.dirs = map[string]rules{}
	level := map[string]rules{}
	for _, r := range t.rules {
		level[r.Dir] = append(level[r.Dir], r)
	}
	for len(level) > 0 {
		below := map[string]rules{}
		for dir, rs := range level {
			t.dirs[dir] = append(t.dirs[dir], rs...)
			entries, _ := os.ReadDir(dir)
			if t.watch(dir, entries) {
				entries, _ = os.ReadDir(dir) // A file may have slipped in before the watch.
			}
			for _, entry := range entries {
				name := entry.Name()
				if !entry.IsDir() {
					if rs.match(name) {
						visit(dir, name)
					}
				} else if inside := rs.inside(name); len(inside) > 0 {
					below[filepath.Join(dir, name)] = inside
				}
			}
		}
		level = below
	}
}

// update reads a file again, and reports whether its content is new.
// Unless told that it was touched, it trusts an unchanged size and time.
func (t *tree) update(path string, touched bool) (differs bool) {
	old, known := t.files[path]
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		delete(t.files, path)
		return known
	}
	now := file{size: info.Size(), modified: info.ModTime().UnixNano()}
	looksUnchanged := known && now.size == old.size && now.modified == old.modified
	if looksUnchanged && !touched {
		return false
	}
	now.sum = t.sum(path)
	t.files[path] = now
	return !known || now.sum != old.sum
}

// sum hashes what can be read of a file. One that turns unreadable thus counts as changed, and the build says why.
func (t *tree) sum(path string) uint64 {
	var hash maphash.Hash
	hash.SetSeed(t.seed)
	if f, err := os.Open(path); err == nil {
		// The wrapper hides the file's WriteTo, which would make a buffer of its own.
		_, _ = io.CopyBuffer(&hash, struct{ io.Reader }{f}, t.buffer[:])
		_ = f.Close()
	}
	return hash.Sum64()
}
