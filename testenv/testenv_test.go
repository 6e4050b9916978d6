package testenv_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/testenv"
)

type files = map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func inspect(t *testing.T, content files, opts testenv.Options) *testenv.Workspace {
	t.Helper()
	dir := t.TempDir()
	for name, text := range content {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	w, err := testenv.Inspect(dir, opts)
	must(t, err)
	return w
}

// text returns a file's content, or "absent".
func text(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		return "absent"
	}
	return string(data)
}

func stateWith(name string) string {
	const form = `{"version": 4, "resources": [{"mode": "managed", "type": "p_db", "name": %q, "instances": [{}]}]}`
	return fmt.Sprintf(form, name)
}

func TestInspect(t *testing.T) {
	settings := func(block string) string { return "terraform {\n" + block + "\n}\n" }
	ownPath := settings(`backend "local" { path = "own.tfstate" }`)
	const stored = ".terraform/terraform.tfstate"
	for _, c := range []struct {
		name          string
		files         files
		opts          testenv.Options
		backend, path string
	}{
		{name: "plain", backend: "local", path: "terraform.tfstate"},
		{name: "a path", files: files{"main.tf": ownPath}, backend: "local", path: "own.tfstate"},
		{
			name:    "a path given to init",
			files:   files{"main.tf": ownPath, stored: `{"backend": {"type": "local", "config": {"path": "init.tfstate"}}}`},
			backend: "local", path: "init.tfstate",
		},
		{
			name:    "selected, in another data folder",
			files:   files{"data/environment": "dev\n"},
			opts:    testenv.Options{Env: map[string]string{"TF_DATA_DIR": "data"}},
			backend: "local", path: "terraform.tfstate.d/dev/terraform.tfstate",
		},
		{
			name:    "TF_WORKSPACE outranks the selection",
			files:   files{".terraform/environment": "dev", "main.tf": settings(`backend "local" { workspace_dir = "w" }`)},
			opts:    testenv.Options{Env: map[string]string{"TF_WORKSPACE": "ci"}},
			backend: "local", path: "w/ci/terraform.tfstate",
		},
		{name: "remote", files: files{"main.tf": settings(`backend "s3" {}`)}, backend: "s3"},
		{name: "cloud", files: files{"main.tf": settings(`cloud {}`)}, backend: "cloud"},
		{name: "remote at init", files: files{"main.tf": ownPath, stored: `{"backend": {"type": "s3"}}`}, backend: "s3"},
		{
			name:    "a .tofu file outranks its .tf",
			files:   files{"main.tf": ownPath, "main.tofu": settings(`backend "pg" {}`)},
			opts:    testenv.Options{Tofu: true},
			backend: "pg",
		},
	} {
		w := inspect(t, c.files, c.opts)
		want := ""
		if c.path != "" {
			want = filepath.Join(w.Dir, c.path)
		}
		if w.Backend != c.backend || w.StatePath != want {
			t.Errorf("%s: got %+v", c.name, w)
		}
	}
}

func TestBackups(t *testing.T) {
	w := inspect(t, nil, testenv.Options{})
	for _, state := range []string{`{"version": 4}`, stateWith("b"), stateWith("b"), stateWith("a")} {
		must(t, os.WriteFile(w.StatePath, []byte(state), 0o644))
		_, err := w.Backup()
		must(t, err)
	}
	var saved []string
	for _, path := range w.Backups() {
		saved = append(saved, text(path))
		info, err := os.Stat(path)
		must(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
	if !slices.Equal(saved, []string{stateWith("b"), stateWith("a")}) {
		t.Errorf("want no empty state, no repeat, and the oldest first; got %q", saved)
	}
}

func TestClearAndRestore(t *testing.T) {
	w := inspect(t, files{"terraform.tfstate": stateWith("a"), "terraform.tfstate.backup": "x"}, testenv.Options{})
	backup, err := w.Clear()
	must(t, err)
	if text(backup) != stateWith("a") || text(w.StatePath) != "absent" || text(w.StatePath+".backup") != "absent" {
		t.Fatalf("the backup is %s, and the state %s", text(backup), text(w.StatePath))
	}
	must(t, os.WriteFile(filepath.Join(w.Dir, "notes"), []byte("no state"), 0o600))
	if err := w.Restore(filepath.Join(w.Dir, "notes")); err == nil || text(w.StatePath) != "absent" {
		t.Errorf("restoring what is no state gave %v", err)
	}
	must(t, w.Restore(backup))
	if text(w.StatePath) != stateWith("a") {
		t.Errorf("restored %s", text(w.StatePath))
	}
	must(t, os.WriteFile(w.StatePath, []byte(stateWith("b")), 0o600))
	err = w.Restore(backup)
	if err == nil || !strings.Contains(err.Error(), "p_db.b") || text(w.StatePath) != stateWith("b") {
		t.Errorf("restoring over an object gave %v", err)
	}
}

func TestClearKeepsWhatItCannotBackUp(t *testing.T) {
	for name, content := range map[string]files{
		"damaged":   {"terraform.tfstate": `{"version": 4, "resou`},
		"encrypted": {"terraform.tfstate": `{"encrypted_data": "eA=="}`},
		"remote":    {"terraform.tfstate": stateWith("a"), "main.tf": "terraform {\ncloud {}\n}\n"},
	} {
		w := inspect(t, content, testenv.Options{})
		_, err := w.Clear()
		if left := text(filepath.Join(w.Dir, "terraform.tfstate")); err == nil || left != content["terraform.tfstate"] {
			t.Errorf("%s: got %v, and left %s", name, err, left)
		}
	}
}

func TestLockEntries(t *testing.T) {
	const (
		address  = "example.com/a/ours"
		ours     = "provider \"example.com/a/ours\" {\n  version = \"1.0.0\"\n  hashes  = [\"h1:a\"]\n}\n"
		unpinned = "provider \"example.com/a/ours\" {\n  version = \"1.0.0\"\n}\n"
		other    = "provider \"example.com/a/other\" {\n  hashes = [\"h1:b\"]\n}\n"
	)
	remove, unpin := (*testenv.Workspace).RemoveLockEntries, (*testenv.Workspace).UnpinLockEntries
	for _, c := range []struct {
		name          string
		edit          func(*testenv.Workspace, ...string) error
		before, after string
		fails         bool
	}{
		{name: "remove", edit: remove, before: ours + other, after: other},
		{name: "remove the last", edit: remove, before: ours, after: "absent"},
		{name: "another case", edit: remove, before: strings.Replace(ours, "ours", "Ours", 1) + other, after: other},
		{name: "a byte order mark", edit: remove, before: "\ufeff" + ours + other, after: other},
		{name: "unpin", edit: unpin, before: ours + other, after: unpinned + other},
		{name: "nothing to do", edit: unpin, before: "  " + unpinned, after: "  " + unpinned},
		{name: "no file", edit: remove, before: "absent", after: "absent"},
		{name: "a conflict", edit: remove, before: "<<<<<<<\n" + ours, after: "<<<<<<<\n" + ours, fails: true},
	} {
		w := inspect(t, nil, testenv.Options{})
		if c.before != "absent" {
			must(t, os.WriteFile(w.LockPath(), []byte(c.before), 0o644))
		}
		err := c.edit(w, address)
		if got := text(w.LockPath()); got != c.after || (err != nil) != c.fails {
			t.Errorf("%s: got %v and\n%s", c.name, err, got)
		}
	}
}
