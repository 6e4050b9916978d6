package infer

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/openapi"
)

// findCalls takes the calls that the entry gives, and infers the others from them.
func (b *builder) findCalls() error {
	r, entry := b.resource, b.entry
	for _, given := range []struct {
		key, text string
		call      **Call
	}{
		{"create", entry.Create, &r.Create}, {"read", entry.Read, &r.Read}, {"update", entry.Update, &r.Update},
		{"delete", entry.Delete, &r.Delete}, {"list", entry.List, &r.List},
	} {
		var err error
		if *given.call, err = b.parseCall(given.key, given.text); err != nil {
			return err
		}
	}
	anchor := cmp.Or(r.Read, r.Delete, r.Update)
	if anchor == nil {
		return b.mistake(r.Name+" has no call that names one object", "add a line such as `read: GET /things/{id}`")
	}
	item := anchor.Path

	infer := func(call **Call, given string, find func() *openapi.Operation) {
		if given == "" {
			*call = callTo(find())
		}
	}
	infer(&r.Delete, entry.Delete, func() *openapi.Operation { return b.at(item, "DELETE") })
	infer(&r.Create, entry.Create, func() *openapi.Operation { return b.findCreate(item) })
	if r.Create == nil {
		return b.mistake("nothing creates it", "add a line such as `create: POST /things`")
	}
	infer(&r.Read, entry.Read, func() *openapi.Operation { return b.findRead(item, r.Create) })
	infer(&r.Update, entry.Update, func() *openapi.Operation { return b.findUpdate(item, r.Create) })
	infer(&r.List, entry.List, func() *openapi.Operation { return b.findList(item, r.Create) })
	if r.Read == nil && r.List == nil {
		return b.mistake("nothing reads or lists it", "add a line such as `read: GET /things/{id}`")
	}
	return b.checkCalls()
}

// parseCall gives nil for a call that is left out, or is none.
func (b *builder) parseCall(key, text string) (*Call, error) {
	if text == "" || text == apifile.None {
		return nil, nil
	}
	words := strings.Fields(text)
	isWellFormed := len(words) == 2 && isOneOf(words[0], "GET", "POST", "PUT", "PATCH", "DELETE") &&
		strings.HasPrefix(words[1], "/") && !strings.ContainsAny(placeholder.ReplaceAllString(words[1], ""), "{}")
	if !isWellFormed {
		return nil, b.mistake(fmt.Sprintf("%q is not a method and a path", text), "write it as GET /things/{id}", key)
	}
	call := &Call{Method: words[0], Path: words[1], described: b.at(words[1], words[0])}
	if call.described == nil {
		var known []string
		for _, op := range b.Operations {
			known = append(known, op.Method+" "+op.Path)
		}
		warning := b.mistake("the description has no "+text, apifile.Suggest(text, known), key)
		warning.Warning = true
		b.warnings = append(b.warnings, warning)
		call.described = &openapi.Operation{}
	}
	return call, nil
}

func callTo(op *openapi.Operation) *Call {
	if op == nil {
		return nil
	}
	path, separator := op.Path, "?"
	for _, parameter := range op.Parameters {
		if parameter.In == "query" && parameter.Required {
			value := cmp.Or(url.QueryEscape(parameter.Constant), "{"+snake(parameter.Name)+"}")
			path += separator + url.QueryEscape(parameter.Name) + "=" + value
			separator = "&"
		}
	}
	return &Call{Method: op.Method, Path: path, described: op}
}

func (b *builder) checkCalls() error {
	r := b.resource
	for _, call := range []*Call{r.Create, cmp.Or(r.Read, r.List), r.Update, r.Delete} {
		if call == nil {
			continue
		}
		op := call.described
		if fault := cmp.Or(op.Fault, faultOf(op.Request), faultOf(op.Response)); fault != "" {
			return b.mistake(call.String()+": "+fault, "correct the description")
		}
		if call.HasBody() && !takesObject(op) {
			return b.mistake(call.String()+" does not take a JSON object with fields", "write this resource by hand")
		}
	}
	if r.List != nil && !isOneOf(r.List.Method, "GET", "POST") {
		return b.mistake("a list must be a GET or a POST", "correct the method", "list")
	}
	if r.Read != nil && isList(r.Read.described.Response) {
		return b.mistake(r.Read.String()+" gives a list, not one object", "give it as list, with `read: none`", "read")
	}
	return nil
}

func faultOf(s *openapi.Schema) string {
	if s == nil {
		return ""
	}
	return s.Fault
}

func isList(s *openapi.Schema) bool { return s != nil && s.Type == openapi.Array }

// takesObject is also true of an operation that describes no body.
func takesObject(op *openapi.Operation) bool {
	if op.Request == nil {
		return true
	}
	isJSON := strings.HasSuffix(op.MediaType, "json") && !strings.Contains(op.MediaType, "json-patch")
	isMap := op.Request.Values != nil && !isRecord(op.Request)
	return isJSON && !isMap && (op.Request.Type == openapi.Object || op.Request.Type == openapi.Any)
}

