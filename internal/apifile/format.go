package apifile

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const heading = `# What tfdev inferred from the API's description. Correct it, then run: tfdev generate
# It is also the place for what a description cannot say, under a resource:
#
#   gone: {status: 400, message: not found}
#   fields:
#     serial, url: {computed: true}
#     password: {returned: never}
#     name: {compare: case}
#
# tfdev check --learn finds many of those by trying the server.
# tfdev's docs/openapi.md has every key, and docs/api.schema.json lets an editor check them.

`

// Format gives the text of a new file. origin is where the description was copied from, if it was.
func Format(f File, origin string) (string, error) {
	var root yaml.Node
	if err := root.Encode(f); err != nil {
		return "", err
	}
	comments := map[string]string{
		"ping": "read after a 404, to be sure that it is the API that answers",
	}
	if origin != "" {
		comments["openapi"] = "a copy of " + strings.Join(strings.Fields(origin), " ")
	}
	for name, comment := range comments {
		if _, value := entry(&root, name); value != nil {
			value.LineComment = comment
		}
	}
	text, err := encode(&root)
	return heading + text, err
}

// WithResources gives the file's text with more resources. All that it had stays as it was written.
func (f *File) WithResources(resources map[string]Resource) (string, error) {
	key, existing := entry(f.root, "resources")
	lines := strings.SplitAfter(strings.TrimSuffix(f.text, "\n")+"\n", "\n")
	indent := "  "
	switch {
	case f.root.Style == yaml.FlowStyle, key != nil && existing.Style == yaml.FlowStyle:
		return "", f.Problem([]string{"resources"}, "cannot add to resources that are written in braces",
			"put each resource on a line of its own")
	case key == nil:
		lines = append(lines, "resources:\n")
		key = &yaml.Node{Line: len(lines)}
	case len(existing.Content) > 0:
		indent = strings.Repeat(" ", existing.Content[0].Column-1)
	}

	var added []string
	for _, name := range slices.Sorted(maps.Keys(resources)) {
		text, err := encode(map[string]Resource{name: resources[name]})
		if err != nil {
			return "", err
		}
		for line := range strings.Lines(text) {
			added = append(added, indent+line)
		}
	}
	return strings.Join(slices.Insert(lines, key.Line, added...), ""), nil
}

func encode(value any) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(value)
	return text.String(), err
}
