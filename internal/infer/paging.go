package infer

import (
	"cmp"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/openapi"
)

// findPaging notes how the resource's list comes, and what is in it.
func (b *builder) findPaging() {
	r := b.resource
	if r.List == nil {
		return
	}
	op := r.List.described
	path, items := findItems(op.Response, lastNoun(r.List.Path))
	r.Paging = pagingOf(op)
	if given := cmp.Or(b.entry.Paging, b.file.Paging); given != nil {
		r.Paging = *given
	}
	if r.Paging.Cursor != "" && r.Paging.Next == "" {
		b.fail(b.mistake("a cursor needs next", "add where an answer has it, such as `next: meta.cursor`", "paging"))
	}
	r.Paging.Items = cmp.Or(r.Paging.Items, path)
	if list := schemaAt(op.Response, r.Paging.Items); isList(list) {
		items = list.Items
	}
	b.listItems = items
}

// findItems looks for the list in an answer, and gives its dotted path and the schema of an item.
func findItems(reply *openapi.Schema, noun string) (path string, items *openapi.Schema) {
	if isList(reply) {
		return "", cmp.Or(reply.Items, &openapi.Schema{})
	}
	isNamedForIt := func(name string, s *openapi.Schema) bool {
		return isList(s) && isOneOf(singular(name), noun, "result", "item", "data", "value", "record", "entry", "content")
	}
	holdsObjects := func(name string, s *openapi.Schema) bool {
		return isList(s) && isRecord(s.Items) && !isOneOf(name, "errors", "messages", "warnings", "links")
	}
	if path = cmp.Or(search(reply, isNamedForIt), search(reply, holdsObjects)); path == "" {
		return "", nil
	}
	return path, cmp.Or(schemaAt(reply, path).Items, &openapi.Schema{})
}

// search gives the dotted path of the shallowest property that is wanted, down to three levels. It passes each name
// in snake case.
func search(s *openapi.Schema, isWanted func(name string, s *openapi.Schema) bool) string {
	if s == nil {
		return ""
	}
	level, seen := []openapi.Property{{Schema: s}}, map[*openapi.Schema]bool{s: true}
	for range 3 {
		var next []openapi.Property
		for _, parent := range level {
			for _, p := range parent.Schema.Properties {
				if isWanted(snake(p.Name), p.Schema) {
					return dotted(parent.Name, p.Name)
				}
				if !seen[p.Schema] {
					seen[p.Schema] = true
					next = append(next, openapi.Property{Name: dotted(parent.Name, p.Name), Schema: p.Schema})
				}
			}
		}
		level = next
	}
	return ""
}

func dotted(path, step string) string {
	if path == "" {
		return step
	}
	return path + "." + step
}

func pagingOf(op *openapi.Operation) apifile.Paging {
	query := func(names ...string) string {
		for _, parameter := range op.Parameters {
			if parameter.In == "query" && isOneOf(snake(parameter.Name), names...) {
				return parameter.Name
			}
		}
		if op.Request != nil {
			for _, p := range op.Request.Properties {
				if isOneOf(snake(p.Name), names...) {
					return p.Name
				}
			}
		}
		return ""
	}
	answer := func(names ...string) string {
		return search(op.Response, func(name string, s *openapi.Schema) bool {
			return s.Type.IsScalar() && s.Type != openapi.Boolean && isOneOf(name, names...)
		})
	}
	cursor := query("cursor", "page_cursor", "page_token", "next_token", "after", "starting_after", "marker", "continue",
		"continuation_token", "from")
	nextCursor := cmp.Or(answer("next_cursor", "next_page_token", "next_token", "next_marker", "end_cursor"),
		answer("cursor", "after", "continue", "continuation_token"))
	next := answer("next", "next_url", "next_link", "next_page_url")
	isNextURL := next != "" && schemaAt(op.Response, next).Type == openapi.String &&
		(cursor == "" || snake(next) != "next" || schemaAt(op.Response, next).Format != "")

	switch {
	case cursor != "" && nextCursor != "":
		return apifile.Paging{Cursor: cursor, Next: nextCursor}
	case isNextURL:
		return apifile.Paging{Next: next}
	case cursor != "" && next != "":
		return apifile.Paging{Cursor: cursor, Next: next}
	}
	if page := query("page", "page_number", "page_num", "page_no", "page_index"); page != "" {
		return apifile.Paging{Page: page}
	}
	return apifile.Paging{Offset: query("offset", "skip", "start", "start_at", "first")}
}
