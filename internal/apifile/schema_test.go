package apifile

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/e2e"
	"github.com/tfdev/tfdev/internal/textfile"
)

type jsonSchema struct {
	Dialect     string                 `json:"$schema,omitempty"`
	Description string                 `json:"description,omitempty"`
	Type        string                 `json:"type,omitempty"`
	Enum        []any                  `json:"enum,omitempty"`
	AnyOf       []*jsonSchema          `json:"anyOf,omitempty"`
	Items       *jsonSchema            `json:"items,omitempty"`
	Required    []string               `json:"required,omitempty"`
	Properties  map[string]*jsonSchema `json:"properties,omitempty"`
	Additional  any                    `json:"additionalProperties,omitempty"`
}

func schemaOf(t reflect.Type, choices []string) *jsonSchema {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return schemaOf(t.Elem(), choices)
	case t == reflect.TypeFor[Value]():
		return &jsonSchema{}
	case kind == reflect.Slice:
		item := schemaOf(t.Elem(), choices)
		return &jsonSchema{AnyOf: []*jsonSchema{item, {Type: "array", Items: item}}}
	case kind == reflect.Map:
		return &jsonSchema{Type: "object", Additional: schemaOf(t.Elem(), nil)}
	case kind == reflect.Struct:
		object := &jsonSchema{Type: "object", Properties: map[string]*jsonSchema{}, Additional: false}
		for name, field := range keysOf(t) {
			object.Properties[name] = schemaOf(field.Type, choicesOf(field))
			object.Properties[name].Description = field.Tag.Get("help")
		}
		return object
	case choices != nil:
		choice := &jsonSchema{}
		for _, name := range choices {
			choice.Enum = append(choice.Enum, name)
		}
		if slices.Contains(choices, "null") {
			choice.Enum = append(choice.Enum, nil)
		}
		return choice
	}
	names := map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer"}
	return &jsonSchema{Type: names[t.Kind()]}
}

// The JSON Schema comes from the types: go test ./internal/apifile -run Schema -update
func TestSchemaIsCurrent(t *testing.T) {
	schema := schemaOf(reflect.TypeFor[File](), nil)
	schema.Dialect, schema.Description = "https://json-schema.org/draft/2020-12/schema", "The keys of api.yaml."
	schema.Required = []string{"openapi"}
	text, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	e2e.Golden(t, filepath.Join(e2e.Root, "docs", "api.schema.json"), string(text)+"\n")
}

func TestManualHasEveryKey(t *testing.T) {
	manual, err := textfile.Read(filepath.Join(e2e.Root, "docs", "openapi.md"), textfile.MiB)
	if err != nil {
		t.Fatal(err)
	}
	for _, value := range []any{File{}, Auth{}, Paging{}, Resource{}, Wrapper{}, Wait{}, Gone{}, Fact{}} {
		for name := range keysOf(reflect.TypeOf(value)) {
			if !strings.Contains(string(manual), "`"+name+"`") && !strings.Contains(string(manual), name+":") {
				t.Errorf("docs/openapi.md lacks the key %s of %T", name, value)
			}
		}
	}
}
