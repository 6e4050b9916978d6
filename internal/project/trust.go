package project

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
)

// Settings can run programs, and outside a repository they are looked for all the way up, as in a shared /tmp.
// So another user's file counts only in the provider's own tree, whose code tfdev runs in any case.

// Tests stand in for these, as only root can give a file away.
var mine, sameOwner = private.Mine, private.SameOwner

// splitByTrust sorts settings files into those to obey and the rest. dir is in the provider, if there is one.
func splitByTrust(files []string, dir string) (trusted, untrusted []string) {
	for _, path := range files {
		if isMine(path) || within(ownTree(dir), path) {
			trusted = append(trusted, path)
		} else {
			untrusted = append(untrusted, path)
		}
	}
	return trusted, untrusted
}

// isMine looks at both a link and what it leads to, as either's owner decides what is read.
func isMine(path string) bool {
	for _, stat := range []func(string) (fs.FileInfo, error){os.Lstat, os.Stat} {
		if info, err := stat(path); err != nil || !mine(info) {
			return false
		}
	}
	return true
}

// ownTree returns the top of the Go module that holds dir, or of the repository around that. It is empty outside one.
func ownTree(dir string) string {
	var module fs.FileInfo
	top := ""
	for at := range upward(dir) {
		if info, err := os.Stat(filepath.Join(at, "go.mod")); err == nil && module == nil {
			module, top = info, at
		}
		repository, err := os.Lstat(filepath.Join(at, ".git"))
		if err != nil {
			continue
		}
		// Anyone can put a .git in a shared folder.
		if mine(repository) || module != nil && sameOwner(repository, module) {
			return at
		}
		break
	}
	return top
}

func within(top, path string) bool {
	rel, err := filepath.Rel(top, path)
	return top != "" && err == nil && filepath.IsLocal(rel)
}

// Distrust returns a warning for each settings file of which only protect: was read.
func (s Settings) Distrust() (warnings report.Problems) {
	for _, path := range s.untrusted {
		warnings = append(warnings, &report.Problem{
			Warning: true,
			Kind:    report.Standing,
			What:    "only protect: counts in this file, which is another user's and outside the provider's folder",
			Fix:     "To use the rest, make the file yours, or move it into the provider's folder.",
			Place:   report.Place{File: path},
		})
	}
	return warnings
}
