package scaffold

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// settingsEdits edits a settings file. It leaves protect alone: those addresses are
// the state's, and renaming them would let the next cycle destroy the objects.
func (r *renamer) settingsEdits(text string) edits {
	var doc yaml.Node
	if yaml.Unmarshal([]byte(text), &doc) != nil || len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		return nil
	}
	lines := slices.Collect(strings.Lines(text))
	offset := func(n *yaml.Node) int {
		return min(len(text), len(strings.Join(lines[:min(len(lines), n.Line-1)], ""))+n.Column-1)
	}
	var found edits
	entries := doc.Content[0].Content
	for i := 0; i+1 < len(entries); i += 2 {
		key, value := entries[i], entries[i+1]
		start, end := offset(value), len(text)
		if i+2 < len(entries) {
			end = max(start, offset(entries[i+2]))
		}
		switch name := strings.ToLower(key.Value); {
		case name == "protect":
		case name == "name" && value.Value == r.name:
			if at := strings.Index(text[start:end], r.name); at >= 0 {
				found.replace(start+at, start+at+len(r.name), r.newName)
			}
		case name == "address" && strings.HasSuffix(value.Value, "/"+r.name):
			if at := strings.Index(text[start:end], value.Value); at >= 0 {
				found.replace(start+at, start+at+len(value.Value), r.newSource(value.Value))
			}
		default:
			found.include(start, r.textEdits(text[start:end]))
		}
	}
	return found
}

// settings is the part of tfdev.yaml that says which provider this is.
type settings struct{ Name, Address string }

func (t *tree) settings() (s settings) {
	if f := t.file("tfdev.yaml"); f != nil {
		_ = yaml.Unmarshal([]byte(f.text), &s) // A faulty file says nothing; tfdev reports it elsewhere.
	}
	return s
}
