package project

import (
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/report"
)

// Protection is all that the protect setting says about one workspace.
type Protection struct {
	Patterns []string
	// Files are the settings files that have any.
	Files []string
	// Sources gives the file that each pattern is in. One from TFDEV_PROTECT has none.
	Sources map[string]string
}

// Protection reads protect: as it is now, wherever tfdev was started: from the files above the current
// folder, the provider and the workspace, and from those in earlier that still exist.
func (p *Project) Protection(earlier []string) (Protection, error) {
	linkless, _ := filepath.EvalSymlinks(p.Workspace)
	files := slices.Concat(earlier, p.SettingsFiles, settingsFiles(p.Root), settingsFiles(p.Workspace))
	if linkless != "" {
		files = append(files, settingsFiles(linkless)...)
	}
	protection := Protection{Patterns: slices.Clone(p.Settings.Protect), Sources: map[string]string{}}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(files))) {
		if !exists(path) {
			continue
		}
		patterns, err := readProtect(path)
		if err != nil {
			return protection, err
		}
		if len(patterns) > 0 {
			protection.Files = append(protection.Files, path)
		}
		for _, pattern := range patterns {
			protection.Patterns, protection.Sources[pattern] = append(protection.Patterns, pattern), path
		}
	}
	protection.Patterns = slices.Compact(slices.Sorted(slices.Values(protection.Patterns)))
	return protection, nil
}

// readProtect reads that one setting. In a file of the user's own, a misspelt key may be meant for it.
func readProtect(path string) ([]string, error) {
	read := parseFile
	if isMine(path) {
		read = readFile
	}
	file, err := read(path)
	if err != nil {
		return nil, err
	}
	var patterns []string
	if err := file.UnmarshalKey("protect", &patterns); err != nil {
		return nil, &report.Problem{
			What:  "protect: is not a list of addresses",
			Fix:   "Write it as in protect: [blog_post.first].",
			Place: report.Place{File: path},
		}
	}
	return patterns, nil
}
