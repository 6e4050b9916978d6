package pulumi

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/tfconf"
)

// An output is one of a resource's, as a program refers to it.
type output struct {
	source *resource
	// name is resourceID for the ID that Pulumi gives every resource.
	name     string
	kind     property
	optional bool
}

const resourceID = "id"

// A conversion is what an output needs to fit an input. Terraform makes these unasked, and no SDK does.
type conversion int

const (
	asItIs conversion = iota
	toText
	toNumber
)

// conversionOf reports false if a program in this language cannot pass the one type for the other.
func conversionOf(from, to property, language Language) (_ conversion, ok bool) {
	switch {
	case from.Type == "number" && to.Type == "string":
		return toText, true
	case from.Type == "string" && to.Type == "number":
		// YAML has no function that reads a number.
		return toNumber, language != YAML
	case from.Type != to.Type || from.element() != to.element():
		return asItIs, false
	}
	// In Go, each resource's objects have types of their own.
	return asItIs, language != Go || goTypes[from.element()] != ""
}

// refer makes an input the output that TYPE.NAME.ATTRIBUTE names. The error completes the sentence "its NAME ...".
func (t *translator) refer(in *input, expr hcl.Expression) error {
	if in.from = t.reference(expr); in.from == nil {
		return errors.New("is neither a plain value nor an attribute of a resource in the program")
	}
	var ok bool
	if in.conversion, ok = conversionOf(in.from.kind, in.kind, t.language); !ok {
		return errors.New("refers to an attribute of another type")
	}
	return nil
}

func (t *translator) reference(expr hcl.Expression) *output {
	traversal, _ := hcl.AbsTraversalForExpr(expr)
	a := tfconf.Address(nil).Follow(traversal)
	if len(a) != 3 || len(traversal) != 3 || len(t.workspace.Root().Find("resource", a[0].Name, a[1].Name)) == 0 {
		return nil
	}
	source := t.resource(a[:2].String())
	if source == nil {
		return nil
	}
	return t.pkg.output(source, a[2].Name)
}

// output finds the one that holds an attribute, or gives nil.
func (p *packageSchema) output(r *resource, attribute string) *output {
	bridged, described := p.Resources[r.token], r.described.Attributes[attribute]
	name := p.nameOf(r, attribute, bridged.Properties)
	// Only an id that is text, and always there, becomes Pulumi's. With any other, that is the text "missing ID".
	isAlwaysText := described != nil && described.Computed && (name == "" || bridged.Properties[name].Type == "string")
	switch {
	case attribute == "id" && isAlwaysText:
		return &output{source: r, name: resourceID, kind: property{Type: "string"}}
	case name == "":
		return nil
	}
	return &output{r, name, bridged.Properties[name], !slices.Contains(bridged.Required, name)}
}

// nameOf returns Pulumi's name for an attribute among a resource's inputs or outputs, or nothing.
func (p *packageSchema) nameOf(r *resource, attribute string, among properties) string {
	if r.described.Attributes[attribute] == nil && r.described.NestedBlocks[attribute] == nil {
		return ""
	}
	_, short, _ := strings.Cut(tfconf.ParseAddress(r.address).Type(), "_")
	// Pulumi has its own use for these names, so the bridge takes the first other one that is free.
	others := map[string][]string{
		"id":     {short + "_id", p.Name + "_" + short + "_id", "resource_id", p.Name + "_id"},
		"urn":    {p.Name + "_urn"},
		"pulumi": {"pulumi_info"},
	}
	return among.find(firstFree(r.described, others[attribute], attribute))
}

func firstFree(block *tfjson.SchemaBlock, names []string, otherwise string) string {
	for _, name := range names {
		if block.Attributes[name] == nil && block.NestedBlocks[name] == nil {
			return name
		}
	}
	return otherwise
}

// converts reports whether any input needs a conversion.
func (p *program) converts(c conversion) bool {
	return slices.ContainsFunc(p.resources, func(r *resource) bool {
		return slices.ContainsFunc(r.inputs, func(in input) bool { return in.conversion == c })
	})
}
