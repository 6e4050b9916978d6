package rename

import (
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
)

// A markdownEditor edits fenced configuration as HCL, and the rest of a page as text.
type markdownEditor struct {
	hcl  hclEditor
	text textEditor
}

// isMarkdown includes the templates of tfplugindocs, such as index.md.tmpl.
func isMarkdown(name string) bool {
	return strings.Contains(name, ".md") || strings.HasSuffix(name, ".markdown")
}

var fencedHCL = regexp.MustCompile("(?ms)^[ \t]*```[ \t]*(?:terraform|hcl|tf)[^\n]*\n(.*?)^[ \t]*```")

func (e markdownEditor) file(page string) edit.Replacements {
	var found edit.Replacements
	done := 0
	for _, match := range fencedHCL.FindAllStringSubmatchIndex(page, -1) {
		start, end := match[2], match[3]
		found.AddFragment(done, e.text.edit(page[done:start]))
		found.AddFragment(start, e.hcl.snippet(page[start:end]))
		done = end
	}
	found.AddFragment(done, e.text.edit(page[done:]))
	return found
}
