package pulumi

import "fmt"

func (p *program) typescript() []byte {
	out := fmt.Appendf(nil, "import * as provider from \"@pulumi/%s\";\n", p.pkg.Name)
	for _, r := range p.resources {
		out = fmt.Appendf(out, "\nconst %s = new provider.%s(%q, {\n", r.variable(), class(r.token), r.name)
		for _, in := range r.inputs {
			out = fmt.Appendf(out, "    %s: %s,\n", in.name, in.typescript())
		}
		out = append(out, "});\n"...)
		if r.id != nil {
			out = fmt.Appendf(out, "export const %s = %s.%s;\n", r.export(), r.variable(), r.id.name)
		}
	}
	return out
}

func (in input) typescript() string {
	if in.from == nil {
		return asJSON(in.value)
	}
	code := in.from.source.variable() + "." + in.from.name
	convert := map[conversion]string{toText: "String", toNumber: "Number"}[in.conversion]
	switch {
	case convert != "" && in.from.optional:
		code += ".apply(v => v == null ? undefined : " + convert + "(v))"
	case convert != "":
		code += ".apply(v => " + convert + "(v))"
	}
	if in.required && in.from.optional {
		code += ".apply(v => v!)"
	}
	return code
}
