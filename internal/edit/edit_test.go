package edit

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
)

// folder maps relative paths to contents.
type folder map[string]string

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func (f folder) write(t *testing.T, root string) {
	t.Helper()
	for path, content := range f {
		name := filepath.Join(root, path)
		must(t, os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666))
	}
}

// plan writes the folder, and starts a plan from it.
func (f folder) plan(t *testing.T) *Plan {
	t.Helper()
	root := t.TempDir()
	f.write(t, root)
	plan, err := Read(root, func(string) bool { return true })
	must(t, err)
	return plan
}

// wantOnDisk also fails on an empty folder.
func wantOnDisk(t *testing.T, root string, want folder) {
	t.Helper()
	got := folder{}
	disk := os.DirFS(root)
	must(t, fs.WalkDir(disk, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			inside, err := fs.ReadDir(disk, path)
			if len(inside) == 0 {
				got[path+"/"] = ""
			}
			return err
		}
		content, err := fs.ReadFile(disk, path)
		got[path] = string(content)
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestStepsCompose(t *testing.T) {
	appendTo := func(p *Plan, path, text string) error { return p.SetText(path, p.File(path).Text+text) }
	before := folder{"a": "A", "dir/b": "B"}
	for name, tc := range map[string]struct {
		steps func(p *Plan) error
		want  folder
		paths []string
	}{
		"two edits of one file": {
			func(p *Plan) error { return errors.Join(appendTo(p, "a", "1"), appendTo(p, "a", "2")) },
			folder{"a": "A12", "dir/b": "B"}, []string{"a"},
		},
		"an edit of a new file": {
			func(p *Plan) error { return errors.Join(p.Create("new/c", "C"), appendTo(p, "new/c", "1")) },
			folder{"a": "A", "dir/b": "B", "new/c": "C1"}, []string{"new/c"},
		},
		"an edit of a moved file": {
			func(p *Plan) error { return errors.Join(p.Move("dir/b", "c"), appendTo(p, "c", "1")) },
			folder{"a": "A", "c": "B1"}, []string{"c"},
		},
		"two files swapped": {
			func(p *Plan) error { return errors.Join(p.Move("a", "c"), p.Move("dir/b", "a"), p.Move("c", "dir/b")) },
			folder{"a": "B", "dir/b": "A"}, []string{"a", "dir/b"},
		},
		"a deletion, which takes the emptied folder": {
			func(p *Plan) error { return p.Delete("dir/b") },
			folder{"a": "A"}, []string{"dir/b"},
		},
		"a new file in a deleted one's place": {
			func(p *Plan) error { return errors.Join(p.Delete("a"), p.Create("a", "new")) },
			folder{"a": "new", "dir/b": "B"}, []string{"a"},
		},
		"steps that cancel out": {
			func(p *Plan) error {
				return errors.Join(p.Create("c", "C"), p.Delete("c"), p.SetText("a", "x"), p.SetText("a", "A"))
			},
			before, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			plan := before.plan(t)
			must(t, tc.steps(plan))
			wantOnDisk(t, plan.Root(), before)
			if !slices.Equal(plan.Paths(), tc.paths) {
				t.Errorf("the paths are %q, want %q", plan.Paths(), tc.paths)
			}
			must(t, plan.Apply())
			wantOnDisk(t, plan.Root(), tc.want)
		})
	}
}

func TestFilesKeepTheirEncoding(t *testing.T) {
	plan := folder{"windows": "\ufeffa\r\nb\r\n", "mixed": "a\r\nb\n", "binary": "a\x00\r\n"}.plan(t)
	if got := plan.File("windows").Text; got != "a\nb\n" {
		t.Errorf("the text is %q", got)
	}
	for _, path := range []string{"windows", "mixed"} {
		must(t, plan.SetText(path, plan.File(path).Text+"c\n"))
	}
	must(t, plan.Move("binary", "moved"), plan.Apply())
	wantOnDisk(t, plan.Root(), folder{"windows": "\ufeffa\r\nb\r\nc\r\n", "mixed": "a\r\nb\nc\n", "moved": "a\x00\r\n"})
}

func TestEditGoMod(t *testing.T) {
	const before = "module x // mine\r\n\r\nrequire example.com/b v1.0.0\r\n"
	const after = "module x // mine\r\n\r\nrequire (\r\n\texample.com/a v1.2.0\r\n\texample.com/b v1.1.0\r\n)\r\n"
	plan := folder{"go.mod": before}.plan(t)
	must(t, plan.EditGoMod(func(m *modfile.File) error { return m.AddRequire("example.com/a", "v1.2.0") }))
	must(t, plan.EditGoMod(func(m *modfile.File) error { return m.AddRequire("example.com/b", "v1.1.0") }))
	must(t, plan.Apply())
	wantOnDisk(t, plan.Root(), folder{"go.mod": after})
}

func TestDiffHasGitsHeaders(t *testing.T) {
	plan := folder{"gone": "1\n", "old": "2\n"}.plan(t)
	must(t, plan.Delete("gone"), plan.Move("old", "moved"), plan.Create("new", "3\n"))
	for _, want := range []string{
		"deleted file mode 100644\n--- a/gone\n+++ /dev/null\n",
		"rename from old\nrename to moved\n",
		"new file mode 100644\n--- /dev/null\n+++ b/new\n",
	} {
		if !strings.Contains(plan.Diff(), want) {
			t.Errorf("the diff lacks %q:\n%s", want, plan.Diff())
		}
	}
}

func TestStepsThatAreRefused(t *testing.T) {
	plan := folder{"a": "A", "b": "B", "binary": "\x00", "go.mod": "modul x"}.plan(t)
	for want, err := range map[string]error{
		"a already exists":   plan.Create("a", ""),
		"b already exists":   plan.Move("a", "b"),
		"../c is outside":    plan.Create("../c", ""),
		"c: file does not":   plan.Delete("c"),
		"is not a text file": plan.SetText("binary", ""),
		"unknown directive":  plan.EditGoMod(func(*modfile.File) error { return nil }),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if len(plan.Paths()) > 0 {
		t.Errorf("refused steps changed %q", plan.Paths())
	}
}

func TestApplyLosesNothingThatWasSavedMeanwhile(t *testing.T) {
	for saved, want := range map[string]string{
		"edited":  "edited changed",
		"deleted": "deleted changed",
		"new":     "new already exists",
	} {
		onDisk := folder{"edited": "old", "deleted": "old"}
		plan := onDisk.plan(t)
		must(t, plan.SetText("edited", "x"), plan.Delete("deleted"), plan.Create("new", "x"))

		onDisk[saved] = "the author's"
		onDisk.write(t, plan.Root())
		if err := plan.Apply(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		wantOnDisk(t, plan.Root(), onDisk)
	}
}

func TestApplyUndoesAPartialWrite(t *testing.T) {
	before := folder{"edited": "old", "dir/moved": "old", "deleted": "old", "file": "in the way"}
	plan := before.plan(t)
	must(t, plan.SetText("edited", "new"), plan.Move("dir/moved", "other/moved"), plan.Delete("deleted"))
	must(t, plan.Create("deep/er/new", ""), plan.Create("file/below", ""))

	if err := plan.Apply(); err == nil {
		t.Fatal("wrote below a file")
	}
	wantOnDisk(t, plan.Root(), before)
}

func TestReadLeavesOutStateAndToolsFiles(t *testing.T) {
	plan := folder{
		"main.go": "", "testdata/a.tfstate": "", "env/terraform.tfstate": "", "env/.terraform/x": "", "dist/a.zip": "",
		"vendor/modules.txt": "", "clone/.git/HEAD": "", "clone/a.go": "",
	}.plan(t)
	var paths []string
	for _, f := range plan.Files() {
		paths = append(paths, f.Path)
	}
	if !slices.Equal(paths, []string{"main.go", "testdata/a.tfstate"}) {
		t.Errorf("read %q", paths)
	}
	if !slices.Equal(plan.StateDirs(), []string{"env"}) {
		t.Errorf("state is in %q", plan.StateDirs())
	}
}

func TestReplacements(t *testing.T) {
	for want, replacements := range map[string]Replacements{
		"abcdef":   nil,
		"XbcdeY":   {{5, 6, "Y"}, {0, 1, "X"}},
		"aXef":     {{2, 5, "Y"}, {1, 4, "X"}},
		"Xcdef":    {{0, 2, "X"}, {0, 3, "Y"}},
		"abcXYdef": {Insertion(3, "X"), Insertion(3, "Y")},
	} {
		if got := replacements.Apply("abcdef"); got != want {
			t.Errorf("%v gave %s, want %s", replacements, got, want)
		}
	}
}
