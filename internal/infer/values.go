package infer

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/openapi"
)

var compareByFormat = map[string]apifile.Compare{
	"date-time": apifile.Time, "duration": apifile.Duration, "ipv6": apifile.Address, "uuid": apifile.Case,
}

// setValues notes which values an argument may have, which it has by itself, and which mean the same.
func (b *builder) setValues(a *Attribute, v views, at place, fix apifile.Field) {
	if a.Mode == Output {
		return
	}
	s, path := v.main(), dotted(at.path, a.field)
	enum := s.Enum
	if s.Items != nil {
		enum = simplified(s.Items).Enum
	}
	if fix.Values != nil {
		enum = apifile.JSONOf(*fix.Values)
	}
	for _, value := range enum {
		kind := a.Type.Innermost()
		if value = coerce(value, kind); value != nil && kind != Bool && !slices.Contains(a.Values, value) {
			a.Values = append(a.Values, value)
		}
	}
	b.setRules(a, path, fix)
	a.Example = a.fitting(s.Example)
	if fix.Example != nil {
		a.Example, a.IsShown = fix.Example.JSON, true
	}
	compare, isKnown := compareByFormat[s.Format]
	if isKnown && a.Type.Kind == String && !slices.Contains(a.Compare, compare) {
		a.Compare = append(a.Compare, compare)
	}
	if a.Mode == Optional {
		b.setDefault(a, v, at, fix)
	}
}

// setRules takes over what only api.yaml can say of a value's text.
func (b *builder) setRules(a *Attribute, path string, fix apifile.Field) {
	a.Compare, a.Pattern, a.Ignore = append(a.Compare, fix.Compare...), fix.Pattern, fix.Ignore
	for key, pattern := range map[string]string{"pattern": fix.Pattern, "ignore": fix.Ignore} {
		if _, err := regexp.Compile(pattern); err != nil {
			b.fail(b.fieldMistake(path, key, err.Error(), "give a regular expression in Go's syntax"))
		}
	}
	if fix.Pattern != "" && a.Type.Innermost() != String {
		b.fail(b.fieldMistake(path, "pattern", path+" holds no text", "remove the pattern"))
	}
}

func (b *builder) setDefault(a *Attribute, v views, at place, fix apifile.Field) {
	stated := a.fitting(v.main().Default)
	isLearned := fix.Default != nil && a.Given.Default == nil
	if fix.Default != nil {
		if stated = a.fitting(fix.Default.JSON); stated == nil && fix.Default.JSON != nil && !isLearned {
			path := dotted(at.path, a.field)
			b.fail(b.fieldMistake(path, "default", path+" cannot have this value", "give one of its type, and of its values"))
		}
	}
	// In the schema, a default of what never comes back would show as a change after each import, and a nested one would
	// be planned into an object that the configuration leaves to the API. A learned one may hold for just one server.
	if at.isTop() && a.Type.IsScalar() && a.Returned == apifile.Always && stated != nil && !isLearned {
		a.Default = stated
		return
	}
	if !a.OnUpdate {
		return
	}
	if a.Reset = stated; stated == nil && fix.Default == nil {
		a.Reset = a.defaultInProse()
	}
	isMergePatch := strings.Contains(b.resource.Update.MediaType(), "merge-patch")
	switch s := v.update; {
	case fix.Clear != "" && (a.Given.Clear != "" || a.Given.Default == nil):
		a.Clear, a.Reset = fix.Clear, nil
	case s.Nullable || isMergePatch:
		a.Clear = apifile.ClearNull
	case a.Type.IsScalar() && (len(a.Values) > 0 || s.HasMinimum || (s.Type == openapi.String && s.Format != "")):
		a.Clear = apifile.ClearOmit
	}
}

// fitting gives a value as the attribute would hold it, or nil if it cannot.
func (a *Attribute) fitting(value any) any {
	_, isList := value.([]any)
	_, isObject := value.(map[string]any)
	switch kind := a.Type.Kind; {
	case kind == JSON, isList && (kind == List || kind == Set), isObject && (kind == Map || kind == Object):
		return value
	case a.Type.IsScalar():
		if value = coerce(value, kind); len(a.Values) == 0 || slices.Contains(a.Values, value) {
			return value
		}
	}
	return nil
}

// coerce gives a scalar as one of a kind, or nil. Descriptions often quote a number, or fail to quote a string.
func coerce(value any, kind Kind) any {
	switch value.(type) {
	case nil, []any, map[string]any:
		return nil
	}
	text := fmt.Sprint(value)
	_, intErr := json.Number(text).Int64()
	_, numberErr := json.Number(text).Float64()
	isNumber := numberErr == nil && json.Valid([]byte(text))
	switch {
	case kind == String:
		return text
	case kind == Bool && isOneOf(text, "true", "false"):
		return text == "true"
	case kind == Int && isNumber && intErr == nil, kind == Number && isNumber:
		return json.Number(text)
	}
	return nil
}

var defaultPhrase = regexp.MustCompile(`(?i)\bdefaults?(?: value)?(?: is| to|:) \W?([\w-]+)|([\w-]+)\W? \(default\)`)

// defaultInProse reads a default from the description, where a wrong reading is unlikely: not for free text.
func (a *Attribute) defaultInProse() any {
	match := defaultPhrase.FindStringSubmatch(a.Description)
	isChoice := a.Type.Kind == Bool || (a.Type.Kind == String && len(a.Values) > 0)
	if match == nil || !isChoice {
		return nil
	}
	return a.fitting(match[1] + match[2])
}
