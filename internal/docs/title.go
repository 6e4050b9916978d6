package docs

import (
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
)

// titleEnd matches the provider's name in a page's title, as in "acme_server Resource - acme".
var titleEnd = regexp.MustCompile(`(?m)^page_title: ".* - (.+)"$`)

// Letter case and these marks are all that may set a provider's title apart from its name.
var titleMarks = strings.NewReplacer("-", "", "_", "", " ", "")

// title returns the form of the provider's name that most pages have in their titles, or nothing.
// It depends on the flags that tfplugindocs was run with: given none, it takes the folder's whole name.
func (p pages) title(provider string) (commonest string) {
	counts := map[string]int{}
	for _, file := range p.names() {
		match := titleEnd.FindStringSubmatch(frontMatter(p[file]))
		if match == nil {
			continue
		}
		title := match[1]
		bare := strings.TrimPrefix(title, plugin.Prefix)
		if !strings.EqualFold(titleMarks.Replace(bare), titleMarks.Replace(provider)) {
			continue // It is from before a rename.
		}
		counts[title]++
		if counts[title] > counts[commonest] {
			commonest = title
		}
	}
	return commonest
}

// nameFlags make tfplugindocs call the provider what the pages that are there call it.
func nameFlags(provider, title string) []string {
	switch title {
	case "", provider:
		return []string{"--provider-name", provider}
	case plugin.Prefix + provider:
		return []string{"--provider-name", title}
	}
	return []string{"--provider-name", provider, "--rendered-provider-name", title}
}
