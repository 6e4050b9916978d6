package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfdev/tfdev/internal/private"
)

func TestAnotherUsersSettings(t *testing.T) {
	// Here a file is the other user's if it has this mode.
	const theirMode = 0o604
	defer func() { mine, sameOwner = private.Mine, private.SameOwner }()
	mine = func(info fs.FileInfo) bool { return info.Mode().Perm() != theirMode }
	sameOwner = func(a, b fs.FileInfo) bool { return mine(a) == mine(b) }
	tests := map[string]struct {
		// theirs are the files that the other user owns. The first is the settings.
		theirs  []string
		mine    files
		trusted bool
	}{
		"above the provider":              {theirs: []string{"tfdev.yaml"}},
		"above it, beside their own .git": {theirs: []string{"tfdev.yaml", ".git"}},
		"in the provider's folder":        {theirs: []string{"p/tfdev.yaml"}, trusted: true},
		"in the provider's repository":    {theirs: []string{"tfdev.yaml"}, mine: files{".git": ""}, trusted: true},
		"in a repository that is theirs":  {theirs: []string{"tfdev.yaml", ".git", "p/go.mod"}, trusted: true},
	}
	for name, test := range tests {
		all := files{"p/go.mod": "module p"}
		for _, path := range test.theirs {
			all[path] = "hooks: {setup: [theirs]}\nprotect: [kept]"
		}
		for path, content := range test.mine {
			all[path] = content
		}
		top := all.write(t)
		for _, path := range test.theirs {
			if err := os.Chmod(filepath.Join(top, path), theirMode); err != nil {
				t.Fatal(err)
			}
		}
		s, err := LoadSettings(filepath.Join(top, "p"), nil)
		if err != nil {
			t.Fatal(err)
		}
		obeyed, warned := len(s.Hooks.Setup) > 0, len(s.Distrust()) > 0
		if obeyed != test.trusted || warned == test.trusted || !slices.Equal(s.Protect, []string{"kept"}) {
			t.Errorf("%s: obeyed %t, warned %t, and protect: is %q", name, obeyed, warned, s.Protect)
		}
	}
}
