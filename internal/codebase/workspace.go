package codebase

import (
	"cmp"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/project"
)

// SetWorkspace overrules the provider's settings. The folder is absolute, or relative to the provider's.
func (c *Codebase) SetWorkspace(dir string) { c.workspace = dir }

// Workspace gives the folder that the provider is tried in: as a path of the plan if it is inside the provider's
// folder, and otherwise as an absolute one.
func (c *Codebase) Workspace() (dir string, isInside bool) {
	root := resolved(c.origin)
	dir = c.workspace
	if dir == "" {
		// Settings that do not load stop every cycle, which says why. They need not stop an edit.
		if settings, err := project.LoadSettings(root, nil); err == nil {
			dir = settings.Workspace
		}
	}
	dir = resolved(project.Abs(root, cmp.Or(dir, "testenv")))
	if fromRoot, err := filepath.Rel(root, dir); err == nil && filepath.IsLocal(fromRoot) {
		return filepath.ToSlash(fromRoot), true
	}
	return dir, false
}

// resolved gives an absolute path with no links, as far as the folder exists.
func resolved(dir string) string {
	dir, _ = filepath.Abs(dir)
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		return real
	}
	if parent := filepath.Dir(dir); parent != dir {
		return filepath.Join(resolved(parent), filepath.Base(dir))
	}
	return dir
}
