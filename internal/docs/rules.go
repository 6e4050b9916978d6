package docs

import (
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfdev/tfdev/internal/report"
)

// The registry cuts a page off here.
const maxPageSize = 500_000

// Faults judges the pages under a provider's root by the registries' rules.
// Only what keeps a version out of them is an error.
func Faults(root, provider string) (report.Problems, error) {
	found, err := readPages(root)
	faults := found.faults(root, provider)
	for _, fault := range faults {
		fault.Warning = fault.File != ""
	}
	return faults, err
}

// faults judges pages by the registries' rules.
func (p pages) faults(root, provider string) (faults report.Problems) {
	if p.mixesLayouts() {
		faults = append(faults, mixedLayouts())
	}
	var hasIndex, hasType bool
	for _, file := range p.names() {
		at, isPage := placeOf(file)
		if !isPage {
			continue
		}
		hasIndex = hasIndex || at.isIndex()
		hasType = hasType || at.describesType()
		faults = append(faults, pageFaults(filepath.Join(root, file), at, p[file], provider)...)
	}
	if !hasIndex {
		faults = append(faults, &report.Problem{
			What: "there is no index page",
			Fix:  "Run `tfdev docs`, or write docs/index.md, or website/docs/index.html.markdown in the older layout.",
		})
	}
	if !hasType {
		faults = append(faults, &report.Problem{
			What: "there is no page for a resource, a data source or a function",
			Fix:  "The registry needs at least one; `tfdev docs` writes them.",
		})
	}
	return faults
}

func pageFaults(path string, at place, text, provider string) (faults report.Problems) {
	top := report.Place{File: path, Line: 1}
	if len(text) > maxPageSize {
		faults = append(faults, &report.Problem{
			What:  fmt.Sprintf("the page has %d KB, and the registry cuts it off at %d", len(text)/1000, maxPageSize/1000),
			Fix:   "Move some of it to a guide.",
			Place: top,
		})
	}
	var front struct {
		Title string `yaml:"page_title"`
	}
	if err := yaml.Unmarshal([]byte(frontMatter(text)), &front); err != nil {
		faults = append(faults, &report.Problem{
			What:   "the page's front matter is not valid YAML",
			Detail: err.Error(),
			Fix:    "Correct it; a title with a colon needs quotes.",
			Place:  top,
		})
	} else if at.isGuide() && front.Title == "" {
		faults = append(faults, &report.Problem{
			What:  "a guide needs a page_title",
			Fix:   `Start the page with the three lines ---, page_title: "Its title" and ---.`,
			Place: top,
		})
	}
	// A function's name is its own, and may well start with the provider's.
	mustDropPrefix := at.describesType() && at.layout == modern && at.folder != "functions"
	if mustDropPrefix && strings.HasPrefix(at.name, provider+"_") {
		faults = append(faults, &report.Problem{
			What:  "a page's file name must leave out the provider's name",
			Fix:   "Rename it to " + strings.TrimPrefix(filepath.Base(path), provider+"_") + ".",
			Place: top,
		})
	}
	return faults
}

func mixedLayouts() *report.Problem {
	return &report.Problem{
		What: "pages in both docs/ and website/docs/: the registries refuse the mix",
		Fix:  "Keep one of the two; `tfplugindocs migrate` turns website/docs/ into templates.",
	}
}
