package probe

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// choices finds the words after which a message or a description lists what is allowed.
	choices = regexp.MustCompile(`(?is)\b(?:one of|any of|either|(?:valid|allowed|possible|supported|accepted|available)` +
		`(?: \w+)?(?: are|:)|can be|must be|should be|may be|expected)\b:?(.*)`)
	// pastChoices finds where the list ends.
	pastChoices = regexp.MustCompile(`(?i)[,;]? (?:but )?(?:got|received|found|not|defaults? )\b|\.\s|\n\n`)
	quoted      = regexp.MustCompile("[\"'`]+([^\"'`\\s,][^\"'`,]*)[\"'`]+")
	bracketed   = regexp.MustCompile(`[\[({]([^\])}]+)[\])}]`)
	bareWord    = regexp.MustCompile(`^[\w.:/+-]+$`)
	separator   = regexp.MustCompile(`\s*(?:,\s*or\b|,|\||\bor\b|\band\b)\s*`)
	lowerBound  = regexp.MustCompile(`(?i)\b(?:between|at least|minimum(?: of| is)?|range|from|>=|min)[\s:(\[]*(-?\d+)`)
)

// Offers lists the values that a refusal or a description names as allowed.
func Offers(text string) (values []string) {
	text = strings.ReplaceAll(text, `\"`, `"`)
	for {
		match := choices.FindStringSubmatch(text)
		if match == nil {
			return nil
		}
		text = match[1]
		if values = listed(pastChoices.Split(text, 2)[0]); len(values) > 0 {
			return values
		}
	}
}

func listed(text string) (values []string) {
	for _, match := range quoted.FindAllStringSubmatch(text, -1) {
		values = append(values, match[1])
	}
	if len(values) > 0 {
		return values
	}
	if match := bracketed.FindStringSubmatch(text); match != nil {
		values = strings.Fields(separator.ReplaceAllString(match[1], " "))
	} else {
		values = separator.Split(strings.Trim(text, " .:\n"), -1)
	}
	// Anything else is a sentence, and no list.
	if len(values) < 2 || slices.ContainsFunc(values, func(v string) bool { return !bareWord.MatchString(v) }) {
		return nil
	}
	return values
}

// leastNumber returns the lower bound that a refusal or a description names, or nothing.
func leastNumber(text string) string {
	if match := lowerBound.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
