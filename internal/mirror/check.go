package mirror

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

// check refuses, before any build, a mirror that would hide or replace what tfdev did not put there.
func (m Mirror) check(packages []plugin.Package, localAddress tfaddr.Provider) error {
	if !git.IsVersion("v" + m.Version) {
		return &report.Problem{
			What:  fmt.Sprintf("%q is not a version", m.Version),
			Fix:   "Give three numbers, such as 0.0.1.",
			Usage: true,
		}
	}
	if info, err := os.Stat(m.Dir); err == nil && !info.IsDir() {
		return &report.Problem{What: m.Dir + " is a file", Fix: "Name a folder."}
	}
	if isImpliedMirror(m.Dir) {
		return &report.Problem{
			What: "the engines search " + m.Dir + " unasked, " +
				"where a build under the public address would hide every published version",
			Fix: "Name another folder. For this machine, use `tfdev install`.",
		}
	}
	for _, pkg := range packages {
		if theirs := m.foreign(pkg, localAddress); theirs != "" {
			return &report.Problem{
				What: "the mirror has this version already, and not from tfdev: " + theirs,
				Fix:  "Give the build another number with --version.",
			}
		}
	}
	return nil
}

// isImpliedMirror reports whether the engines search a folder with no configuration, under this name or another.
func isImpliedMirror(dir string) bool {
	info, _ := os.Stat(dir)
	return slices.ContainsFunc(plugin.Implied(), func(implied string) bool {
		impliedInfo, _ := os.Stat(implied)
		return implied == dir || os.SameFile(info, impliedInfo)
	})
}

// foreign returns the path of what stands in a package's place, unless tfdev mirror put it there.
func (m Mirror) foreign(pkg plugin.Package, localAddress tfaddr.Provider) string {
	dir := pkg.Dir(m.Dir)
	// A packed mirror has a zip beside the folders of the versions.
	zipName := fmt.Sprintf("%s%s_%s_%s.zip", plugin.Prefix, pkg.Address.Type, pkg.Version, pkg.Platform)
	packed := filepath.Join(dir, "..", "..", zipName)
	if _, err := os.Stat(packed); err == nil {
		return packed
	}
	entries, _ := os.ReadDir(dir)
	if len(entries) == 0 {
		return ""
	}
	// tfdev mirror leaves a real folder with one file, and the same build under the local address.
	local := pkg
	local.Address = localAddress
	localID, _ := plugin.ID(local.Path(m.Dir))
	id, err := plugin.ID(pkg.Path(m.Dir))
	equalsLocal := err == nil && id == localID
	info, err := os.Lstat(dir)
	isRealFolder := err == nil && info.IsDir()
	if isRealFolder && len(entries) == 1 && equalsLocal {
		return ""
	}
	return dir
}
