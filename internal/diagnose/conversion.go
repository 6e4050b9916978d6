package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
)

// The framework's ways to say that a model and a schema disagree.
var (
	onlyInStruct = regexp.MustCompile(`Struct defines fields not found in object: (.*?)\.`)
	onlyInSchema = regexp.MustCompile(`Object defines fields not found in struct: (.*?)\.`)
	structName   = regexp.MustCompile(`(?:Struct:|tftypes\.Value into) \S*\.(\w+)`)
	plainGoType  = regexp.MustCompile(
		`(?s)Received (\w+) value.*Path: (.*?)\nTarget Type: (\S+)\nSuggested .*?Type: basetypes\.(\w+)Value`)
	wrongType = regexp.MustCompile(`Cannot use attr\.Value basetypes\.(\w+)Value, only basetypes\.(\w+)Value`)
)

var (
	// argumentName finds the argument that a line of configuration sets.
	argumentName = regexp.MustCompile(`^\s*(\w+)\s*=`)
	// lastAttribute finds the last name in a path such as disk[0].size.
	lastAttribute = regexp.MustCompile(`(\w+)(?:\[[^.]*\])*$`)
)

// valueConversion names the field and the attribute behind a "Value Conversion Error".
func (e Explainer) valueConversion(p *report.Problem, _ *engine.Outcome) bool {
	if p.What != "Value Conversion Error" {
		return false
	}
	var fields modelFields
	if len(p.Objects) > 0 {
		fields = e.codeOf(p.Objects[0]).Fields()
	}
	if m := cmp.Or(fields.unpaired(p.Detail), fields.tooPlain(p.Detail), fields.mistyped(p.Detail, p.Source)); m != nil {
		p.What += ": " + m.what
		p.Detail = ""
		p.Fix = m.fix
		p.Place = cmp.Or(m.place, p.Place)
		return true
	}
	if strings.Contains(p.Detail, "MISSING TYPE") {
		p.Fix = "A list, map or object that is left as its zero value has no type. Use types.ListNull and its kin."
		return true
	}
	return false
}

// A mismatch is one way in which a model and its schema disagree. Its place is empty if the field was not found.
type mismatch struct {
	what, fix string
	place     report.Place
}

// modelFields are those of the structs that a resource's code uses.
// Each method that returns a mismatch reads one kind of message, and returns nil for the others.
type modelFields []locate.Field

// unpaired explains fields with no attribute, and attributes with no field.
func (fields modelFields) unpaired(detail string) *mismatch {
	extraTags, missingTags := firstGroup(onlyInStruct, detail), firstGroup(onlyInSchema, detail)
	if extraTags == "" && missingTags == "" {
		return nil
	}
	model := firstGroup(structName, detail)
	inModel := func(f locate.Field) bool { return model == "" || f.Struct == model }
	m := &mismatch{fix: "The model needs exactly one field for each attribute, tagged `tfsdk:\"its_name\"`."}
	var parts []string
	if extraTags != "" {
		firstTag := strings.TrimSuffix(strings.Fields(extraTags)[0], ",")
		field := fields.only(func(f locate.Field) bool { return f.Attribute == firstTag && inModel(f) })
		parts = append(parts, fmt.Sprintf("%s is tagged %s, which the schema lacks", describe(field), extraTags))
		m.place = field.Place
		model = cmp.Or(model, field.Struct)
	} else if i := slices.IndexFunc(fields, inModel); i >= 0 {
		m.place = fields[i].Place
	}
	if missingTags != "" {
		parts = append(parts, cmp.Or(model, "the model")+" has no field for the attribute "+missingTags)
	}
	m.what = strings.Join(parts, ", and ")
	return m
}

// tooPlain explains a field of a plain Go type that was given a null or unknown value.
func (fields modelFields) tooPlain(detail string) *mismatch {
	match := plainGoType.FindStringSubmatch(detail)
	if match == nil || match[2] == "" {
		return nil
	}
	value, path, goType, suggested := match[1], match[2], match[3], match[4]
	field := fields.only(func(f locate.Field) bool {
		canHoldIt := strings.HasPrefix(f.Type, "types.") || value == "null" && strings.HasPrefix(f.Type, "*")
		return f.Attribute == firstGroup(lastAttribute, path) && !canHoldIt
	})
	return &mismatch{
		what: fmt.Sprintf("%s is a %s, which cannot hold the %s value of the attribute %s",
			describe(field), goType, value, path),
		fix:   "Make it a types." + suggested + ".",
		place: field.Place,
	}
}

// mistyped explains a field of another framework type than its attribute.
// The message does not name the attribute, but the line of configuration that it points at may.
func (fields modelFields) mistyped(detail, configLine string) *mismatch {
	match := wrongType.FindStringSubmatch(detail)
	if match == nil {
		return nil
	}
	fieldType, schemaType := match[1], match[2]
	argument := firstGroup(argumentName, configLine)
	field := fields.only(func(f locate.Field) bool {
		return f.Type == "types."+fieldType && (argument == "" || f.Attribute == argument)
	})
	attribute := strings.TrimSpace("the attribute " + cmp.Or(field.Attribute, argument))
	return &mismatch{
		what: fmt.Sprintf("%s is a types.%s, but the schema makes %s a %s",
			describe(field), fieldType, attribute, schemaType),
		fix:   "Make it a types." + schemaType + ", or change the schema.",
		place: field.Place,
	}
}

// only returns the field that fits, or an empty one if none or several do. A wrong place is worse than none.
func (fields modelFields) only(fits func(locate.Field) bool) locate.Field {
	fitting := slices.DeleteFunc(slices.Clone(fields), func(f locate.Field) bool { return !fits(f) })
	if len(fitting) != 1 {
		return locate.Field{}
	}
	return fitting[0]
}

// describe names as much of a field as is known.
func describe(f locate.Field) string {
	return strings.TrimSpace("the field " + strings.Trim(f.Struct+"."+f.Name, "."))
}
