package secret

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/tfstate"
)

var (
	// label matches a name and what sets its value off, in JSON, HCL, YAML, a query, a header, or Go's %+v.
	label = regexp.MustCompile(`([A-Za-z][\w-]*)\\?["']?\s?[:=]( *)`)
	// usualLabel matches the names that hold a credential in any API, in the form that squash gives.
	usualLabel = regexp.MustCompile(
		`(password|passwd|passphrase|secret|token|(api|access|secret|private)key|authorization)$`)
	// The forms of a value that neither JSON's nor Go's own reader takes.
	twiceQuoted = regexp.MustCompile(`^\\"((?:.*?[^\\])??)\\"`)
	enclosed    = regexp.MustCompile(`^(?:'([^']*)'|\[([^\]]*)\])`)
	bare        = regexp.MustCompile(`^((?:Bearer|Basic|token) )?([^\s,;&)}\]"]+)`)
	squash      = strings.NewReplacer("_", "", "-", "")
)

// Labelled returns the values that a text gives under a secret name, as in "pass":"x", pass=x or {Pass:x}.
// That finds one which tfdev has no other way to know, such as a token that a failed Create was given by the API.
func Labelled(text string, names []string) (secrets []string) {
	for _, at := range label.FindAllStringSubmatchIndex(text, -1) {
		name := squashed(text[at[2]:at[3]])
		listed := slices.ContainsFunc(names, func(n string) bool { return squash.Replace(n) == name })
		if listed || usualLabel.MatchString(name) {
			afterSpace := at[5] > at[4]
			secrets = append(secrets, valueAt(text[at[1]:], afterSpace)...)
		}
	}
	return secrets
}

// valueAt reads the value that a text starts with.
func valueAt(text string, afterSpace bool) []string {
	if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
		value, _ := strconv.Unquote(quoted)
		return []string{value}
	}
	if strings.IndexAny(text, `"[{`) == 0 {
		var value any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if decoder.Decode(&value) == nil {
			return tfstate.Leaves(value)
		}
	}
	if match := twiceQuoted.FindStringSubmatch(text); match != nil {
		return match[1:]
	}
	if match := enclosed.FindStringSubmatch(text); match != nil {
		return []string{match[1] + match[2]}
	}
	match := bare.FindStringSubmatch(text)
	if match == nil || slices.Contains([]string{"null", "nil", "<nil>", "<null>", "<unknown>"}, match[2]) {
		return nil
	}
	// "bad token: expired" is a sentence.
	wordLike := len(match[2]) < 16 && !strings.ContainsAny(match[2], "0123456789")
	if afterSpace && wordLike && match[1] == "" {
		return nil
	}
	return match[2:]
}
