package apifile

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"
	"go.yaml.in/yaml/v3"

	"github.com/tfdev/tfdev/internal/report"
)

var lineInError = regexp.MustCompile(`(?s)^yaml: (?:unmarshal errors:\s*)?line (\d+): (.*)`)

// Parse reads the text of the api.yaml at path. It reports every key and value that is out of place.
func Parse(path, text string) (*File, error) {
	f := &File{path: path, text: text}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, f.syntaxProblem(err)
	}
	if len(document.Content) > 0 {
		f.root = document.Content[0]
		c := checker{file: f, seen: map[*yaml.Node]bool{}}
		c.check(f.root, Name, reflect.TypeFor[File](), nil)
		if err := c.problems.Err(); err != nil {
			return nil, err
		}
		if err := f.root.Decode(f); err != nil {
			return nil, f.syntaxProblem(err)
		}
	}
	if f.OpenAPI == "" {
		return nil, f.Problem(nil, "it names no description", "add a line such as `openapi: openapi.json`")
	}
	return f, nil
}

func (f *File) syntaxProblem(err error) error {
	problem := &report.Problem{What: err.Error(), Fix: "correct the YAML", Place: report.Place{File: f.path}}
	if match := lineInError.FindStringSubmatch(err.Error()); match != nil {
		line, _ := strconv.Atoi(match[1])
		problem.What, problem.Place = match[2], report.At(f.path, []byte(f.text), line, 0)
	}
	return problem
}

// Problem reports a mistake at the deepest of some nested keys that the file has.
func (f *File) Problem(keys []string, what, fix string) *report.Problem {
	place := &yaml.Node{Line: 1}
	for n := f.root; n != nil && len(keys) > 0; keys = keys[1:] {
		var key *yaml.Node
		if key, n = entry(n, keys[0]); key != nil {
			place = key
		}
	}
	return f.problemAt(place, what, fix)
}

func (f *File) problemAt(n *yaml.Node, what, fix string) *report.Problem {
	return &report.Problem{What: what, Fix: fix, Place: report.At(f.path, []byte(f.text), n.Line, n.Column)}
}

func entry(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

// Suggest gives the next step for a name that is none of the right ones.
func Suggest(name string, right []string) string {
	if len(right) == 0 {
		return "remove it"
	}
	distance := func(other string) int {
		if strings.Contains(other, name) {
			return 1
		}
		return levenshtein.Distance(name, other, nil)
	}
	nearest := slices.MinFunc(right, func(a, b string) int {
		return cmp.Or(distance(a)-distance(b), len(a)-len(b), strings.Compare(a, b))
	})
	return "did you mean " + nearest + "?"
}

// A checker compares nodes with the types that they are to be decoded into.
type checker struct {
	file     *File
	problems report.Problems
	seen     map[*yaml.Node]bool
}

func (c *checker) fail(n *yaml.Node, what, fix string) {
	c.problems = append(c.problems, c.file.problemAt(n, what, fix))
}

// check also makes a list of one value where a list is due, and text of null where that is a choice.
func (c *checker) check(n *yaml.Node, name string, t reflect.Type, choices []string) {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	isBlank := n.ShortTag() == "!!null" && (choices == nil || n.Value == "")
	isValue := t == reflect.TypeFor[Value]()
	if isValue && isBlank {
		n.Tag = nullTag
	}
	if c.seen[n] || isBlank || isValue {
		return
	}
	c.seen[n] = true

	switch kind := t.Kind(); {
	case kind == reflect.Slice:
		if n.Kind != yaml.SequenceNode {
			*n = yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{new(*n)}}
		}
		for _, item := range n.Content {
			c.check(item, name, t.Elem(), choices)
		}
	case kind == reflect.Map || kind == reflect.Struct:
		c.checkMapping(n, name, t)
	case n.Kind != yaml.ScalarNode:
		c.fail(n, name+" takes one value", "if it is text with braces, put it in quotes")
	case kind == reflect.Bool && n.ShortTag() != "!!bool":
		c.fail(n, fmt.Sprintf("%s cannot be %q", name, n.Value), "use true or false")
	case kind == reflect.Int && n.ShortTag() != "!!int":
		c.fail(n, fmt.Sprintf("%s cannot be %q", name, n.Value), "use a whole number")
	case choices != nil && !slices.Contains(choices, n.Value):
		c.fail(n, fmt.Sprintf("%s cannot be %q", name, n.Value), "use one of "+strings.Join(choices, ", "))
	case choices != nil:
		n.Tag = "!!str"
	}
}

func (c *checker) checkMapping(n *yaml.Node, name string, t reflect.Type) {
	if n.Kind != yaml.MappingNode {
		c.fail(n, name+" takes keys and values", "write it as {key: value}")
		return
	}
	keys := keysOf(t)
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		field, isKnown := keys[key.Value]
		switch {
		case key.Tag == "!!merge":
			c.check(value, name, t, nil)
		case t.Kind() == reflect.Map:
			c.check(value, key.Value, t.Elem(), nil)
		case isKnown:
			c.check(value, key.Value, field.Type, choicesOf(field))
		default:
			c.fail(key, fmt.Sprintf("%s has no key %q", name, key.Value), Suggest(key.Value, slices.Collect(maps.Keys(keys))))
		}
	}
}

// keysOf gives a struct's fields by their keys in the file.
func keysOf(t reflect.Type) map[string]reflect.StructField {
	keys := map[string]reflect.StructField{}
	if t.Kind() != reflect.Struct {
		return keys
	}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" {
			keys[name] = field
		}
	}
	return keys
}

func choicesOf(field reflect.StructField) []string {
	if field.Tag.Get("enum") == "" {
		return nil
	}
	return strings.Split(field.Tag.Get("enum"), ",")
}
