package generate

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// settleSettings puts the generated entries of check.resources into the author's tfdev.yaml, in place of the last ones.
// A merge by lines could put one under another key. It fails for a file that it cannot add lines to.
func settleSettings(v versions) (text string, isSettled bool) {
	old, added := entriesIn(v.base), entriesIn(v.theirs)
	isStale := func(line string) bool {
		return slices.Contains(old, strings.TrimSpace(line)) && !slices.Contains(added, strings.TrimSpace(line))
	}
	lines := slices.DeleteFunc(strings.SplitAfter(strings.TrimSuffix(v.mine, "\n")+"\n", "\n"), isStale)
	added = slices.DeleteFunc(added, func(entry string) bool {
		return slices.Contains(old, entry) || strings.Contains(v.mine, entry)
	})
	if text = strings.Join(lines, ""); len(added) == 0 {
		return text, true
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil {
		return v.mine, false
	}

	// Go down to check.resources, and write whichever of the two keys is missing.
	var inserted []string
	holder, at, indent := &yaml.Node{}, len(lines), 0
	if len(document.Content) > 0 {
		holder = document.Content[0]
	}
	for _, name := range []string{"check", "resources", ""} {
		if holder.Style == yaml.FlowStyle || holder.Value != "" {
			return v.mine, false
		}
		if len(holder.Content) > 0 {
			indent = holder.Column - 1
		}
		if key, value := entryOf(holder, name); key != nil {
			holder, at, indent = value, key.Line, indent+2
		} else if name != "" {
			inserted = append(inserted, strings.Repeat(" ", indent)+name+":\n")
			holder, indent = &yaml.Node{}, indent+2
		}
	}
	for _, entry := range added {
		inserted = append(inserted, strings.Repeat(" ", indent)+entry+"\n")
	}
	return strings.Join(slices.Insert(lines, at, inserted...), ""), true
}

// entriesIn lists those of a generated file, where each is one line.
func entriesIn(generated string) (entries []string) {
	for line := range strings.Lines(generated) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "- ") {
			entries = append(entries, line)
		}
	}
	return entries
}

func entryOf(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}
