package project

import "go.yaml.in/yaml/v3"

// decodeYAML reads a settings file's text. What is in a list stays as it was typed: as an
// argument, true must not become 1, nor 1.10 become 1.1, nor 0700 become 448.
func decodeYAML(text []byte) (values map[string]any, err error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	keepItemsAsText(&document)
	err = document.Decode(&values)
	return values, err
}

func keepItemsAsText(node *yaml.Node) {
	for _, child := range node.Content {
		// An item with nothing in it is not an empty text, which is written "".
		if node.Kind == yaml.SequenceNode && child.Kind == yaml.ScalarNode && child.Value != "" {
			child.Tag = "!!str"
		}
		keepItemsAsText(child)
	}
}
