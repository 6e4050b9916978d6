package ledger

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// mentions are the places where an id may have been pasted in: a dependency that the engine cannot see.
type mentions struct {
	// text joins every value and map key. Only a distinct id counts here.
	text string
	// references are the values that are meant as ids, among which a short one counts too.
	references []string
	// ownType and ownID are those of the data source or import block, which then reads an object of that type.
	ownType string
	ownIDs  []string
}

var referenceName = regexp.MustCompile(`_ids?$`)

func mentionsIn(o *tfstate.Object, configured []string) mentions {
	m := mentions{ownType: o.Type, ownIDs: []string{o.ID()}}
	texts := slices.Concat(configured, tfstate.Leaves(o.Attributes))
	for attribute, value := range o.Attributes {
		// The names at the top are the schema's, but those below may be a map's keys.
		tfstate.Walk(value, func(key string, inner any) {
			texts = append(texts, key)
			m.addReferences(key, inner)
		})
		m.addReferences(attribute, value)
	}
	m.text = strings.Join(texts, "\n")
	return m
}

func (m *mentions) addReferences(name string, value any) {
	if referenceName.MatchString(name) {
		m.references = append(m.references, tfstate.Leaves(value)...)
	}
}

func mentionsInImport(block tfconf.Import) mentions {
	return mentions{text: strings.Join(block.Needs.Values, "\n"), ownType: block.To.Type(), ownIDs: block.Needs.Values}
}

// include reports whether the object's id is mentioned.
func (m mentions) include(o *tfstate.Object) bool {
	id := o.ID()
	switch {
	case id == "":
		return false
	case o.Type == m.ownType && slices.Contains(m.ownIDs, id), slices.Contains(m.references, id):
		return true
	case len(id) >= unmistakable:
		return strings.Contains(m.text, id)
	}
	return isDistinct(id) && containsWord(m.text, id)
}

// unmistakable is the length from which an id counts even in the middle of a word.
const unmistakable = 12

// isDistinct reports whether an id is unlikely to turn up by chance, as a port or a size would.
func isDistinct(id string) bool {
	digitsOnly := strings.Trim(id, "0123456789") == ""
	return len(id) >= 7 || len(id) >= 4 && !digitsOnly
}

// containsWord reports whether text holds word with no letter or digit next to it.
func containsWord(text, word string) bool {
	joins := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; ; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return false
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(word):])
		if !joins(before) && !joins(after) {
			return true
		}
	}
}