// findCreate looks for a POST on the collection, a write to the object's own path, and then a POST elsewhere.
func (x *index) findCreate(item string) *openapi.Operation {
	if !endsInParameter(item) {
		return x.at(item, "POST", "PUT", "PATCH")
	}
	if op := cmp.Or(x.at(parent(item), "POST"), x.at(collection(item), "POST")); op != nil {
		return op
	}
	object := answeredObject(x.at(item, "GET"))
	if op := x.at(item, "POST", "PUT"); op != nil && !needsAssignedID(op, object) {
		return op
	}
	candidates := slices.DeleteFunc(x.namesakes(item, "POST"), func(op *openapi.Operation) bool {
		isPlural := slices.Equal(nouns(op.Path), nouns(item))
		isRelated := isPlural || isSameSchema(answeredObject(op), object)
		return endsInParameter(op.Path) || !isRelated
	})
	if len(candidates) == 0 {
		return x.at(parent(item), "PUT")
	}
	parents := len(parametersOf(item)) - 1
	cost := func(op *openapi.Operation) int {
		extra := len(parametersOf(op.Path)) - parents
		return 8*count(op.Deprecated) + 4*count(extra < 0) + 2*count(x.at(op.Path, "GET") == nil) + count(extra > 0)
	}
	return slices.MinFunc(candidates, func(a, b *openapi.Operation) int {
		return cmp.Or(cost(a)-cost(b), len(segments(a.Path))-len(segments(b.Path)))
	})
}

// needsAssignedID reports whether a write goes to an id that only the API can choose, and so is an update.
func needsAssignedID(op *openapi.Operation, object *openapi.Schema) bool {
	names := parametersOf(op.Path)
	if op.Request == nil || !strings.HasSuffix(snake(names[len(names)-1]), "id") {
		return false
	}
	for _, name := range []string{"id", "gid", "uid", "uuid"} {
		if id := object.Property(name); id != nil && (id.ReadOnly || id.Type == openapi.Integer) {
			return true
		}
	}
	return false
}

// answeredObject gives the object in an operation's answer. The operation may be nil.
func answeredObject(op *openapi.Operation) *openapi.Schema {
	if op == nil {
		return nil
	}
	return unwrapped(op.Response, findWrapper(nil, op.Response, lastNoun(op.Path)).Reply)
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func isSameSchema(a, b *openapi.Schema) bool {
	return a != nil && b != nil && (a == b || (a.Name != "" && a.Name == b.Name))
}

// findRead looks on the object's path, and then for a path of the same noun that gives what the create does.
func (x *index) findRead(item string, create *Call) *openapi.Operation {
	if op := x.at(item, "GET"); op != nil {
		return op
	}
	for _, op := range x.namesakes(item, "GET") {
		hasSameKey := endsInParameter(op.Path) && len(parametersOf(op.Path)) == len(parametersOf(item))
		isNearby := slices.Equal(nouns(op.Path), nouns(item)) ||
			(isSameSchema(op.Response, create.described.Response) && slices.Equal(parametersOf(op.Path), parametersOf(item)))
		if hasSameKey && isNearby {
			return op
		}
	}
	return nil
}

// findUpdate takes the write whose body is most like the create's.
func (x *index) findUpdate(item string, create *Call) *openapi.Operation {
	candidates := []*openapi.Operation{x.at(item, "PUT"), x.at(item, "PATCH")}
	if op := x.at(item, "POST"); op != create.described || x.at(item, "PUT", "PATCH") == nil {
		candidates = append(candidates, op)
	}
	// Some APIs take the id in the body of a write to the collection.
	if op := x.at(create.Path, "PUT", "PATCH"); op != nil && op.Request.Property("id") != nil {
		candidates = append(candidates, op)
	}
	candidates = slices.DeleteFunc(candidates, func(op *openapi.Operation) bool {
		return op == nil || op.Request == nil || !takesObject(op)
	})
	if len(candidates) == 0 {
		// Or the create does it, when it is given one.
		op := create.described
		if op.Request.Property("id") != nil && strings.Contains(strings.ToLower(op.Summary), "update") {
			return op
		}
		return nil
	}
	wanted := flatten(create.described.Request)
	return slices.MaxFunc(candidates, func(a, b *openapi.Operation) int {
		return overlap(flatten(a.Request), wanted) - overlap(flatten(b.Request), wanted)
	})
}

func (x *index) findList(item string, create *Call) *openapi.Operation {
	if !endsInParameter(item) {
		return nil
	}
	for _, path := range []string{collection(create.Path), parent(item), collection(item)} {
		if op := x.at(path, "GET"); op != nil && op.Fault == "" {
			if _, items := findItems(op.Response, lastNoun(item)); items != nil {
				return op
			}
		}
	}
	for _, verb := range []string{"list", "filter", "search", "query"} {
		op := x.at(strings.TrimSuffix(collection(create.Path), "/")+"/"+verb, "GET", "POST")
		if op == nil || op.Fault != "" || (op.Request != nil && len(op.Request.Required) > 0) {
			continue
		}
		if _, items := findItems(op.Response, lastNoun(item)); isSameSchema(items, answeredObject(x.at(item, "GET"))) {
			return op
		}
	}
	return nil
}
