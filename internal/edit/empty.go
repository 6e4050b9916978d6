package edit

import (
	"errors"
	"io/fs"
	"os"

	"github.com/tfdev/tfdev/internal/report"
)

// CheckEmpty refuses a folder for a new provider if it holds anything but .git. It need not exist.
func CheckEmpty(dir string) error {
	const fix = "choose another name or folder; a new provider needs an empty one"
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && !info.IsDir() {
		return &report.Problem{What: dir + " is a file", Fix: fix}
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return &report.Problem{What: err.Error(), Fix: fix}
	}
	for _, entry := range entries {
		if entry.Name() != ".git" {
			return &report.Problem{What: dir + " is not empty: it holds " + entry.Name(), Fix: fix}
		}
	}
	return nil
}
