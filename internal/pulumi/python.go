package pulumi

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Pulumi's list has two that only Python 2 had.
var pythonKeywords = strings.Fields(`and as assert async await break class continue def del elif else except exec
	finally for from global if import in is lambda nonlocal not or pass print raise return try while with yield`)

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	// A run of capitals gives its last to the next word, unless an s makes the run a plural.
	acronymEnd = regexp.MustCompile(`([A-Z])([A-Z][a-rt-z])`)
)

// snake is the Python SDK's name for an output.
func snake(name string) string {
	name = acronymEnd.ReplaceAllString(strings.ReplaceAll(name, "-", "_"), "${1}_$2")
	name = strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2"))
	if slices.Contains(pythonKeywords, name) {
		name += "_"
	}
	return name
}

// pythonArgument is its name for an input. Every resource has two arguments of Pulumi's own.
func pythonArgument(name string) string {
	if name = snake(name); name == "resource_name" || name == "opts" {
		return name + "_"
	}
	return name
}

const (
	pythonToText = `

def text_of(number):
    # Pulumi gives every number as a float.
    return None if number is None else str(int(number) if number == int(number) else number)

`
	pythonToNumber = `

def number_of(text):
    return None if text is None else float(text)

`
)

func (p *program) python() []byte {
	out := fmt.Appendf(nil, "import pulumi\nimport pulumi_%s as provider\n", strings.ReplaceAll(p.pkg.Name, "-", "_"))
	if p.converts(toText) {
		out = append(out, pythonToText...)
	}
	if p.converts(toNumber) {
		out = append(out, pythonToNumber...)
	}
	for _, r := range p.resources {
		out = fmt.Appendf(out, "\n%s = provider.%s(\n    %q,\n", snake(r.variable()), class(r.token), r.name)
		for _, in := range r.inputs {
			out = fmt.Appendf(out, "    %s=%s,\n", pythonArgument(in.name), in.python())
		}
		out = append(out, ")\n"...)
		if r.id != nil {
			out = fmt.Appendf(out, "pulumi.export(%q, %s)\n", r.export(), r.id.python())
		}
	}
	return out
}

func (o *output) python() string { return snake(o.source.variable()) + "." + snake(o.name) }

func (in input) python() string {
	if in.from != nil {
		conversions := map[conversion]string{toText: ".apply(text_of)", toNumber: ".apply(number_of)"}
		return in.from.python() + conversions[in.conversion]
	}
	return literal(in.value, func(value cty.Value) string {
		if word, ok := map[string]string{"true": "True", "false": "False", "null": "None"}[asJSON(value)]; ok {
			return word
		}
		return asJSON(value)
	}, "[%s]", "{%s}")
}
