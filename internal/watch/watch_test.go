package watch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tfdev/tfdev/internal/report"
)

type folder struct {
	*testing.T
	dir string
	w   *Watcher
}

func (f folder) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// save writes as editors do: to another name, then by rename.
func (f folder) save(name, content string) {
	path := filepath.Join(f.dir, name)
	f.check(os.MkdirAll(filepath.Dir(path), 0o755))
	f.check(os.WriteFile(path+".tmp", []byte(content), 0o644))
	f.check(os.Rename(path+".tmp", path))
}

// want waits until these files have been delivered, and fails if any other is.
func (f folder) want(names ...string) {
	f.Helper()
	for missing := slices.Clone(names); len(missing) > 0; {
		select {
		case paths := <-f.w.Changes:
			for _, path := range paths {
				name := filepath.ToSlash(strings.TrimPrefix(path, f.dir))[1:]
				if !slices.Contains(names, name) {
					f.Fatalf("%s was delivered; want only %v", name, names)
				}
				missing = slices.DeleteFunc(missing, func(m string) bool { return m == name })
			}
		case <-time.After(2 * time.Minute):
			f.Fatalf("%v never came", missing)
		}
	}
}

// The poll alone must see all that the events do.
func TestChanges(t *testing.T) {
	for mode, c := range map[string]struct {
		open func() (*source, error)
		room room
	}{
		"events":       {newSource, room{}},
		"poll":         {func() (*source, error) { return nil, syscall.EMFILE }, room{}},
		"dear watches": {newSource, room{limit: 1000}},
		"little room":  {newSource, room{limit: 3}},
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			f := folder{T: t, dir: t.TempDir()}
			f.save("a.go", "one")
			f.w = start(t.Context(), c.open, c.room, report.Discard)
			rule := Rule{
				Dir:      f.dir,
				Suffixes: []string{".go"},
				Except:   []string{"_test.go"},
				Deep:     true,
				Skip:     []string{"vendor"},
			}
			files := f.w.Follow(t.Context(), []Rule{rule}, time.Now().Add(time.Hour))
			if files != 1 {
				t.Fatalf("it follows %d files, want 1", files)
			}
			for _, quiet := range []string{
				".a.go.swp", ".#a.go", "a.go~", "a_test.go", "notes.txt", ".hidden/b.go", "vendor/b.go",
			} {
				f.save(quiet, "x")
			}
			f.save("a.go", "one")
			f.save("new/deep/b.go", "one")
			f.want("new/deep/b.go")

			f.save("a.go", "longer")
			f.save("new/deep/b.go", "longer")
			f.want("a.go", "new/deep/b.go")

			f.check(os.Rename(filepath.Join(f.dir, "new"), filepath.Join(f.dir, "moved")))
			f.want("new/deep/b.go", "moved/deep/b.go")
			f.save("moved/deep/b.go", "longer still")
			f.check(os.Remove(filepath.Join(f.dir, "a.go")))
			f.want("a.go", "moved/deep/b.go")
		})
	}
}

func TestHiddenFiles(t *testing.T) {
	f := folder{T: t, dir: t.TempDir()}
	f.w = Start(t.Context(), report.Discard)
	rule := Rule{Dir: f.dir, Suffixes: []string{""}, Hidden: true, Deep: true, Skip: []string{".git"}}
	f.w.Follow(t.Context(), []Rule{rule}, time.Now())
	for _, name := range []string{".git/index", ".env.swp", ".env", ".github/ci.yml"} {
		f.save(name, "x")
	}
	f.want(".env", ".github/ci.yml")
}
