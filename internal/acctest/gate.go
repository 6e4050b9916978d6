package acctest

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/source"
)

// A gate keeps tests from starting after an interrupt, and knows whether any is at work.
//
// go test can do neither. It starts a test the moment that the last one ends, and tells of it only later, so no
// signal can be timed to fall between two tests. Each test therefore starts with a call (gate_source.go), which is
// added through go's -overlay and so is in no file of the user's.
//
// A test first leaves a mark, and then looks whether the gate is shut. tfdev first shuts it, and then looks for
// marks. So whichever comes first, one of them sees the other.
type gate struct {
	*private.Scratch
}

// The gate's folder holds these, beside the copies of the files.
const (
	overlayFile = "overlay.json"
	marksDir    = "at-work"
	shutFile    = "shut"
)

// newGate puts a gate before the tests of the module in root. texts take the place of some files, by path.
func newGate(root string, texts map[string][]byte) (gate, error) {
	temp, err := private.NewTemp()
	if err != nil {
		return gate{}, err
	}
	g := gate{temp}
	if err := g.write(root, withGates(root, texts)); err != nil {
		g.Close()
		return gate{}, err
	}
	return g, nil
}

// withGates returns the texts, and those of all other files that have tests, with each test at the gate.
func withGates(root string, texts map[string][]byte) map[string][]byte {
	all := map[string][]byte{}
	maps.Copy(all, texts)
	for _, dir := range source.Dirs(root) {
		entries, _ := os.ReadDir(dir) // go reports what cannot be read.
		for i, entry := range entries {
			if !strings.HasSuffix(entry.Name(), "_test.go") {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			text, isGiven := texts[path]
			if !isGiven {
				text, _ = os.ReadFile(path)
			}
			if gated, hasTests := withGate(path, text, i); hasTests {
				all[path] = gated
			}
		}
	}
	return all
}

func (g gate) write(root string, texts map[string][]byte) error {
	var overlay struct{ Replace map[string]string }
	overlay.Replace = map[string]string{}
	for path, text := range texts {
		// go runs in root, and may know it by another path than tfdev does.
		relative, _ := filepath.Rel(root, path)
		overlay.Replace[relative] = g.path(fmt.Sprint(len(overlay.Replace), "_", filepath.Base(path)))
		if err := os.WriteFile(overlay.Replace[relative], text, 0o600); err != nil {
			return err
		}
	}
	data, _ := json.Marshal(overlay)
	if err := os.WriteFile(g.path(overlayFile), data, 0o600); err != nil {
		return err
	}
	return os.Mkdir(g.path(marksDir), 0o700)
}

func (g gate) path(name string) string { return filepath.Join(g.Dir, name) }

// shut turns away every test that has not started.
func (g gate) shut() error { return os.WriteFile(g.path(shutFile), nil, 0o600) }

// isClear reports whether every test that came through has ended.
func (g gate) isClear() bool {
	marks, err := os.ReadDir(g.path(marksDir))
	return err == nil && len(marks) == 0
}
