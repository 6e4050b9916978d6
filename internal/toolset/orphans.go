package toolset

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// endOrphans ends the providers that a killed run has left. A provider does not notice that its engine is gone.
func endOrphans(p *project.Project, r report.Reporter) {
	var places []string
	for _, dir := range []string{p.Root, p.Workspace} {
		places = append(places, spellings(dir, private.Name+string(filepath.Separator))...)
	}
	places = append(places, spellings(os.TempDir(), "tfdev-tmp-")...)
	for _, orphan := range leftByEngine(proc.Orphans(), p.Name, places) {
		if orphan.Kill() {
			report.Notef(r, "ended %s, process %d, which a killed run had left", filepath.Base(orphan.Program), orphan.PID)
		}
	}
}

// spellings gives the start of a path as it is, and with links resolved.
func spellings(dir, start string) []string {
	dirs := []string{filepath.Clean(dir)}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dirs = append(dirs, resolved)
	}
	for i := range dirs {
		dirs[i] += string(filepath.Separator) + start
	}
	return dirs
}

// leftByEngine picks the builds of a provider that run from tfdev's own places, and their engines' other providers.
func leftByEngine(orphans []proc.Orphan, name string, places []string) (left []proc.Orphan) {
	isBuild := func(o proc.Orphan) bool {
		return strings.TrimSuffix(filepath.Base(o.Program), ".exe") == plugin.Prefix+name &&
			slices.ContainsFunc(places, func(place string) bool { return strings.HasPrefix(o.Program, place) })
	}
	for _, o := range orphans {
		besideBuild := o.Group != 0 && strings.HasPrefix(filepath.Base(o.Program), plugin.Prefix) &&
			slices.ContainsFunc(orphans, func(other proc.Orphan) bool { return other.Group == o.Group && isBuild(other) })
		if isBuild(o) || besideBuild {
			left = append(left, o)
		}
	}
	return left
}
