package generate

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/tfdev/tfdev/internal/apigen"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/report"
)

// The base is the generator's last output, untouched. Whatever differs from it is the author's.
const (
	baseName    = "api.base"
	baseFormat  = "format 1\n"
	baseHeading = baseFormat +
		"tfdev generate tells your edits from its own output by this file. Commit it, and do not edit it.\n"
)

func formatBase(files apigen.Files) string {
	archive := txtar.Archive{Comment: []byte(baseHeading)}
	for _, path := range files.Paths() {
		archive.Files = append(archive.Files, txtar.File{Name: path, Data: []byte(asKept(path, files[path]))})
	}
	return string(txtar.Format(&archive))
}

// isPage is true of the registry's pages. They are never merged, as tfdev docs can write them from the code.
func isPage(path string) bool { return strings.HasPrefix(path, "docs/") }

// asKept gives what the base holds of a file: its text, or for a page only a digest.
func asKept(path, text string) string {
	if isPage(path) {
		return fmt.Sprintf("%x\n", sha256.Sum256([]byte(text)))
	}
	return text
}

// readBase is empty if nothing was generated before.
func readBase(plan *edit.Plan) (apigen.Files, error) {
	base := apigen.Files{}
	f := plan.File(baseName)
	if f == nil {
		return base, nil
	}
	if !strings.HasPrefix(f.Text, baseFormat) {
		return nil, &report.Problem{
			What: baseName + " is damaged, or was written by a newer tfdev",
			Fix:  "Restore it from git, or update tfdev.",
		}
	}
	for _, file := range txtar.Parse([]byte(f.Text)).Files {
		base[file.Name] = string(file.Data)
	}
	return base, nil
}
