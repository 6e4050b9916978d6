package importer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/workspace"
)

func checkOut(dir string) error {
	if info, err := os.Stat(dir); dir == "" || err == nil && !info.IsDir() {
		return &report.Problem{What: "--out must name a folder", Usage: true}
	}
	if _, err := os.Stat(filepath.Join(dir, "terraform.tfstate")); err == nil || tfconf.HasFiles(dir) {
		return &report.Problem{
			What: dir + " already holds a workspace, and import never overwrites a file",
			Fix:  "Name a new folder with --out.",
		}
	}
	// The engine would ask to migrate that backend's state into the new workspace.
	if _, err := os.Stat(filepath.Join(dir, ".terraform", "terraform.tfstate")); err == nil {
		return &report.Problem{
			What: dir + " is still set up for the backend of an earlier workspace",
			Fix:  "Name a new folder with --out, or delete " + filepath.Join(dir, ".terraform") + ".",
		}
	}
	return nil
}

// open makes the folder a workspace with no files yet. undo takes away what it made.
func (j *Job) open(ctx context.Context, tools *toolset.Tools) (undo func() error, err error) {
	made := outermostMissing(filepath.Join(j.Out, private.Name))
	undo = func() error { return os.RemoveAll(made) }
	if err := os.MkdirAll(j.Out, 0o755); err != nil {
		return nil, err
	}
	j.tools = tools.ForNewWorkspace(j.Out)
	j.values = j.provider.values.With(nil)
	j.session, err = workspace.New(j.tools, nil).Open(ctx, workspace.Pass)
	if err != nil {
		return nil, errors.Join(err, undo())
	}
	return undo, nil
}

// outermostMissing returns the first folder that making path would create, or nothing if path exists.
func outermostMissing(path string) (missing string) {
	for {
		if _, err := os.Lstat(path); err == nil || filepath.Dir(path) == path {
			return missing
		}
		missing, path = path, filepath.Dir(path)
	}
}

// write creates every file or none. The two that only help are left out if the folder has its own.
func (j *Job) write(files map[string][]byte) error {
	extras := map[string][]byte{".gitignore": []byte(".terraform/\n*.tfstate\n*.tfstate.*\n*.tfvars\n")}
	root := j.tools.Project.Root
	if inside, _ := filepath.Rel(root, j.session.Dir()); !filepath.IsLocal(inside) {
		extras[project.FileName] = fmt.Appendf(nil, "provider: %q\n", relative(j.session.Dir(), root))
	}
	for name, content := range extras {
		if _, err := os.Lstat(filepath.Join(j.Out, name)); err != nil {
			files[name] = content
		}
	}
	var written []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := os.OpenFile(filepath.Join(j.Out, name), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
		if err == nil {
			written = append(written, file.Name())
			_, err = file.Write(files[name])
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			for _, path := range written {
				err = errors.Join(err, os.Remove(path))
			}
			return err
		}
	}
	return nil
}

// relative gives a path from dir, with forward slashes.
func relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
