package ui

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// shortestSecret is the least that is masked. Shorter values turn up in ordinary words and numbers.
const shortestSecret = 4

type secrets struct {
	// forms are the secrets, in each spelling that they may come back in.
	forms map[string]bool
	// words and replacer are made from forms when they are next needed.
	words    map[string]bool
	replacer *strings.Replacer
}

func (s *secrets) add(values []string) {
	if s.forms == nil {
		s.forms = map[string]bool{}
	}
	for _, value := range values {
		if s.forms[value] || len(strings.TrimSpace(value)) < shortestSecret || value == "true" || value == "false" {
			continue
		}
		// It may come back quoted, in a URL, or a line at a time.
		inGo := strconv.Quote(value)
		inJSON, _ := json.Marshal(value)
		for _, form := range []string{
			value, strings.TrimSpace(value), url.QueryEscape(value), inGo[1 : len(inGo)-1], string(inJSON[1 : len(inJSON)-1]),
		} {
			s.forms[form] = true
		}
		for line := range strings.Lines(value) {
			line = strings.TrimSpace(line)
			if len(line) >= 2*shortestSecret {
				s.forms[line] = true
			}
		}
		s.replacer = nil
	}
}

func (s *secrets) text(text string) string {
	if s.replacer == nil {
		// The longest first, or a secret that starts with another would be masked only in part.
		forms := slices.SortedFunc(maps.Keys(s.forms), func(a, b string) int { return len(b) - len(a) })
		var pairs []string
		s.words = map[string]bool{}
		for _, form := range forms {
			if isPlainWord(form) {
				s.words[form] = true
			} else {
				pairs = append(pairs, form, report.Masked)
			}
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	// A plain word is masked only where it stands alone: the password postgres is also part of postgresql_role.
	return wordOrAddress.ReplaceAllStringFunc(s.replacer.Replace(text), func(found string) string {
		if first, _, _ := strings.Cut(found, "."); s.words[first] {
			return report.Masked + found[len(first):]
		}
		return found
	})
}

var (
	word = regexp.MustCompile(`\w+`)
	// In an address such as blog_post.test, the name does not stand alone.
	wordOrAddress = regexp.MustCompile(`\w+_\w+\.\w+|\w+`)
)

func isPlainWord(text string) bool {
	return len(text) < 12 && word.FindString(text) == text && !strings.ContainsAny(text, "0123456789")
}

// mask returns a copy of an event with no secret in it. Working on the data,
// not on the printed line, keeps JSON valid whatever the secret is.
func (s *secrets) mask(event report.Event) report.Event {
	if len(s.forms) == 0 {
		return event
	}
	return s.value(reflect.ValueOf(event)).Interface().(report.Event)
}

func (s *secrets) value(v reflect.Value) reflect.Value {
	masked := reflect.New(v.Type()).Elem()
	masked.Set(v)
	switch {
	case v.IsZero():
	case v.Type() == reflect.TypeFor[string]():
		masked.SetString(s.text(v.String()))
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		masked.SetBytes(s.json(v.Bytes()))
	case v.Kind() == reflect.Pointer:
		masked.Set(s.value(v.Elem()).Addr())
	case v.Kind() == reflect.Interface:
		masked.Set(s.value(v.Elem()))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if masked.Field(i).CanSet() {
				masked.Field(i).Set(s.value(v.Field(i)))
			}
		}
	case v.Kind() == reflect.Slice:
		masked.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			masked.Index(i).Set(s.value(v.Index(i)))
		}
	case v.Kind() == reflect.Map:
		masked.Set(reflect.MakeMap(v.Type()))
		for key, item := range v.Seq2() {
			masked.SetMapIndex(s.value(key), s.value(item))
		}
	}
	return masked
}

func (s *secrets) json(raw []byte) []byte {
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil || tree == nil {
		return raw
	}
	return encode(s.value(reflect.ValueOf(tree)).Interface())
}
