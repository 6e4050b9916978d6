package apigen

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/naming"
)

// An attribute is what the template of a schema is filled with.
type attribute struct {
	*infer.Attribute
	// variants are the attributes beside it of which just one is set, if it is the first of them.
	variants []*infer.Attribute
}

func attributesOf(all []*infer.Attribute) []attribute {
	variants := those(all, func(a *infer.Attribute) bool { return a.IsVariant && a.Mode != infer.Output })
	return mapped(all, func(a *infer.Attribute) attribute {
		if len(variants) > 1 && a == variants[0] {
			return attribute{Attribute: a, variants: variants}
		}
		return attribute{Attribute: a}
	})
}

func nameOf(a *infer.Attribute) string { return a.Name }

func (a attribute) Children() []attribute { return attributesOf(a.Attributes) }

func (a attribute) GoName() string { return naming.Exported(a.Name) }

// Kind is as in types.String and validator.String.
func (a attribute) Kind() string {
	if a.IsJSON() {
		return string(infer.String)
	}
	return string(a.Type.Kind)
}

func (a attribute) IsJSON() bool     { return a.Type.Kind == infer.JSON }
func (a attribute) IsObject() bool   { return a.Type.Kind == infer.Object }
func (a attribute) IsRequired() bool { return a.Mode == infer.Required }
func (a attribute) IsOptional() bool { return a.Mode == infer.Optional }

// HoldsObjects reports whether it is a collection of objects.
func (a attribute) HoldsObjects() bool { return !a.IsObject() && a.Type.Innermost() == infer.Object }

// ModelType is that of its field in the model.
func (a attribute) ModelType() string {
	if a.IsJSON() {
		return "jsontypes.Normalized"
	}
	return "types." + a.Kind()
}

// SchemaType is its type in package schema.
func (a attribute) SchemaType() string {
	switch {
	case a.IsObject():
		return "SingleNestedAttribute"
	case a.HoldsObjects():
		return a.Kind() + "NestedAttribute"
	}
	return a.Kind() + "Attribute"
}

// ElementType is Go for the type of its elements, if they are not objects.
func (a attribute) ElementType() string {
	if a.Type.Element == nil || a.HoldsObjects() {
		return ""
	}
	return typeValue(*a.Type.Element)
}

func typeValue(t infer.Type) string {
	if t.Element == nil {
		return fmt.Sprintf("types.%sType", t.Kind)
	}
	return fmt.Sprintf("types.%sType{ElemType: %s}", t.Kind, typeValue(*t.Element))
}

// DefaultCode is Go for its default, if it has one.
func (a attribute) DefaultCode() string {
	switch {
	case a.Default == nil:
		return ""
	case a.Type.Kind == infer.Number:
		return fmt.Sprintf("numberdefault.StaticBigFloat(%s)", scalarCode(infer.Number, a.Default))
	}
	return fmt.Sprintf("%sdefault.Static%s(%s)", strings.ToLower(a.Kind()), a.Kind(), scalarCode(a.Type.Kind, a.Default))
}

func scalarCode(kind infer.Kind, value any) string {
	switch kind {
	case infer.String:
		return strconv.Quote(fmt.Sprint(value))
	case infer.Number:
		return fmt.Sprintf("mapping.Number(%q)", value)
	}
	return fmt.Sprint(value)
}

// Validators gives Go for each of its validators.
func (a attribute) Validators() []string {
	validators := a.valueValidators(a.Type)
	pkg := strings.ToLower(a.Kind()) + "validator"
	beside := func(others []*infer.Attribute) string {
		return strings.Join(mapped(others, func(other *infer.Attribute) string {
			return fmt.Sprintf("\npath.MatchRelative().AtParent().AtName(%q),", other.Name)
		}), "") + "\n"
	}
	if len(a.variants) > 0 {
		validators = append(validators, pkg+".ExactlyOneOf("+beside(a.variants[1:])+")")
	}
	// One of the two is enough to report a conflict.
	later := those(a.Conflicts, func(other *infer.Attribute) bool { return other.Name > a.Name })
	if len(later) > 0 {
		validators = append(validators, pkg+".ConflictsWith("+beside(later)+")")
	}
	return validators
}

func (a attribute) valueValidators(t infer.Type) []string {
	pkg := strings.ToLower(string(t.Kind)) + "validator"
	if t.Element != nil {
		inner := a.valueValidators(*t.Element)
		if len(inner) == 0 {
			return nil
		}
		return []string{fmt.Sprintf("%s.Value%ssAre(%s)", pkg, t.Element.Kind, strings.Join(inner, ", "))}
	}
	var validators []string
	if len(a.Values) > 0 {
		values := mapped(a.Values, func(value any) string { return scalarCode(t.Kind, value) })
		validators = append(validators, pkg+".OneOf("+wrapped(values)+")")
	}
	if a.Pattern != "" {
		validators = append(validators, fmt.Sprintf(`%s.RegexMatches(regexp.MustCompile(%s), "")`, pkg, rawQuote(a.Pattern)))
	}
	return validators
}

// wrapped gives arguments on one line if they are few, and otherwise on lines of their own.
func wrapped(arguments []string) string {
	const width = 80
	if line := strings.Join(arguments, ", "); len(line) <= width {
		return line
	}
	var text strings.Builder
	used := width
	for _, argument := range arguments {
		if used += len(argument) + 2; used > width {
			text.WriteString("\n")
			used = len(argument) + 2
		}
		text.WriteString(argument + ", ")
	}
	return text.String() + "\n"
}

// rawQuote spares the backslashes and quotes of a pattern, or of JSON, where it can.
func rawQuote(text string) string {
	if strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

func jsonText(value any) string {
	text, _ := json.Marshal(value) // It is a JSON value.
	return string(text)
}
