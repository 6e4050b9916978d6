package watch

import (
	"hash/maphash"
	"io"
	"os"
	"path/filepath"
	"time"
)

// A tree remembers the content of the files that some rules pick, to tell real changes from mere events.
type tree struct {
	rules []Rule
	dirs  map[string]rules
	files map[string]file
	seed  maphash.Seed
	// buffer serves every read: one per file would be most of the memory in a large tree.
	buffer [32 << 10]byte
	// enter is called for a folder before it is read, so that no file slips in between.
	enter func(dir string)
}

type file struct {
	size, modified int64
	sum            uint64
}

// scan reads every folder, and returns the files that changed. A file that
// the rules did not pick before counts only if it was written after since.
func (t *tree) scan(since time.Time) (changed []string) {
	before := t.dirs
	t.dirs = map[string]rules{}
	pending := map[string]rules{}
	for _, r := range t.rules {
		pending[r.Dir] = append(pending[r.Dir], r)
	}
	seen := make(map[string]bool, len(t.files))
	for len(pending) > 0 {
		below := map[string]rules{}
		for dir, rs := range pending {
			t.dirs[dir] = append(t.dirs[dir], rs...)
			t.enter(dir)
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				name := entry.Name()
				if entry.IsDir() {
					for _, r := range rs {
						if r.enters(name) {
							below[filepath.Join(dir, name)] = append(below[filepath.Join(dir, name)], r)
						}
					}
					continue
				}
				path := filepath.Join(dir, name)
				if seen[path] || !rs.match(name) {
					continue
				}
				seen[path] = true
				_, known := t.files[path]
				if t.update(path, false) && (known || before[dir].match(name) || t.files[path].modified >= since.UnixNano() || since.IsZero()) {
					changed = append(changed, path)
				}
			}
		}
		pending = below
	}
	for path := range t.files {
		if !seen[path] {
			delete(t.files, path)
			if _, err := os.Stat(path); err != nil {
				changed = append(changed, path)
			}
		}
	}
	return changed
}

// update reports whether a file's content is new. Unless told that it was touched, it trusts size and time.
func (t *tree) update(path string, touched bool) bool {
	old, known := t.files[path]
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		delete(t.files, path)
		return known
	}
	now := file{size: info.Size(), modified: info.ModTime().UnixNano(), sum: old.sum}
	if known && now == old && !touched {
		return false
	}
	var hash maphash.Hash
	hash.SetSeed(t.seed)
	if f, err := os.Open(path); err == nil {
		_, _ = io.CopyBuffer(&hash, struct{ io.Reader }{f}, t.buffer[:]) // An unreadable file counts as changed, and the build says why.
		_ = f.Close()
	}
	now.sum = hash.Sum64()
	t.files[path] = now
	return !known || now.sum != old.sum
}
