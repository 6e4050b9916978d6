package port

import (
	"go/ast"
	"go/constant"
	"maps"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/migrate/sdk"
	"github.com/tfdev/tfdev/internal/source"
)

// relations has the framework's validator for each of SDKv2's fields that name other arguments.
var relations = []struct{ field, validator string }{
	{"ConflictsWith", "ConflictsWith"}, {"ExactlyOneOf", "ExactlyOneOf"},
	{"AtLeastOneOf", "AtLeastOneOf"}, {"RequiredWith", "AlsoRequires"},
}

func (p *port) addValidators(d *definition) {
	add := func(format string, args ...any) {
		d.validators = append(d.validators, p.out.Codef(lower(d.Type)+"validator."+format, args...))
	}
	isConfigured := d.Fields.Has("Required") || d.Fields.Has("Optional")
	if d.take("MinItems") && isConfigured {
		add("%s(%d)", "SizeAtLeast", d.MinItems)
	}
	if d.take("MaxItems") && isConfigured {
		add("%s(%d)", "SizeAtMost", d.MaxItems)
	}
	for _, relation := range relations {
		if d.take(relation.field) && len(d.Related[relation.field]) > 0 {
			var paths []string
			for _, key := range d.Related[relation.field] {
				paths = append(paths, p.pathExpression(key))
			}
			add("%s(%s)", relation.validator, arguments(paths))
		}
	}
	p.addValueValidators(d)

	if d.Element == nil {
		return
	}
	element := &definition{Schema: d.Element, unused: maps.Clone(d.Element.Fields)}
	p.addValueValidators(element)
	if len(element.validators) > 0 {
		add("Value%ssAre(%s)", element.Type, arguments(element.validators))
	}
	// SDKv2 takes these from the collection, whatever its elements say.
	element.take("ForceNew")
	element.take("Sensitive")
	p.markUnused(element, "an element of "+d.Name)
	d.marks += element.marks
}

// pathExpression converts a key such as "rule.0.port".
func (p *port) pathExpression(key string) string {
	steps := strings.Split(key, ".")
	code := p.out.Codef("path.MatchRoot(%q)", steps[0])
	for _, step := range steps[1:] {
		if _, err := strconv.Atoi(step); err == nil {
			code += ".AtListIndex(" + step + ")"
		} else {
			code += ".AtName(" + strconv.Quote(step) + ")"
		}
	}
	return code
}

// addValueValidators uses the framework's own validators where they do the same, and else runs SDKv2's function.
func (p *port) addValueValidators(d *definition) {
	for _, field := range []string{"ValidateFunc", "ValidateDiagFunc"} {
		function := p.function(d.Schema, field)
		if function == "" || d.Type == sdk.List || d.Type == sdk.Set {
			continue
		}
		d.take(field)
		equals := p.equalValidators(p.program.Function(d.Source, d.Fields, field), d.Type)
		if equals == nil {
			equals = []string{p.out.Codef("sdkcompat.%s(%s)", field, function)}
		}
		d.validators = append(d.validators, equals...)
	}
}

// An equal is the framework's validator for one of SDKv2's that takes the same numbers.
type equal struct {
	valueType sdk.Type
	code      string
}

var equals = map[string]equal{
	"StringLenBetween": {sdk.String, "stringvalidator.LengthBetween"},
	"IntBetween":       {sdk.Int64, "int64validator.Between"},
	"IntAtLeast":       {sdk.Int64, "int64validator.AtLeast"},
	"IntAtMost":        {sdk.Int64, "int64validator.AtMost"},
	"FloatBetween":     {sdk.Float64, "float64validator.Between"},
	"FloatAtLeast":     {sdk.Float64, "float64validator.AtLeast"},
	"FloatAtMost":      {sdk.Float64, "float64validator.AtMost"},
}

// plainEquals are those for SDKv2's validators that take no arguments.
var plainEquals = map[string]equal{
	"StringIsNotEmpty": {sdk.String, "stringvalidator.LengthAtLeast(1)"},
	"NoZeroValues":     {sdk.String, "stringvalidator.LengthAtLeast(1)"},
	"IsPortNumber":     {sdk.Int64, "int64validator.Between(1, 65535)"},
}

// equalValidators gives nil unless the framework has an equal for all of a validation function.
func (p *port) equalValidators(function sdk.Value, t sdk.Type) []string {
	call, isCall := function.Expr.(*ast.CallExpr)
	if !isCall {
		if e := plainEquals[p.program.NameIn(sdk.ValidationPackage, function.Expr)]; e.valueType == t {
			return []string{p.out.Code(e.code)}
		}
		return nil
	}
	argument := func(i int) string { return p.copyOf(function.With(call.Args[i]), false) }
	switch name := p.program.NameIn(sdk.ValidationPackage, call.Fun); {
	case call.Ellipsis.IsValid():
	case name == "All" || name == "AllDiag" || name == "ToDiagFunc":
		var all []string
		for _, part := range call.Args {
			validators := p.equalValidators(function.With(part), t)
			if validators == nil {
				return nil
			}
			all = append(all, validators...)
		}
		return all
	case name == "StringInSlice" && t == sdk.String && p.program.Types[call.Args[1]].Value != nil:
		oneOf := "OneOf"
		if constant.BoolVal(p.program.Types[call.Args[1]].Value) {
			oneOf = "OneOfCaseInsensitive"
		}
		return []string{p.out.Codef("stringvalidator.%s(%s)", oneOf, spread(argument(0), call.Args[0]))}
	case name == "StringMatch" && t == sdk.String:
		return []string{p.out.Codef("stringvalidator.RegexMatches(%s, %s)", argument(0), argument(1))}
	case name == "IntInSlice" && t == sdk.Int64:
		if list, ok := call.Args[0].(*ast.CompositeLit); ok && p.numbers(function, list.Elts) != "" {
			return []string{p.out.Codef("int64validator.OneOf(%s)", p.numbers(function, list.Elts))}
		}
	case equals[name].valueType == t && p.numbers(function, call.Args) != "":
		return []string{p.out.Codef(equals[name].code+"(%s)", p.numbers(function, call.Args))}
	}
	return nil
}

// spread gives the code of a slice as the arguments of a variadic function.
func spread(code string, slice ast.Expr) string {
	if elements, ok := strings.CutPrefix(code, "[]string{"); ok && isLiteral(slice) {
		return strings.TrimSuffix(elements, "}")
	}
	return code + "..."
}

func isLiteral(expr ast.Expr) bool {
	_, ok := expr.(*ast.CompositeLit)
	return ok
}

// numbers gives arguments that fit any type of number, or "" if one does not.
func (p *port) numbers(in sdk.Value, list []ast.Expr) string {
	var codes []string
	for _, number := range list {
		if p.program.Types[number].Value == nil {
			return ""
		}
		for name := range source.Nodes[*ast.Ident](number) {
			if object := p.program.Uses[name]; sdk.TypeName(object.Type()) == "int" {
				return ""
			}
		}
		codes = append(codes, p.copyOf(in.With(number), false))
	}
	return strings.Join(codes, ", ")
}
