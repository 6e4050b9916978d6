package tfconf

import (
	"regexp"
	"strings"
)

// A Pattern matches objects by address, type or glob.
type Pattern struct {
	text string
	re   *regexp.Regexp
}

// Quotes around a key get lost in YAML and shells, and a pattern that protects should err towards matching.
var unquote = strings.NewReplacer(`"`, "", `'`, "")

// NewPattern reads an address or a type, in which * and ? are wildcards. Letter case does not count.
func NewPattern(text string) Pattern {
	glob := regexp.QuoteMeta(unquote.Replace(strings.TrimSpace(text)))
	glob = strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(glob)
	return Pattern{text, regexp.MustCompile(`(?is)^` + glob + `($|[.\[])`)}
}

// String returns the pattern as it was written.
func (p Pattern) String() string { return p.text }

// Match reports whether the pattern names the resource instance at a, or a module that holds it.
func (p Pattern) Match(a Address) bool {
	if len(a) < 2 {
		return false
	}
	return p.re.MatchString(unquote.Replace(a.String())) || p.re.MatchString(a.Resource()) || p.re.MatchString(a.Type())
}

var instanceKey = regexp.MustCompile(`\[[^\]]*\]`)

// WithoutKeys returns the pattern for whole resources, which is all that a configuration names.
func (p Pattern) WithoutKeys() Pattern { return NewPattern(instanceKey.ReplaceAllString(p.text, "")) }
