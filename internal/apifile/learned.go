package apifile

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Facts holds what a server was seen to do, by resource and field.
type Facts map[string]map[string]Fact

// A Fact is what a server was seen to do with a field, and how that was found.
type Fact struct {
	Field    `yaml:",inline"`
	Evidence map[string]string `yaml:"evidence,omitempty" help:"For each key, what was sent and what came back."`
}

// Note adds the keys that said has to a field's, in place of any earlier values.
func (all *Facts) Note(resource, path string, said Field, evidence string) {
	if *all == nil {
		*all = Facts{}
	}
	if (*all)[resource] == nil {
		(*all)[resource] = map[string]Fact{}
	}
	earlier := (*all)[resource][path]
	fact := Fact{Field: said.Over(earlier.Field), Evidence: map[string]string{}}
	maps.Copy(fact.Evidence, earlier.Evidence)
	for _, key := range said.Keys() {
		fact.Evidence[key] = evidence
	}
	(*all)[resource][path] = fact
}

// WithFacts gives the file's text with Learned and Proposed as they are now. All else stays as it was written.
func (f *File) WithFacts() (string, error) {
	if f.root.Style == yaml.FlowStyle {
		return "", f.Problem(nil, "cannot add to a file that is written in braces", "put each key on a line of its own")
	}
	text := f.without("learned", "proposed")
	for _, section := range []struct {
		key, remark string
		facts       Facts
	}{
		{"learned", "written by tfdev check --learn; your own lines under fields win", f.Learned},
		{"proposed", "these have no effect until you put them under fields", f.Proposed},
	} {
		if len(section.facts) == 0 {
			continue
		}
		body, err := encode(map[string]Facts{section.key: section.facts})
		if err != nil {
			return "", err
		}
		text += "\n" + strings.Replace(body, ":\n", ": # "+section.remark+"\n", 1)
	}
	return text, nil
}

// without gives the text less some of its outermost keys. A comment that stands before the next key stays.
func (f *File) without(keys ...string) string {
	lines := strings.SplitAfter(f.text+"\n", "\n")
	end := len(lines)
	for i := len(f.root.Content) - 2; i >= 0; i -= 2 {
		key := f.root.Content[i]
		if slices.Contains(keys, key.Value) {
			for end > key.Line && (strings.HasPrefix(lines[end-1], "#") || strings.TrimSpace(lines[end-1]) == "") {
				end--
			}
			lines = slices.Delete(lines, key.Line-1, end)
		}
		end = key.Line - 1
	}
	return strings.TrimRight(strings.Join(lines, ""), "\n") + "\n"
}
