package rename

import (
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/project"
)

// A settingsEditor edits tfdev's own settings. It never changes protect: those addresses are the state's, which a
// rename does not touch, so new names there would let the next cycle destroy the protected objects.
type settingsEditor struct {
	names *table
	text  textEditor
}

// findSettingsFiles lists the settings files of every folder, and the files that any of them is a link to.
func findSettingsFiles(plan *edit.Plan) map[string]bool {
	found := map[string]bool{}
	for _, f := range plan.Files() {
		if project.IsSettingsFile(path.Base(f.Path)) {
			found[f.Path] = true
		}
	}
	root, _ := filepath.Abs(plan.Root())
	root, _ = filepath.EvalSymlinks(root)
	for _, link := range plan.Links() {
		if !project.IsSettingsFile(path.Base(link)) {
			continue
		}
		target, _ := filepath.EvalSymlinks(filepath.Join(root, link))
		if rel, err := filepath.Rel(root, target); err == nil {
			found[filepath.ToSlash(rel)] = true
		}
	}
	return found
}

func (e settingsEditor) file(text string) edit.Replacements {
	var found edit.Replacements
	for _, s := range topLevelSettings(text) {
		found.AddFragment(s.start, e.setting(s, text[s.start:s.end]))
	}
	// Through an anchor or a merge key, protect can take its value from elsewhere in the file.
	if !reflect.DeepEqual(protectValues(text), protectValues(found.Apply(text))) {
		return nil
	}
	return found
}

func (e settingsEditor) setting(s setting, written string) edit.Replacements {
	var renamed string
	switch {
	case s.key == "protect":
		return nil
	case s.key == "name" && s.scalar == e.names.oldName:
		renamed = e.names.newName
	case s.key == "address" && strings.HasSuffix(s.scalar, "/"+e.names.oldName):
		renamed = e.names.newAddress(s.scalar)
	default:
		return e.text.edit(written)
	}
	start := strings.Index(written, s.scalar)
	if start < 0 {
		return nil
	}
	return edit.Replacements{{Start: start, End: start + len(s.scalar), Text: renamed}}
}

// A setting is one top-level entry of a settings file.
type setting struct {
	key    string // in lower case, as keys are read
	scalar string // the value, unless it is a list or a map
	// start and end cover the value, and any comment up to the next key.
	start, end int
}

// topLevelSettings gives nothing for a faulty file.
func topLevelSettings(text string) []setting {
	var document yaml.Node
	err := yaml.Unmarshal([]byte(text), &document)
	if err != nil || len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil
	}
	var settings []setting
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		key, value := pair[0], pair[1]
		if len(settings) > 0 {
			previous := &settings[len(settings)-1]
			previous.end = max(previous.start, offsetOf(text, key))
		}
		settings = append(settings, setting{
			key:    strings.ToLower(key.Value),
			scalar: value.Value,
			start:  offsetOf(text, value),
			end:    len(text),
		})
	}
	return settings
}

// offsetOf converts a node's line and column, which count characters from one.
func offsetOf(text string, n *yaml.Node) int {
	line, column := 1, 1
	for offset, char := range text {
		if line > n.Line || line == n.Line && column >= n.Column {
			return offset
		}
		column++
		if char == '\n' {
			line, column = line+1, 1
		}
	}
	return len(text)
}

// protectValues gives the value of protect, however its letters are cased, with anchors resolved.
func protectValues(text string) map[string]any {
	var settings map[string]any
	_ = yaml.Unmarshal([]byte(text), &settings) // A faulty file gives none.
	values := map[string]any{}
	for key, value := range settings {
		if strings.EqualFold(key, "protect") {
			values[key] = value
		}
	}
	return values
}
