package pulumi

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"
)

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func add(to *yaml.Node, key string, value *yaml.Node) {
	to.Content = append(to.Content, scalar(key), value)
}

// mapping takes a key and a node in turn.
func mapping(pairs ...any) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for pair := range slices.Chunk(pairs, 2) {
		add(node, pair[0].(string), pair[1].(*yaml.Node))
	}
	return node
}

func (p *program) yaml(project *yaml.Node) {
	resources, outputs := mapping(), mapping()
	for _, r := range p.resources {
		properties := mapping()
		for _, in := range r.inputs {
			add(properties, in.name, in.yaml())
		}
		add(resources, r.name, mapping("type", scalar(p.pkg.Name+":"+class(r.token)), "properties", properties))
		if r.id != nil {
			add(outputs, r.export(), r.id.yaml())
		}
	}
	add(project, "resources", resources)
	add(project, "outputs", outputs)
}

func (o *output) yaml() *yaml.Node { return scalar("${" + o.source.name + "." + o.name + "}") }

// yaml leaves a number for the bridge to make text.
func (in input) yaml() *yaml.Node {
	if in.from != nil {
		return in.from.yaml()
	}
	return yamlValue(in.value)
}

func yamlValue(value cty.Value) *yaml.Node {
	// Pulumi reads ${ as a reference, and $$ as one dollar sign.
	escape := strings.NewReplacer("$", "$$").Replace
	switch t := value.Type(); {
	case value.IsNull() || t == cty.Number || t == cty.Bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: asJSON(value)}
	case t == cty.String:
		return scalar(escape(value.AsString()))
	case t.IsMapType():
		node := mapping()
		for key, item := range value.Elements() {
			add(node, escape(key.AsString()), yamlValue(item))
		}
		return node
	}
	node := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range value.Elements() {
		node.Content = append(node.Content, yamlValue(item))
	}
	return node
}
