package pulumi

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

var pythonKeywords = strings.Fields(`and as assert async await break class continue def del elif else except
	finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func snake(name string) string {
	name = strings.ToLower(wordStart.ReplaceAllString(strings.ReplaceAll(name, "-", "_"), "${1}_$2"))
	// Pulumi's SDKs mark a Python keyword so.
	if slices.Contains(pythonKeywords, name) {
		name += "_"
	}
	return name
}

func (p *program) python() []byte {
	out := fmt.Appendf(nil, "import pulumi\nimport pulumi_%s as provider\n", strings.ReplaceAll(p.pkg.Name, "-", "_"))
	leaf := func(value cty.Value) string {
		if word, ok := map[string]string{"true": "True", "false": "False", "null": "None"}[asJSON(value)]; ok {
			return word
		}
		return asJSON(value)
	}
	for _, r := range p.resources {
		out = fmt.Appendf(out, "\n%s = provider.%s(\n    %q,\n", snake(r.variable()), class(r.token), r.name)
		for _, in := range r.inputs {
			if in.source != nil {
				out = fmt.Appendf(out, "    %s=%s.%s,\n", snake(in.name), snake(in.source.variable()), snake(in.output))
			} else {
				out = fmt.Appendf(out, "    %s=%s,\n", snake(in.name), literal(in.value, leaf, "[%s]", "{%s}"))
			}
		}
		out = fmt.Appendf(out, ")\npulumi.export(%q, %s.id)\n", camel(r.name+"_id"), snake(r.variable()))
	}
	return out
}
