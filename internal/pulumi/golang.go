package pulumi

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// goHead takes an import that the conversions may need, and the SDK's name and import path.
const goHead = `package main

import (
%s

%s %q
"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
pulumi.Run(func(ctx *pulumi.Context) error {
`

const (
	goToText = `
func textOf(number pulumi.Float64PtrInput) pulumi.StringPtrOutput {
return number.ToFloat64PtrOutput().ApplyT(func(n *float64) *string {
if n == nil {
return nil
}
text := strconv.FormatFloat(*n, 'f', -1, 64)
return &text
}).(pulumi.StringPtrOutput)
}
`
	goToNumber = `
func numberOf(text pulumi.StringPtrInput) pulumi.Float64PtrOutput {
return text.ToStringPtrOutput().ApplyT(func(s *string) (*float64, error) {
if s == nil {
return nil, nil
}
number, err := strconv.ParseFloat(*s, 64)
return &number, err
}).(pulumi.Float64PtrOutput)
}
`
)

func (p *program) golang() []byte {
	alias, imports, functions := "provider", "", ""
	if len(p.resources) == 0 {
		alias = "_" // An unused import does not compile.
	}
	if p.converts(toText) {
		imports, functions = `"strconv"`, goToText
	}
	if p.converts(toNumber) {
		imports, functions = `"strconv"`, functions+goToNumber
	}
	out := fmt.Appendf(nil, goHead, imports, alias, p.pkg.Language.Go.ImportBasePath)
	for _, r := range p.resources {
		const call = "%s, err := provider.New%s(ctx, %q, &provider.%[2]sArgs{\n"
		out = fmt.Appendf(out, call, r.variable(), class(r.token), r.name)
		for _, in := range r.inputs {
			out = fmt.Appendf(out, "%s: %s,\n", r.goField(in.name), in.golang())
		}
		out = append(out, "})\nif err != nil {\nreturn err\n}\n"...)
		if r.id != nil {
			out = fmt.Appendf(out, "ctx.Export(%q, %s)\n\n", r.export(), r.id.golang())
		} else {
			out = fmt.Appendf(out, "_ = %s\n\n", r.variable())
		}
	}
	return append(out, "return nil\n})\n}\n"+functions...)
}

// goField follows the SDK, which marks a field that has the name of one of the resource's methods.
func (r *resource) goField(name string) string {
	name, toOutput := capital(name), "To"+class(r.token)+"Output"
	if slices.Contains([]string{"ID", "URN", "ElementType", "GetProvider", toOutput, toOutput + "WithContext"}, name) {
		return name + "_"
	}
	return name
}

func (o *output) golang() string {
	if o.name == resourceID {
		return o.source.variable() + ".ID()"
	}
	return o.source.variable() + "." + o.source.goField(o.name)
}

// goTypes has the plain types: those that a program holds, alone or in a list or a map.
var goTypes = map[string]string{"string": "String", "number": "Float64", "integer": "Int", "boolean": "Bool"}

func (in input) golang() string {
	if in.from == nil {
		return in.goLiteral()
	}
	// An optional list or map is no pointer.
	code, isPointer := in.from.golang(), in.from.optional && goTypes[in.from.kind.Type] != ""
	if convert := map[conversion]string{toText: "textOf", toNumber: "numberOf"}[in.conversion]; convert != "" {
		code, isPointer = convert+"("+code+")", true
	}
	if isPointer && in.required {
		code += ".Elem()"
	}
	return code
}

func (in input) goLiteral() string {
	wrapper := "pulumi." + goTypes[in.kind.element()]
	return literal(in.value, func(value cty.Value) string {
		switch {
		case value.IsNull():
			return "nil"
		case value.Type() == cty.String:
			return wrapper + "(" + strconv.Quote(value.AsString()) + ")"
		}
		return wrapper + "(" + asJSON(value) + ")"
	}, wrapper+"Array{%s}", wrapper+"Map{%s}")
}
