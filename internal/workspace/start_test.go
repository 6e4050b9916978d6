package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/project"
)

func TestReconcile(t *testing.T) {
	for _, test := range []struct {
		name                  string
		last, present, wanted digests
		// want is the stale files, and then those in the way.
		want string
	}{
		{"a new workspace", nil, digests{}, digests{"a": "1"}, "[a] []"},
		{"a start that was cut short", nil, digests{"a": "1"}, digests{"a": "1", "b": "2"}, "[b] []"},
		{"the user's own workspace", nil, digests{"main": "1"}, digests{"a": "1"}, "[a] [main]"},
		{"the same again, after edits", digests{"a": "1"}, digests{"a": "edit", "b": "new"}, digests{"a": "1"}, "[] []"},
		{"a mended example", digests{"a": "1"}, digests{"a": "1"}, digests{"a": "2"}, "[a] []"},
		{"another example", digests{"a": "1"}, digests{"a": "1"}, digests{"b": "2"}, "[a b] []"},
		{"another over an edit", digests{"a": "1"}, digests{"a": "edit"}, digests{"a": "2"}, "[] [a]"},
		{"another beside an edit", digests{"a": "1"}, digests{"a": "edit"}, digests{"b": "2"}, "[b] [a]"},
	} {
		if got := fmt.Sprint(reconcile(test.last, test.present, test.wanted)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestWhatStartCopies(t *testing.T) {
	const block = `resource "files_item" "a" {}`
	root := t.TempDir()
	for name, content := range map[string]string{
		"one/resource.tf": block, "one/import-by-identity.tf": block, "one/data.txt": "", "one/terraform.tfstate": "",
		"two/plain.tf": block, "two/other.tf": block + "\nprovider \"files\" {}", "two/broken.tf": "{",
	} {
		path := filepath.Join(root, "examples", name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	for example, want := range map[string]string{
		"one":           ".gitignore .tfdev data.txt resource.tf tfdev.tf",
		"two/plain.tf":  ".gitignore .tfdev plain.tf tfdev.tf",
		"two":           "is an example of its own",
		"two/broken.tf": filepath.Join("examples", "two", "broken.tf") + ":1: ",
		"one/data.txt":  "is neither a .tf file nor a folder of them",
	} {
		p := &project.Project{Source: project.Source{Root: root}, Name: "files", Workspace: t.TempDir()}
		err := Start(p, filepath.Join(root, "examples", example))
		entries, _ := os.ReadDir(p.Workspace)
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		refusedAsWanted := err != nil && strings.Contains(err.Error(), want) && len(names) == 0
		if got := strings.Join(names, " "); got != want && !refusedAsWanted {
			t.Errorf("%s: got %q and %v, want %q", example, got, err, want)
		}
	}
}
