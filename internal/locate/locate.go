// Package locate turns what package source knows of a provider's code into places that a problem can point to.
package locate

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
)

// Line returns a line of a file, with its text.
func Line(path string, line int) report.Place {
	src, _ := os.ReadFile(path)
	return report.At(path, src, line, 0)
}

// A string must share this many bytes with a line of output, or all of a shorter line, to be taken for its source.
const shortestMatch = 8

// Printing finds the string that a line of output starts with, if there is just one.
func Printing(root, output string) report.Place { return placeOf(root, printing(root, output)) }

func printing(root, output string) source.Location {
	firstWord, _, _ := strings.Cut(output, " ")
	var matches []source.Location
	for pkg := range source.Open(root).PackagesWith(firstWord) {
		for text, location := range pkg.Strings() {
			if mayPrint(text, output) {
				matches = append(matches, location)
			}
		}
	}
	if len(matches) != 1 {
		return source.Location{}
	}
	return matches[0]
}

var verb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`)

// mayPrint reports whether output starts as a format does, and has the rest of the words of its first line.
func mayPrint(format, output string) bool {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(format), "\n")
	parts := verb.Split(firstLine, -1)
	isMissing := func(part string) bool { return !strings.Contains(output, strings.TrimSpace(part)) }
	startsSo := len(parts[0]) >= min(len(output), shortestMatch) && strings.HasPrefix(output, parts[0])
	return startsSo && !slices.ContainsFunc(parts, isMissing)
}

func placeOf(root string, location source.Location) report.Place {
	if location.Node == nil {
		return report.Place{}
	}
	path := filepath.Join(root, filepath.FromSlash(location.File.Path))
	return report.At(path, []byte(location.File.Text), location.Line(), 0)
}
