package scaffold

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// A jsonString is a key or a value in a .tf.json file.
type jsonString struct {
	keys       []string // of the objects around it; arrays add none
	isKey      bool
	text       string
	start, end int // inside the quotes
}

func (r *renamer) jsonEdits(f *file) edits {
	var all []jsonString
	if readJSON(json.NewDecoder(strings.NewReader(f.text)), f.text, nil, &all) != nil {
		return nil
	}
	s := &scope{sources: maps.Clone(r.scopeOf(f).sources), blocks: slices.Clone(r.scopeOf(f).blocks)}
	for _, str := range all {
		switch k := str.keys; {
		case str.isKey:
		case len(k) == 4 && k[1] == "required_providers" && k[3] == "source":
			s.sources[k[2]] = str.text
		case len(k) == 4 && slices.Contains(typedBlocks, k[0]) && k[3] == "provider":
			localName, _, _ := strings.Cut(str.text, ".")
			s.blocks = append(s.blocks, typedBlock{k[0], k[1], k[2], localName})
		}
	}

	var found edits
	for i, str := range all {
		k := str.keys
		last := ""
		if len(k) > 0 {
			last = k[len(k)-1]
		}
		localName, _, _ := strings.Cut(str.text, ".")
		namesProvider := last == "provider" && (str.isKey && len(k) == 1 || !str.isKey && len(k) == 4) ||
			last == "required_providers" || last == "configuration_aliases" || len(k) > 2 && k[0] == "module" && k[2] == "providers"
		switch {
		case namesProvider:
			if localName == r.name && r.isOwn(s, localName) {
				found.replace(str.start, str.start+len(localName), r.newName)
			}
		case str.isKey && len(k) == 1 && slices.Contains(typedBlocks, last) && i+1 < len(all):
			if renamed := r.newType(s, last, str.text, all[i+1].text); renamed != "" {
				found.replace(str.start, str.end, renamed)
			}
		case str.isKey:
		case len(k) == 4 && k[1] == "required_providers" && last == "source" && r.isOwnSource(str.text):
			found.replace(str.start, str.end, r.newSource(str.text))
		case strings.Contains(str.text, "${") || slices.Contains([]string{"depends_on", "replace_triggered_by", "from", "to"}, last):
			if r.isOwn(s, r.name) {
				found.include(str.start, r.textEdits(blankEscapes(f.text[str.start:str.end])))
			}
		}
	}
	return found
}

// readJSON appends the strings of the decoder's next value.
func readJSON(dec *json.Decoder, text string, keys []string, all *[]jsonString) error {
	next := func(isKey bool) (json.Token, error) {
		from := int(dec.InputOffset())
		token, err := dec.Token()
		if value, ok := token.(string); ok {
			*all = append(*all, jsonString{keys, isKey, value, from + strings.IndexByte(text[from:], '"') + 1, int(dec.InputOffset()) - 1})
		}
		return token, err
	}
	open, err := next(false)
	if _, nested := open.(json.Delim); err != nil || !nested {
		return err
	}
	for dec.More() {
		inner := keys
		if open == json.Delim('{') {
			token, err := next(true)
			if err != nil {
				return err
			}
			key, _ := token.(string)
			inner = append(slices.Clip(keys), key)
		}
		if err := readJSON(dec, text, inner, all); err != nil {
			return err
		}
	}
	_, err = dec.Token()
	return err
}
