package openapi

import (
	"encoding/json"
	"iter"
	"strconv"

	"github.com/pb33f/go-yaml"
)

// A node is a place in one of a description's files. The zero node is one that is absent, and reads as empty.
type node struct {
	yaml *yaml.Node
	file string
}

func (n node) exists() bool { return n.yaml != nil }

func (n node) is(kind yaml.Kind) bool { return n.exists() && n.yaml.Kind == kind }

func (n node) child(i int) node {
	child := n.yaml.Content[i]
	if child.Kind == yaml.AliasNode {
		child = child.Alias
	}
	return node{child, n.file}
}

// entries gives a mapping's own entries, and then those that it merges with YAML's << key.
func (n node) entries() iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		queue, seen := []node{n}, map[*yaml.Node]bool{}
		for ; len(queue) > 0; queue = queue[1:] {
			mapping := queue[0]
			if !mapping.is(yaml.MappingNode) || seen[mapping.yaml] {
				continue
			}
			for i := 0; i+1 < len(mapping.yaml.Content); i += 2 {
				key, value := mapping.yaml.Content[i], mapping.child(i+1)
				if key.Tag == "!!merge" {
					seen[mapping.yaml] = true
					queue = append(append(queue, value), value.items()...)
				} else if !yield(key.Value, value) {
					return
				}
			}
		}
	}
}

func (n node) get(name string) node {
	for key, value := range n.entries() {
		if key == name {
			return value
		}
	}
	return node{}
}

func (n node) items() []node {
	if !n.is(yaml.SequenceNode) {
		return nil
	}
	items := make([]node, len(n.yaml.Content))
	for i := range items {
		items[i] = n.child(i)
	}
	return items
}

// text is empty for anything but a scalar.
func (n node) text() string {
	if !n.is(yaml.ScalarNode) {
		return ""
	}
	return n.yaml.Value
}

// texts reads one scalar, or a list of them.
func (n node) texts() []string {
	if n.is(yaml.ScalarNode) {
		return []string{n.text()}
	}
	var texts []string
	for _, item := range n.items() {
		texts = append(texts, item.text())
	}
	return texts
}

func (n node) isTrue() bool { return n.text() == "true" }

func (n node) isPositive() bool {
	number, err := strconv.ParseFloat(n.text(), 64)
	return err == nil && number > 0
}

// maxValueSize bounds a default or an example, which YAML's aliases could make endless.
const maxValueSize = 1000

// value gives the node as a JSON value, or nil if it is too large.
func (n node) value() any {
	budget := maxValueSize
	if value := n.valueWithin(&budget); budget >= 0 {
		return value
	}
	return nil
}

func (n node) valueWithin(budget *int) any {
	if *budget--; *budget < 0 || !n.exists() {
		return nil
	}
	switch n.yaml.Kind {
	case yaml.SequenceNode:
		items := []any{}
		for _, item := range n.items() {
			items = append(items, item.valueWithin(budget))
		}
		return items
	case yaml.MappingNode:
		entries := map[string]any{}
		for key, value := range n.entries() {
			entries[key] = value.valueWithin(budget)
		}
		return entries
	}
	switch tag := n.yaml.ShortTag(); {
	case tag == "!!null":
		return nil
	case tag == "!!bool":
		truth, _ := strconv.ParseBool(n.text()) // The tag says that it is one.
		return truth
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(n.text())):
		return json.Number(n.text())
	}
	return n.text()
}
