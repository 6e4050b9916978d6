package spec

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/report"
)

const (
	maxAttributes = 500
	maxDepth      = 10
	attributeForm = "write NAME:TYPE and then any of :required, :optional, :computed, :sensitive, :force-new, :once " +
		"and, last, :default=VALUE, such as size:int:required"
)

var (
	typeWords = map[string]Type{
		"string": String, "bool": Bool, "int": Int64, "int64": Int64,
		"number": Float64, "float": Float64, "float64": Float64, "object": Object,
	}
	collectionWords = map[string]Collection{"list": List, "set": Set, "map": Map}
	// modeWords has its words in alphabetical order.
	modeWords = map[string]Mode{
		"required": Required, "optional": Optional, "computed": Computed, "computed:optional": OptionalComputed,
	}

	collectionPattern = regexp.MustCompile(`^(list|set|map)(?:\((\w+)\))?$`)
)

// With no attribute given, a component gets one for its author to copy.
var defaultAttributes = map[Kind][]string{
	Resource:          {"name:string"},
	DataSource:        {"name:string:computed"},
	Function:          {"input:string"},
	EphemeralResource: {"token:string:computed:sensitive"},
	Action:            {"message:string"},
}

// Parse reads a component as the command line gives it, each attribute in the form
// NAME:TYPE[:WORD]...[:default=VALUE]. A nested one is called PARENT.NAME, and follows its parent. The result is valid.
func Parse(kind Kind, name string, attributes []string) (Component, error) {
	if len(attributes) > maxAttributes {
		return Component{}, &report.Problem{
			What: fmt.Sprintf("more than %d attributes", maxAttributes),
			Fix:  "add the rest by hand",
		}
	}
	c := Component{Kind: kind, Name: name}
	if len(attributes) == 0 {
		attributes, c.HasStandIns = defaultAttributes[kind], true
	}
	top := Attribute{Mode: Optional}
	for _, text := range attributes {
		path, definition, hasType := strings.Cut(text, ":")
		if !hasType {
			return Component{}, &report.Problem{What: fmt.Sprintf("attribute %q has no type", text), Fix: attributeForm}
		}
		parent, err := findParent(&top, path)
		if err != nil {
			return Component{}, err
		}
		a, err := parseAttribute(path, definition, defaultMode(kind, parent))
		if err != nil {
			return Component{}, err
		}
		if parent.Mode == Computed && a.Mode != Computed {
			what := fmt.Sprintf("attribute %s is inside a computed object, so nothing could set it", path)
			return Component{}, &report.Problem{What: what, Fix: "make it computed, or the object optional"}
		}
		parent.Attributes = append(parent.Attributes, a)
	}
	c.Attributes = top.Attributes
	return c, c.Validate()
}

// findParent gives the attribute that a path such as rules.source.port is nested in.
func findParent(top *Attribute, path string) (*Attribute, error) {
	names := strings.Split(path, ".")
	if len(names) > maxDepth {
		what := fmt.Sprintf("an attribute is nested more than %d deep", maxDepth)
		return nil, &report.Problem{What: what, Fix: "add the deeper ones by hand"}
	}
	parent := top
	for depth, name := range names[:len(names)-1] {
		i := slices.IndexFunc(parent.Attributes, func(a Attribute) bool { return a.Name == name })
		if i < 0 {
			missing := strings.Join(names[:depth+1], ".")
			return nil, &report.Problem{
				What: fmt.Sprintf("attribute %q is nested in %q, which does not come before it", path, missing),
				Fix:  fmt.Sprintf("give %[1]s:object or '%[1]s:list(object)' first", missing),
			}
		}
		parent = &parent.Attributes[i]
	}
	return parent, nil
}

func defaultMode(kind Kind, parent *Attribute) Mode {
	switch {
	case kind == Function:
		return Required
	case parent.Mode == Computed:
		return Computed
	}
	return Optional
}

// parseAttribute takes what follows an attribute's name and its colon.
func parseAttribute(path, definition string, mode Mode) (Attribute, error) {
	// The default comes last, so that it may hold colons.
	definition, defaultText, hasDefault := strings.Cut(definition, ":default=")
	words := strings.Split(definition, ":")
	name := path[strings.LastIndexByte(path, '.')+1:]
	a := Attribute{Name: name, Description: "The " + naming.Prose(name) + ".", Mode: mode}

	a.Collection, a.Type = parseType(words[0])
	if a.Type == "" {
		return Attribute{}, &report.Problem{
			What: fmt.Sprintf("attribute %s has the unknown type %q", path, words[0]),
			Fix:  "use string, bool, int, number, object, or list, set or map of one, such as list(int)",
		}
	}

	var modes []string
	for _, word := range words[1:] {
		switch word {
		case "sensitive":
			a.Sensitive = true
		case "force-new":
			a.ForceNew = true
		case "once":
			a.Once, a.Sensitive, a.Mode = true, true, Computed
		default:
			modes = append(modes, word)
		}
	}
	if len(modes) > 0 {
		a.Mode = modeWords[strings.Join(slices.Sorted(slices.Values(modes)), ":")]
	}
	if a.Mode == "" {
		what := fmt.Sprintf("attribute %s cannot be %q", path, strings.Join(modes, ":"))
		return Attribute{}, &report.Problem{What: what, Fix: attributeForm}
	}
	if !hasDefault {
		return a, nil
	}

	value, fix := parseDefault(a, defaultText)
	if fix != "" {
		what := fmt.Sprintf("attribute %s cannot have the default %q", path, defaultText)
		return Attribute{}, &report.Problem{What: what, Fix: fix}
	}
	a.Default = &value
	if a.Mode == Optional {
		a.Mode = OptionalComputed // The framework gives defaults only to computed attributes.
	}
	return a, nil
}

// parseType gives an empty Type for text that names none.
func parseType(text string) (Collection, Type) {
	match := collectionPattern.FindStringSubmatch(text)
	if match == nil {
		return Single, typeWords[text]
	}
	return collectionWords[match[1]], typeWords[cmp.Or(match[2], "string")]
}

// A word after the default would be taken for a part of it.
var endsInWord = regexp.MustCompile(`:(required|optional|computed|sensitive|force-new|once)$`)

// parseDefault gives a default in the form of [Attribute.Default], or else what to write in its place.
func parseDefault(a Attribute, text string) (value, fix string) {
	switch {
	case endsInWord.MatchString(text):
		return "", "put default=VALUE last"
	case a.Collection != Single:
		if !slices.Contains([]string{"", "[]", "{}"}, text) {
			return "", "write default= for an empty collection, and add any elements in the code"
		}
		return "", ""
	case a.Type == Object:
		return "", "give its attributes defaults instead"
	case a.Type == Bool:
		if text != "true" && text != "false" {
			return "", "write true or false"
		}
	case a.Type == Int64:
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return "", "write a whole number that fits in 64 bits"
		}
		return strconv.FormatInt(n, 10), ""
	case a.Type == Float64:
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsInf(n, 0) || math.IsNaN(n) {
			return "", "write a number, such as 0.5"
		}
		return strconv.FormatFloat(n, 'g', -1, 64), ""
	case !utf8.ValidString(text):
		return "", "write it in UTF-8"
	}
	return text, ""
}
