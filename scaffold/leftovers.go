package scaffold

import (
	"regexp"
	"slices"
	"strings"
)

// A leftoverFinder lists the lines that still mention an old name.
type leftoverFinder struct {
	part string // in lower case, and in every match; most files lack it
	// The first group that matched is the mention.
	pattern *regexp.Regexp
}

func (r *renamer) providerLeftovers() *leftoverFinder {
	name := r.name
	quoted := regexp.QuoteMeta(name)
	pattern := `(?i)(` + strings.Join(words(name), `[-_ ]?`) + `)`
	if isEveryday(name) {
		// Every "time" would bury the few that matter.
		pattern = strings.Join([]string{
			`"(` + quoted + `)_?"`, repoPrefix + `(` + quoted + `)\b`, `\b(` + envName(name) + `)_[A-Z]`,
			`"(` + quoted + `)_\w+" +"`, `(?i:\b(` + quoted + `) provider\b)`, `"[\w./-]+/(` + quoted + `)"`,
		}, "|")
		for _, typeName := range r.longestTypesFirst() {
			if typeName != name {
				pattern += `|\b(` + regexp.QuoteMeta(typeName) + `)\b`
			}
		}
	}
	return &leftoverFinder{words(name)[0], regexp.MustCompile(pattern)}
}

func typeLeftovers(typeName string) *leftoverFinder {
	return &leftoverFinder{typeName, regexp.MustCompile(`\b(` + regexp.QuoteMeta(typeName) + `)\b`)}
}

var (
	importLine = regexp.MustCompile(`^(import )?(\w+ )?"[^"]+"$`)
	inWebLink  = regexp.MustCompile(`https?://[^\s"')]*$`)
)

func (l *leftoverFinder) find(path, text string, made edits) []Doubt {
	if l == nil || !strings.Contains(lowerASCII(text), l.part) {
		return nil
	}
	var doubts []Doubt
	line, counted := 1, 0
	for _, at := range l.pattern.FindAllStringSubmatchIndex(text, -1) {
		group := 2 + slices.IndexFunc(at[2:], func(offset int) bool { return offset >= 0 })
		start, end := at[group], at[group+1]
		line += strings.Count(text[counted:start], "\n")
		counted = start

		before, after := lineAround(text, start, end)
		content := strings.TrimSpace(before + text[start:end] + after)
		switch {
		case len(doubts) > 0 && doubts[len(doubts)-1].Line == line:
		case !isWordEdge(text, start) && isLower(text[start-1]) || end < len(text) && isLower(text[end]): // inside another word
		case inWebLink.MatchString(before): // The repository keeps its name.
		case isGoSource(path) && importLine.MatchString(content):
		case !slices.ContainsFunc(made, func(e edit) bool { return e.start < end && start < e.end }):
			before, after = made.within(start-len(before), start).apply(before), made.within(end, end+len(after)).apply(after)
			if isSecret(path) {
				before, after = "… ", " …"
			}
			doubts = append(doubts, Doubt{Path: path, Line: line, Text: excerpt(before, text[start:end], after)})
		}
	}
	return doubts
}

func excerpt(before, mention, after string) string {
	const context = 40
	if before = strings.TrimLeft(before, " \t"); len(before) > context {
		before = "…" + before[len(before)-context:]
	}
	if len(after) > context {
		after = after[:context] + "…"
	}
	return strings.ToValidUTF8(before+mention+after, "")
}
