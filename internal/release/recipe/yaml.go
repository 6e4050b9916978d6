package recipe

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// An entry is one key of a mapping, with its value. Unlike a decoded map, it knows their lines.
type entry struct{ key, value *yaml.Node }

// resolved returns what an alias or a document stands for.
func resolved(node *yaml.Node) *yaml.Node {
	switch {
	case node.Kind == yaml.AliasNode:
		return node.Alias
	case node.Kind == yaml.DocumentNode && len(node.Content) > 0:
		return node.Content[0]
	}
	return node
}

// items returns those of a list. Anything else is its own only item.
func items(node *yaml.Node) (all []*yaml.Node) {
	node = resolved(node)
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	for _, item := range node.Content {
		all = append(all, resolved(item))
	}
	return all
}

// entries returns those of a mapping, and then those that it takes from others with <<.
func entries(node *yaml.Node) (all []entry) {
	if node.Kind != yaml.MappingNode {
		return nil
	}
	var merged []entry
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag != "!!merge" {
			all = append(all, entry{pair[0], resolved(pair[1])})
			continue
		}
		for _, other := range items(pair[1]) {
			merged = append(merged, entries(other)...)
		}
	}
	for _, e := range merged {
		if !slices.ContainsFunc(all, func(own entry) bool { return own.key.Value == e.key.Value }) {
			all = append(all, e)
		}
	}
	return all
}

func isEmpty(node *yaml.Node) bool {
	return node.Tag == "!!null" || node.Value == "" && len(node.Content) == 0
}

// textOf returns a scalar's text, or what a mapping has under a key.
func textOf(node *yaml.Node, key string) string {
	for _, e := range entries(node) {
		if e.key.Value == key {
			return e.value.Value
		}
	}
	return node.Value
}
