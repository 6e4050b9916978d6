package edit

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

const maxFiles = 100_000

// Read starts a plan from the files under root, less the engine's state and whatever tools made or fetched.
// A file that may not be read, such as a key that a container left, is left out too, unless isNeeded.
func Read(root string, isNeeded func(path string) bool) (*Plan, error) {
	if err := checkIsWhole(root); err != nil {
		return nil, err
	}
	reader := treeReader{plan: NewPlan(root), isNeeded: isNeeded}
	// The separator makes WalkDir enter a root that is itself a link.
	if err := filepath.WalkDir(root+string(filepath.Separator), reader.visit); err != nil {
		return nil, err
	}
	return reader.plan, nil
}

type treeReader struct {
	plan     *Plan
	isNeeded func(path string) bool
}

func (r treeReader) visit(name string, entry fs.DirEntry, err error) error {
	rel, _ := filepath.Rel(r.plan.root, name)
	rel = filepath.ToSlash(rel)
	switch {
	case rel == ".":
		return err
	case os.IsPermission(err):
		return fs.SkipDir // such as a container's data volume
	case err != nil:
		return err
	case isState(rel):
		r.plan.stateDirs = append(r.plan.stateDirs, path.Dir(rel))
		return skip(entry)
	case isMadeByTool(name, rel, entry):
		return skip(entry)
	case entry.Type()&fs.ModeSymlink != 0:
		r.plan.links = append(r.plan.links, rel)
	case entry.Type().IsRegular():
		return r.addFile(name, rel)
	}
	return nil
}

func (r treeReader) addFile(name, rel string) error {
	if len(r.plan.entries) == maxFiles {
		return &report.Problem{
			What: fmt.Sprintf("%s holds more than %d files", r.plan.root, maxFiles),
			Fix:  "run this in the provider's own folder",
		}
	}
	f, err := readFile(name, rel)
	if os.IsPermission(err) && !r.isNeeded(rel) {
		return nil
	}
	if err != nil {
		return err
	}
	r.plan.add(&entry{before: f, after: f})
	return nil
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

func isState(rel string) bool {
	return strings.Contains(path.Base(rel), ".tfstate") && !strings.Contains(rel, "testdata/")
}

var toolNames = []string{
	".git", ".terraform", ".terraform.lock.hcl", "terraform.d", ".tfdev", ".objects", "node_modules", ".venv",
}

func isMadeByTool(name, rel string, entry fs.DirEntry) bool {
	if slices.Contains(toolNames, entry.Name()) || strings.HasPrefix(entry.Name(), stagingPrefix) {
		return true
	}
	if !entry.IsDir() {
		return false
	}
	isOtherRepository := Exists(filepath.Join(name, ".git"))
	isVendored := entry.Name() == "vendor" && Exists(filepath.Join(name, "modules.txt"))
	return rel == "dist" || isOtherRepository || isVendored
}
