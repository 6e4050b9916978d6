package gen

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/source"
)

// The names that an added file may have for the packages that it imports, and for Configure's variables.
var namesInUse = strings.Fields(`attr basetypes context diag errors fmt identityschema path planmodifier req resource
	resp schema tflog types`)

// providerData gives the type that the component's siblings get from the provider, as the new file is to write it.
func (t target) providerData(c *component) source.TypeRef {
	data := t.pkg.ProviderData(c.Package)
	if data.Package == c.Package || slices.Contains(namesInUse, data.Package) {
		data.Package = "api" + data.Package
	}
	return data
}

var (
	licenceWords = regexp.MustCompile(`(?i)copyright|licen[cs]e|©`)
	// These belong to one file.
	notAHeader = regexp.MustCompile(`(?m)^(//go:|// \+build|(// |/\* ?)?(Package|Code generated) )`)
)

// licenceHeader gives the notice that the provider's own file starts with, and the blank line after it.
func (t target) licenceHeader() string {
	f := t.providerType.File
	var header string
	for _, comment := range f.Syntax.Comments {
		if comment.Pos() > f.Syntax.Package {
			break
		}
		// The parser drops carriage returns from comments, so their ends cannot be found in the file's text.
		var lines []string
		for _, line := range comment.List {
			if notAHeader.MatchString(line.Text) {
				break
			}
			lines = append(lines, line.Text)
		}
		if text := strings.Join(lines, "\n"); licenceWords.MatchString(text) {
			header += strings.TrimSuffix(text, "\n//") + "\n\n"
		}
	}
	return header
}
