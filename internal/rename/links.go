package rename

import (
	"path"
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/naming"
)

// A linkEditor follows moved files in links, directives and arguments, in any language.
type linkEditor struct {
	names *table
	// Each map goes from how other files refer to something that moves, to how they should.
	files, pages, testData map[string]string
}

func newLinkEditor(names *table, moved moves) linkEditor {
	e := linkEditor{names: names, files: map[string]string{}, pages: map[string]string{}, testData: map[string]string{}}
	for from, to := range moved.renamedParts() {
		oldBase, newBase := path.Base(from), path.Base(to)
		parent, isFolder := path.Base(path.Dir(from)), moved.files[from] == ""
		switch {
		case isTestName(oldBase):
			e.testData[stemOf(oldBase)] = stemOf(newBase)
		case isFolder && names.types[oldBase] != "" && strings.Contains("/"+from, "/testdata/"):
			// By itself, the type's name could be any value.
			e.testData[parent+"/"+oldBase] = path.Base(path.Dir(to)) + "/" + newBase
		}
	}
	for from, to := range moved.files {
		oldBase, newBase := path.Base(from), path.Base(to)
		if oldBase == newBase {
			continue
		}
		// A name of one word, such as example.md, could be any file's.
		if strings.Contains(oldBase, "_") {
			e.files[oldBase] = newBase
		}
		if isInPageFolder(from) {
			// Links to a page often leave out its extension.
			folder := path.Base(path.Dir(from))
			e.pages[folder+"/"+stemOf(oldBase)] = folder + "/" + stemOf(newBase)
		}
	}
	for from, to := range moved.packages {
		e.files["./"+from] = "./" + to
		e.files["PKG_NAME="+from] = "PKG_NAME=" + to // as HashiCorp's Makefiles have it
	}
	return e
}

// The last folder of a module's source, such as ../examples/resources/acme_server.
var relativeFolder = regexp.MustCompile(`^\.\.?/(?:[\w.-]+/)*([\w-]+)/?$`)

func (e linkEditor) edit(text string) edit.Replacements {
	found := replaceWholeNames(text, e.testData)
	if !strings.ContainsAny(text, "./=") {
		return found
	}
	found = append(found, replaceWholeNames(text, e.files)...)
	for old, renamed := range e.pages {
		for start, end := range occurrences(text, old) {
			if isWholeName(text, start, end) && e.leadsToPage(text, start, end) {
				found.Add(start, end, renamed)
			}
		}
	}
	if match := relativeFolder.FindStringSubmatchIndex(text); match != nil {
		start, end := match[2], match[3]
		if folder := text[start:end]; e.names.types[folder] != "" && folder != e.names.oldName {
			found.Add(start, end, e.names.types[folder])
		}
	}
	return found
}

func replaceWholeNames(text string, newNames map[string]string) edit.Replacements {
	var found edit.Replacements
	for old, renamed := range newNames {
		for start, end := range occurrences(text, old) {
			if isWholeName(text, start, end) {
				found.Add(start, end, renamed)
			}
		}
	}
	return found
}

// A link to one released version leads to what still has the old names.
var releasedVersion = regexp.MustCompile(`/v?\d+\.\d+\.\d+`)

// What stands before resources/NAME in a path to one of the provider's own pages.
var beforePage = regexp.MustCompile(`(^|[\s(\["'` + "`" + `=])(\.\.?/)*((\w+/)?(docs|templates)/)?$`)

// leadsToPage tells a link to a page from an API's path, or another provider's page, with the same ending.
func (e linkEditor) leadsToPage(text string, start, end int) bool {
	before, after := lineAround(text, start, end)
	if beforePage.MatchString(before) {
		lead := beforePage.FindString(before)
		isMarkdownLink, hasExtension := strings.HasPrefix(lead, "("), strings.HasPrefix(after, ".")
		return strings.Contains(lead, "/") || isMarkdownLink || hasExtension
	}
	url, name := before[strings.LastIndexAny(before, " (\"'")+1:], e.names.oldName
	isThisProviders := strings.Contains(url, "/"+name+"/") || strings.Contains(url, naming.RepositoryPrefix+name+"/")
	return isThisProviders && strings.Contains(url, "docs/") && !releasedVersion.MatchString(url)
}
