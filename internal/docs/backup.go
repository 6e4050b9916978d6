package docs

import (
	"maps"
	"os"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/private"
)

// A pipeline writes into the real docs folder, and tfplugindocs clears that first.
// So the pages are copied to this folder under .tfdev while it runs.
const backupFolder = "docs-backup"

func backupDir(root string) string { return filepath.Join(root, private.Name, backupFolder) }

func backUpPages(root string, old pages) error {
	backup, err := private.Dir(root, backupFolder)
	if err != nil {
		return err
	}
	return writePages(backup, nil, old)
}

// restorePages puts the old pages back after a pipeline has run, and returns those that it made.
func restorePages(root string, old pages) (fresh pages, err error) {
	fresh, err = readPages(root)
	if err != nil {
		return nil, err
	}
	if err := writePages(root, fresh, old); err != nil {
		return nil, err
	}
	return fresh, os.RemoveAll(backupDir(root))
}

// recoverPages puts back what a pipeline had cleared when tfdev was killed.
func recoverPages(root string) error {
	backup := backupDir(root)
	saved, err := readPages(backup)
	if err != nil || len(saved) == 0 {
		return err
	}
	there, err := readPages(root)
	if err != nil {
		return err
	}
	wanted := maps.Clone(there)
	for file, content := range saved {
		// Any other page may have been edited since.
		if now, ok := there[file]; !ok || hasStockComment(now) {
			wanted[file] = content
		}
	}
	if err := writePages(root, there, wanted); err != nil {
		return err
	}
	return os.RemoveAll(backup)
}
