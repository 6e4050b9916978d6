package ui

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return encode(report.Problem{What: err.Error()})
	}
	return bytes.TrimSpace(out.Bytes())
}

func (u *UI) printJSON(event report.Event) {
	switch e := event.(type) {
	case report.Progress:
		if e.Done {
			return
		}
	case report.Cycle:
		for _, problem := range e.Problems {
			u.printJSON(problem)
		}
	}
	// The type goes first, so the event's own object loses its opening brace.
	fields := encode(withoutNullLists(reflect.ValueOf(event)).Interface())[1:]
	if len(fields) > 1 {
		fields = append([]byte{','}, fields...)
	}
	u.write(u.Out, fmt.Sprintf(`{"type":%q%s`, event.Type(), fields))
}

// withoutNullLists returns a copy of a value that has an empty list or map for each nil one, at any depth.
// A script can loop over an empty list, but not over null.
func withoutNullLists(v reflect.Value) reflect.Value {
	filled := reflect.New(v.Type()).Elem()
	filled.Set(v)
	fill(filled)
	return filled
}

// fill does that in place, and copies whatever v shares with others first.
func fill(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			tag := field.Tag.Get("json")
			if tag != "-" && !strings.Contains(tag, ",omitzero") {
				fill(value)
			}
		}
	case !v.CanSet() || v.Type() == reflect.TypeFor[json.RawMessage]():
	case kind == reflect.Pointer && !v.IsNil():
		v.Set(withoutNullLists(v.Elem()).Addr())
	case kind == reflect.Interface && !v.IsNil():
		v.Set(withoutNullLists(v.Elem()))
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			fill(v.Index(i))
		}
	case kind == reflect.Map:
		items := reflect.MakeMap(v.Type())
		for key, item := range v.Seq2() {
			items.SetMapIndex(key, withoutNullLists(item))
		}
		v.Set(items)
	}
}
