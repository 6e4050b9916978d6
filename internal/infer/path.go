package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/openapi"
)

var (
	placeholder   = regexp.MustCompile(`\{[^{}]*\}`)
	routingPrefix = regexp.MustCompile(`^(api|apis|rest|v\d.*|[\d_]+)$`)
)

// segments splits a path, without its query.
func segments(path string) []string {
	path, _, _ = strings.Cut(path, "?")
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// outline gives a path in a form in which the names of its parameters, and a final slash, make no difference.
func outline(path string) string {
	return placeholder.ReplaceAllString("/"+strings.Join(segments(path), "/"), "{}")
}

func parametersOf(path string) []string {
	var names []string
	for _, name := range placeholder.FindAllString(path, -1) {
		names = append(names, strings.Trim(name, "{}"))
	}
	return names
}

func isParameter(segment string) bool { return strings.Contains(segment, "{") }

func endsInParameter(path string) bool {
	all := segments(path)
	return len(all) > 0 && isParameter(all[len(all)-1])
}

// parent gives a path without its last segment.
func parent(path string) string {
	all := segments(path)
	return "/" + strings.Join(all[:max(len(all)-1, 0)], "/")
}

// collection gives a path without the parameters at its end.
func collection(path string) string {
	for endsInParameter(path) {
		path = parent(path)
	}
	return path
}

// nouns gives the fixed segments of a path in the singular, without those such as /api/v1.
func nouns(path string) []string {
	var all []string
	for _, segment := range segments(path) {
		if word := snake(segment); !isParameter(segment) && word != "" && !routingPrefix.MatchString(word) {
			all = append(all, singular(word))
		}
	}
	return all
}

// lastNoun says what a path is about.
func lastNoun(path string) string {
	if all := nouns(path); len(all) > 0 {
		return all[len(all)-1]
	}
	return "object"
}

// An index finds a description's operations.
type index struct {
	*openapi.Description
	byRoute map[string]*openapi.Operation
	byNoun  map[string][]*openapi.Operation
	tasks   []task
}

func newIndex(d *openapi.Description) *index {
	x := &index{Description: d, byRoute: map[string]*openapi.Operation{}, byNoun: map[string][]*openapi.Operation{}}
	for _, op := range slices.Backward(d.Operations) {
		x.byRoute[op.Method+outline(op.Path)] = op
	}
	for _, op := range d.Operations {
		x.byNoun[lastNoun(op.Path)] = append(x.byNoun[lastNoun(op.Path)], op)
		if t, isTask := taskAt(op); isTask {
			x.tasks = append(x.tasks, t)
		}
	}
	return x
}

// at gives the operation on a path with the first of the methods that it has, or nil.
func (x *index) at(path string, methods ...string) *openapi.Operation {
	for _, method := range methods {
		if op := x.byRoute[method+outline(path)]; op != nil {
			return op
		}
	}
	return nil
}

// namesakes gives the operations with a method whose paths end in the same noun as this one.
func (x *index) namesakes(path, method string) []*openapi.Operation {
	return slices.DeleteFunc(slices.Clone(x.byNoun[lastNoun(path)]), func(op *openapi.Operation) bool {
		return op.Method != method
	})
}
