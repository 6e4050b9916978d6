package apigen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/infer"
)

// A sample makes up configuration. label names its blocks, and word is the text that it invents.
type sample struct{ label, word string }

var example = sample{label: "example", word: "example"}

func (r resource) examplePath(kind, file string) string {
	return "examples/" + kind + "/" + r.TypeName() + "/" + file
}

func (r resource) writeExamples(w *writer) {
	values := func(attributes []attribute) (lines string) {
		for _, a := range attributes {
			lines += a.Name + " = " + example.value(a.Attribute) + "\n"
		}
		return lines
	}
	id := strings.ToUpper(strings.Join(mapped(r.Key, nameOf), "/"))
	w.files[r.examplePath("resources", "import.sh")] = fmt.Sprintf("terraform import %s.example %s\n", r.TypeName(),
		cmp.Or(id, "default"))
	w.files[r.examplePath("resources", "resource.tf")] = example.withParents(r, "")
	w.files[r.examplePath("data-sources", "data-source.tf")] = block("data", r, example.label, values(r.KeyFields()))
	if r.CanList() {
		body := "provider = " + r.Provider.Name + "\n"
		if len(r.ListFields()) > 0 {
			body += "\nconfig {\n" + values(r.ListFields()) + "}\n"
		}
		w.files[r.examplePath("list-resources", "list-resource.tfquery.hcl")] = block("list", r, "all", body)
	}
}

func block(kind string, r resource, label, body string) string {
	if body != "" {
		body = "\n" + body
	}
	return formatHCL(fmt.Sprintf("%s %q %q {%s}\n", kind, r.TypeName(), label, body))
}

// withParents gives a resource's block after those that it refers to. extra are more lines for its own.
func (s sample) withParents(r resource, extra string) string {
	if r.Parent == nil {
		return s.resource(r, extra)
	}
	return s.withParents(resource{r.Parent, r.Provider}, "") + "\n" + s.resource(r, extra)
}

func (s sample) resource(r resource, extra string) string {
	lines := ""
	for _, a := range shown(r.Attributes) {
		value := s.value(a)
		if a.Source != nil {
			value = resource{r.Parent, r.Provider}.TypeName() + "." + s.label + "." + a.Source.Name
		}
		lines += a.Name + " = " + value + "\n"
	}
	return block("resource", r, s.label, lines+extra)
}

// shown gives the arguments that an example sets: those that it must, and those that api.yaml has an example of.
func shown(attributes []*infer.Attribute) []*infer.Attribute {
	firstVariant := slices.IndexFunc(attributes, func(a *infer.Attribute) bool { return a.IsVariant })
	return those(attributes, func(a *infer.Attribute) bool {
		return a.Mode == infer.Required || a.IsShown || (a.IsVariant && a == attributes[firstVariant])
	})
}

var sampleByFormat = map[string]string{
	"email": "user@example.com", "uri": "https://example.com", "url": "https://example.com", "hostname": "example.com",
	"date": "2040-01-01", "date-time": "2040-01-01T00:00:00Z", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1",
	"uuid": "3f2b8c1e-5d4a-4e6f-9a7b-0c1d2e3f4a5b",
}

func (s sample) value(a *infer.Attribute) string {
	switch {
	case a.Example != nil && a.Type.Kind == infer.JSON:
		return "jsonencode(" + literal(a.Example) + ")"
	// A description's example of an object has the API's names in it, and the author's has the attributes'.
	case a.Example != nil && (a.IsShown || a.Type.Innermost() != infer.Object):
		return literal(a.Example)
	}
	return s.valueOfType(a, a.Type)
}

func (s sample) valueOfType(a *infer.Attribute, t infer.Type) string {
	switch kind := t.Kind; {
	case kind == infer.List || kind == infer.Set:
		return "[" + s.valueOfType(a, *t.Element) + "]"
	case kind == infer.Map:
		return "{\nkey = " + s.valueOfType(a, *t.Element) + "\n}"
	case kind == infer.Object:
		return braced(mapped(shown(a.Attributes), func(child *infer.Attribute) string {
			return objectKey(child.Name) + " = " + s.value(child)
		}))
	case kind == infer.JSON:
		return "jsonencode({})"
	case len(a.Values) > 0:
		return literal(a.Values[0])
	case kind == infer.String:
		return literal(cmp.Or(sampleByFormat[a.Format], s.word))
	case kind == infer.Bool:
		return "true"
	}
	return "1"
}

func braced(lines []string) string {
	if len(lines) == 0 {
		return "{}"
	}
	return "{\n" + strings.Join(lines, "\n") + "\n}"
}

// objectKey quotes a key unless it is a plain name. HCL takes a leading "for" for the start of a loop.
func objectKey(name string) string {
	if name == "for" || name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") != "" {
		return literal(name)
	}
	return name
}

// literal gives a JSON value in HCL.
func literal(value any) string {
	switch value := value.(type) {
	case string:
		return string(hclwrite.TokensForValue(cty.StringVal(value)).Bytes())
	case []any:
		return "[" + strings.Join(mapped(value, literal), ", ") + "]"
	case map[string]any:
		return braced(mapped(slices.Sorted(maps.Keys(value)), func(key string) string {
			return objectKey(key) + " = " + literal(value[key])
		}))
	}
	return jsonText(value)
}

// Workspace gives one object of each resource.
func (p *provider) Workspace() string {
	return strings.Join(mapped(p.All, func(r resource) string { return example.resource(r, "") }), "\n")
}

// TestConfig gives the configuration of its acceptance test. If text is not empty, Editable is set to it.
func (r resource) TestConfig(text string) string {
	s, extra, keys := sample{label: "test", word: "tf-acc-test"}, "", ""
	if text != "" {
		extra = r.Editable() + " = " + literal(text) + "\n"
	}
	for _, a := range r.Key {
		keys += a.Name + " = " + r.TypeName() + ".test." + a.Name + "\n"
	}
	if len(r.Key) == 0 {
		keys = "depends_on = [" + r.TypeName() + ".test]\n"
	}
	return s.withParents(r, extra) + "\n" + block("data", r, s.label, keys)
}

// Editable names an argument that takes any text and changes in place, if the resource has one.
func (r resource) Editable() string {
	for _, a := range r.Attributes {
		isFreeText := slices.Contains([]string{"description", "comment", "comments", "note", "notes"}, a.Name)
		if isFreeText && a.Type.Kind == infer.String && a.OnUpdate && a.IsRead() && !slices.Contains(shown(r.Attributes), a) {
			return a.Name
		}
	}
	return ""
}
