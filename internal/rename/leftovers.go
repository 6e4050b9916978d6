package rename

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/source"
)

// A leftoverFinder lists the lines that still mention an old name.
type leftoverFinder struct {
	// pattern has the mention in the first of its groups that matches.
	pattern *regexp.Regexp
	// needle is in every match, in lower case. Most files lack it, and are spared the pattern.
	needle string
}

func typeLeftovers(typeName string) *leftoverFinder {
	return &leftoverFinder{pattern: regexp.MustCompile(wholeWord(typeName)), needle: typeName}
}

func providerLeftovers(names *table, provider *source.Provider) *leftoverFinder {
	name := names.oldName
	words := naming.Words(name)
	if !isEveryday(name) {
		anySpelling := `(?i)(` + strings.Join(words, `[-_ ]?`) + `)`
		return &leftoverFinder{pattern: regexp.MustCompile(anySpelling), needle: words[0]}
	}

	// Every "time" would bury the few that matter.
	mention := `(` + regexp.QuoteMeta(name) + `)`
	forms := []string{
		`"` + mention + `_?"`,                    // a string that is the name, or the prefix
		naming.RepositoryPrefix + mention + `\b`, // the binary
		`\b(` + naming.Env(name) + `)_[A-Z]`,     // a variable
		`"` + mention + `_\w+" +"`,               // a block's labels
		`(?i:\b` + mention + ` provider\b)`,      // prose
		`"[\w./-]+/` + mention + `"`,             // an address
	}
	for _, typeName := range typesLongestFirst(names, provider) {
		if typeName != name {
			forms = append(forms, wholeWord(typeName))
		}
	}
	return &leftoverFinder{pattern: regexp.MustCompile(strings.Join(forms, "|")), needle: words[0]}
}

func wholeWord(word string) string { return `\b(` + regexp.QuoteMeta(word) + `)\b` }

// find gives at most one doubt a line. It takes the file's text before the replacements, and its path after them.
func (l *leftoverFinder) find(path, text string, made edit.Replacements) []edit.Doubt {
	if !strings.Contains(lowerASCII(text), l.needle) {
		return nil
	}
	var doubts []edit.Doubt
	line, countedTo := 1, 0
	for _, match := range l.pattern.FindAllStringSubmatchIndex(text, -1) {
		groups := match[2:]
		first := slices.IndexFunc(groups, func(offset int) bool { return offset >= 0 })
		start, end := groups[first], groups[first+1]
		line += strings.Count(text[countedTo:start], "\n")
		countedTo = start

		isLineListed := len(doubts) > 0 && doubts[len(doubts)-1].Line == line
		if isLineListed || made.Overlap(start, end) || isHarmless(path, text, start, end) {
			continue
		}
		before, after := lineAround(text, start, end)
		before = made.Fragment(start-len(before), start).Apply(before)
		after = made.Fragment(end, end+len(after)).Apply(after)
		if codebase.HoldsSecrets(path) {
			before, after = "… ", " …"
		}
		doubts = append(doubts, edit.Doubt{Path: path, Line: line, Text: excerpt(before, text[start:end], after)})
	}
	return doubts
}

var (
	importLine = regexp.MustCompile(`^(import )?(\w+ )?"[^"]+"$`)
	inWebLink  = regexp.MustCompile(`https?://[^\s"')]*$`)
)

// isHarmless reports whether a mention is right to stay: in another word, a link to the repository, or an import.
func isHarmless(path, text string, start, end int) bool {
	startsInWord := !isWordEdge(text, start) && isLower(text[start-1])
	endsInWord := end < len(text) && isLower(text[end])
	before, after := lineAround(text, start, end)
	line := strings.TrimSpace(before + text[start:end] + after)
	isImport := source.IsGoFile(path) && importLine.MatchString(line)
	return startsInWord || endsInWord || isImport || inWebLink.MatchString(before)
}

func excerpt(before, mention, after string) string {
	const margin = 40
	before = strings.TrimLeft(before, " \t")
	if len(before) > margin {
		before = "…" + before[len(before)-margin:]
	}
	if len(after) > margin {
		after = after[:margin] + "…"
	}
	return strings.ToValidUTF8(before+mention+after, "")
}
