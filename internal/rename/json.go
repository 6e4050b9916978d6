package rename

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
)

// A jsonEditor edits configuration in the JSON syntax, where only its place shows what a string means.
type jsonEditor struct {
	names     *table
	addresses ownAddresses
	text      textEditor
}

func (e jsonEditor) file(text string, configuration *codebase.Configuration) edit.Replacements {
	scanner := jsonScanner{decoder: json.NewDecoder(strings.NewReader(text)), text: text}
	if err := scanner.value(nil); err != nil {
		return nil
	}
	oldName := e.names.oldName
	isOldNameOwn := e.addresses.hasLocalName(configuration, oldName)

	var found edit.Replacements
	for i, s := range scanner.strings {
		switch {
		case s.isProviderReference():
			localName, _, _ := strings.Cut(s.value, ".")
			if localName == oldName && isOldNameOwn {
				found.Add(s.start, s.start+len(oldName), e.names.newName)
			}
		case s.isTypeLabel() && i+1 < len(scanner.strings):
			mode, firstBlock := s.path[0], scanner.strings[i+1].value
			renamed := e.names.types[s.value]
			if renamed != "" && e.addresses.hasBlock(configuration, mode, s.value, firstBlock) {
				found.Add(s.start, s.end, renamed)
			}
		case s.isProviderSource() && e.addresses.hasSource(s.value):
			found.Add(s.start, s.end, e.names.newAddress(s.value))
		case s.holdsReferences() && isOldNameOwn:
			found.AddFragment(s.start, e.text.edit(unescapeInPlace(text[s.start:s.end])))
		}
	}
	return found
}

// A jsonString is a key or a value.
type jsonString struct {
	path       []string // the keys that lead to it; arrays add none
	isKey      bool
	value      string
	start, end int // inside the quotes
}

func (s jsonString) parentKey() string {
	if len(s.path) == 0 {
		return ""
	}
	return s.path[len(s.path)-1]
}

// isProviderReference reports whether the string is a provider's local name, perhaps with an alias.
func (s jsonString) isProviderReference() bool {
	isBlockLabel := s.isKey && slices.Equal(s.path, []string{"provider"})
	isArgument := !s.isKey && len(s.path) == 4 && s.parentKey() == "provider" // MODE.TYPE.NAME.provider
	isInModuleCall := len(s.path) > 2 && s.path[0] == "module" && s.path[2] == "providers"
	isRequirement := s.parentKey() == "required_providers" || s.parentKey() == "configuration_aliases"
	return isBlockLabel || isArgument || isInModuleCall || isRequirement
}

func (s jsonString) isTypeLabel() bool {
	return s.isKey && len(s.path) == 1 && codebase.IsTypedMode(s.path[0])
}

// isProviderSource reports whether the string is at terraform.required_providers.NAME.source.
func (s jsonString) isProviderSource() bool {
	return !s.isKey && len(s.path) == 4 && s.path[1] == "required_providers" && s.parentKey() == "source"
}

// These arguments take references with no ${ } around them.
var referenceArguments = []string{"depends_on", "replace_triggered_by", "from", "to"}

func (s jsonString) holdsReferences() bool {
	return !s.isKey && (strings.Contains(s.value, "${") || slices.Contains(referenceArguments, s.parentKey()))
}

// A jsonScanner lists a document's strings in order, with their offsets.
type jsonScanner struct {
	decoder *json.Decoder
	text    string
	strings []jsonString
}

// value reads the next value, and all that is inside it.
func (s *jsonScanner) value(path []string) error {
	first, err := s.token(jsonString{path: path})
	if err != nil {
		return err
	}
	if _, isObjectOrArray := first.(json.Delim); !isObjectOrArray {
		return nil
	}
	for s.decoder.More() {
		innerPath := path
		if first == json.Delim('{') {
			token, err := s.token(jsonString{path: path, isKey: true})
			if err != nil {
				return err
			}
			key, _ := token.(string)
			innerPath = append(slices.Clip(path), key)
		}
		if err := s.value(innerPath); err != nil {
			return err
		}
	}
	_, err = s.decoder.Token() // the closing bracket
	return err
}

// token reads the next token. If that is a string, it completes place with it, and lists it.
func (s *jsonScanner) token(place jsonString) (json.Token, error) {
	from := int(s.decoder.InputOffset())
	token, err := s.decoder.Token()
	if value, ok := token.(string); ok {
		place.value = value
		place.start = from + strings.IndexByte(s.text[from:], '"') + 1
		place.end = int(s.decoder.InputOffset()) - 1
		s.strings = append(s.strings, place)
	}
	return token, err
}
