package build

import (
	"bytes"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/private"
)

var directive = regexp.MustCompile(`(?m)//(?:go:(?:build|embed|debug)| \+build)\b.*`)

// outline digests the parts of a Go file that go itself reads to plan a build:
// its package, imports and directives. It is empty if they do not parse.
func outline(src []byte) string {
	const mode = parser.ImportsOnly | parser.SkipObjectResolution
	// Given nil, the parser would read a file.
	file, err := parser.ParseFile(token.NewFileSet(), "", bytes.NewReader(src), mode)
	if err != nil {
		return ""
	}
	// A constraint counts only above the package clause, so all the text up to there does.
	parts := append(directive.FindAllString(string(src), -1), string(src[:file.Name.End()-1]))
	for _, spec := range file.Imports {
		parts = append(parts, spec.Path.Value)
	}
	return private.Digest(parts)
}

// compareArchives reports whether two compiled packages differ at all, and in what they export.
func compareArchives(oldPath, newPath string) (codeDiffers, exportsDiffer bool) {
	before, _ := os.ReadFile(oldPath)
	after, _ := os.ReadFile(newPath)
	sameExports := exportsOf(before) != nil && bytes.Equal(exportsOf(before), exportsOf(after))
	return !bytes.Equal(before, after), !sameExports
}

// exportsOf returns the first member of an ar archive, where the compiler puts a package's exports.
func exportsOf(archive []byte) []byte {
	// The archive's magic takes 8 bytes. The member's header then has its size, in decimal, at a fixed place.
	const sizeAt, sizeEnd, dataAt = 56, 66, 68
	if len(archive) < dataAt || !bytes.HasPrefix(archive, []byte("!<arch>\n__.PKGDEF")) {
		return nil
	}
	size, err := strconv.Atoi(strings.TrimSpace(string(archive[sizeAt:sizeEnd])))
	if err != nil || size < 0 || dataAt+size > len(archive) {
		return nil
	}
	return archive[dataAt : dataAt+size]
}
