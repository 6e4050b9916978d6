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
	tooPlain     = regexp.MustCompile(`(?s)Received (\w+) value.*Path: (.*?)\nTarget Type: (\S+)\nSuggested .*?Type: basetypes\.(\w+)Value`)
	wrongType    = regexp.MustCompile(`Cannot use attr\.Value basetypes\.(\w+)Value, only basetypes\.(\w+)Value`)
	argument     = regexp.MustCompile(`^\s*(\w+)\s*=`)
	lastStep     = regexp.MustCompile(`(\w+)(?:\[[^.]*\])*$`)
)

// conversion names the field and the attribute behind a "Value Conversion Error".
func (s Explainer) conversion(p *report.Problem, _ *engine.Outcome) bool {
	if p.What != "Value Conversion Error" {
		return false
	}
	var fields []locate.Field
	if len(p.Objects) > 0 {
		fields = s.code(p.Objects[0]).Fields()
	}
	// find takes a field only if no other fits as well.
	find := func(fits func(locate.Field) bool) (found locate.Field) {
		if fitting := slices.DeleteFunc(slices.Clone(fields), func(f locate.Field) bool { return !fits(f) }); len(fitting) == 1 {
			found, p.Place = fitting[0], fitting[0].Place
		}
		return found
	}
	name := func(f locate.Field) string {
		return strings.TrimSpace("the field " + strings.Trim(f.Struct+"."+f.Name, "."))
	}
	extra, missing, model := group(onlyInStruct, p.Detail), group(onlyInSchema, p.Detail), group(structName, p.Detail)
	plain, wrong := tooPlain.FindStringSubmatch(p.Detail), wrongType.FindStringSubmatch(p.Detail)
	var what []string
	switch {
	case extra != "" || missing != "":
		if extra != "" {
			first := strings.TrimSuffix(strings.Fields(extra)[0], ",")
			f := find(func(f locate.Field) bool { return f.Attribute == first && (model == "" || f.Struct == model) })
			what, model = append(what, fmt.Sprintf("%s is tagged %s, which the schema lacks", name(f), extra)), cmp.Or(model, f.Struct)
		} else if i := slices.IndexFunc(fields, func(f locate.Field) bool { return model == "" || f.Struct == model }); i >= 0 {
			p.Place = fields[i].Place
		}
		if missing != "" {
			what = append(what, fmt.Sprintf("%s has no field for the attribute %s", cmp.Or(model, "the model"), missing))
		}
		p.Fix = "The model needs exactly one field for each attribute, tagged `tfsdk:\"its_name\"`."
	case plain != nil && plain[2] != "":
		f := find(func(f locate.Field) bool {
			return f.Attribute == group(lastStep, plain[2]) && !strings.HasPrefix(f.Type, "types.") && (plain[1] != "null" || f.Type[0] != '*')
		})
		what = []string{fmt.Sprintf("%s is a %s, which cannot hold the %s value of the attribute %s", name(f), plain[3], plain[1], plain[2])}
		p.Fix = "Make it a types." + plain[4] + "."
	case wrong != nil:
		attribute := group(argument, p.Source)
		f := find(func(f locate.Field) bool {
			return f.Type == "types."+wrong[1] && (attribute == "" || f.Attribute == attribute)
		})
		what = []string{fmt.Sprintf("%s is a types.%s, but the schema makes %s a %s", name(f), wrong[1], strings.TrimSpace("the attribute "+cmp.Or(f.Attribute, attribute)), wrong[2])}
		p.Fix = "Make it a types." + wrong[2] + ", or change the schema."
	case strings.Contains(p.Detail, "MISSING TYPE"):
		p.Fix = "A list, map or object that is left as its zero value has no type. Use types.ListNull and its kin."
		return true
	default:
		return false
	}
	p.What, p.Detail = p.What+": "+strings.Join(what, ", and "), ""
	return true
}

func group(re *regexp.Regexp, text string) string {
	if match := re.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
