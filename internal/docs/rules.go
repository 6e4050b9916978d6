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
	if p.hasLayout(modern) && p.hasLayout(legacy) {
		faults = append(faults, mixedLayouts())
	}
	var hasIndex, hasType bool
	for _, file := range p.names() {
		at, isPage := placeOf(file)
		if !isPage {
			continue
		}
		hasIndex = hasIndex || at.folder == ""
		isType := at.folder != "" && at.folder != "guides"
		hasType = hasType || isType
		fault := func(what, fix string) *report.Draft {
			faults = append(faults, &report.Problem{What: what, Fix: fix, Place: report.Place{File: filepath.Join(root, file), Line: 1}})
			return (*report.Draft)(faults[len(faults)-1])
		}

		if size := len(p[file]); size > maxPageSize {
			fault(fmt.Sprintf("the page has %d KB, and the registry cuts it off at %d", size/1000, maxPageSize/1000), "Move some of it to a guide.")
		}
		var front struct {
			Title string `yaml:"page_title"`
		}
		if err := yaml.Unmarshal([]byte(frontMatter(p[file])), &front); err != nil {
			fault("the page's front matter is not valid YAML", "Correct it; a title with a colon needs quotes.").Detail = err.Error()
		} else if at.folder == "guides" && front.Title == "" {
			fault("a guide needs a page_title", "Start the page with the three lines ---, page_title: \"Its title\" and ---.")
		}
		if isType && at.layout == modern && at.folder != "functions" && strings.HasPrefix(at.name, provider+"_") {
			fault("a page's file name must leave out the provider's name", "Rename it to "+strings.TrimPrefix(filepath.Base(file), provider+"_")+".")
		}
	}
	if !hasIndex {
		faults = append(faults, &report.Problem{What: "there is no index page", Fix: "Run `tfdev docs`, or write docs/index.md, or website/docs/index.html.markdown in the older layout."})
	}
	if !hasType {
		faults = append(faults, &report.Problem{What: "there is no page for a resource, a data source or a function", Fix: "The registry needs at least one; `tfdev docs` writes them."})
	}
	return faults
}

func mixedLayouts() *report.Problem {
	return &report.Problem{What: "pages in both docs/ and website/docs/: the registries refuse the mix", Fix: "Keep one of the two; `tfplugindocs migrate` turns website/docs/ into templates."}
}
