package cmd

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/e2e"
	"github.com/tfdev/tfdev/internal/project"
)

// The reference page and the JSON Schema come from the code: go test ./cmd -run Reference -update
func TestReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	root := newRoot(&app{})
	page.WriteString("# Reference\n\n<!-- Generated: go test ./cmd -run Reference -update -->\n\n")
	page.WriteString("Exit codes: 0 done, 1 failed, 2 wrong usage, 130 interrupted. " +
		"Results go to standard output, and progress to standard error. Nothing prompts without a terminal.\n\n")
	globalFlags := root.PersistentFlags().FlagUsagesWrapped(120)
	fmt.Fprintf(&page, "## Commands\n\nEvery command takes these flags:\n\n```text\n%s```\n", globalFlags)
	for _, group := range root.Groups() {
		for _, command := range root.Commands() {
			if command.GroupID == group.ID {
				describeCommand(t, &page, command)
			}
		}
	}
	page.WriteString("\n## Settings\n\n" +
		"A flag outranks a variable, which outranks `tfdev.yaml`, which outranks what tfdev reads from the source. " +
		"Every `tfdev.yaml` from the repository's top down to the current folder counts, the nearest most; " +
		"`protect` adds up, and is read from the files above the workspace too. " +
		"A path is relative to the file that gives it. A variable gives a list with commas. " +
		"Editors can check the file with [tfdev.schema.json](tfdev.schema.json).\n\n" +
		"| Key | Variable | Takes | Meaning |\n|---|---|---|---|\n")
	for _, key := range project.Keys() {
		if key.Type.Kind() != reflect.Slice || key.Type.Elem().Kind() != reflect.Struct {
			describeKey(&page, key, "`"+key.Variable()+"`")
			continue
		}
		describeKey(&page, key, "")
		for _, field := range project.KeysOf(key.Type.Elem()) {
			field.Name = key.Name + "[]." + field.Name
			describeKey(&page, field, "")
		}
	}
	e2e.Golden(t, filepath.Join(e2e.Root, "docs", "reference.md"), page.String())

	schema := objectSchema(project.Keys())
	schema.Dialect, schema.Description = "https://json-schema.org/draft/2020-12/schema", "The settings in tfdev.yaml."
	text, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	e2e.Golden(t, filepath.Join(e2e.Root, "docs", "tfdev.schema.json"), string(text)+"\n")
}

func describeCommand(t *testing.T, page *strings.Builder, command *cobra.Command) {
	if command.Example == "" {
		t.Errorf("%s has no example", command.CommandPath())
	}
	if command.Long != "" {
		usage := strings.TrimSuffix(command.UseLine(), " [flags]")
		flags := command.LocalNonPersistentFlags().FlagUsagesWrapped(120)
		fmt.Fprintf(page, "\n### %s\n\n%s\n\n```text\n%s\n", command.CommandPath(), command.Long, usage)
		fmt.Fprintf(page, "%s\nExamples:\n%s\n```\n", flags, command.Example)
	}
	for _, child := range command.Commands() {
		describeCommand(t, page, child)
	}
}

var kindWords = map[reflect.Kind]string{
	reflect.String: "text", reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Map: "a list for each name",
}

func describeKey(page *strings.Builder, key project.Key, variable string) {
	takes := kindWords[key.Type.Kind()]
	if len(key.Enum) > 0 {
		takes = strings.TrimPrefix(takes+" of ", "text of ") + strings.Join(key.Enum, ", ")
	}
	if key.Default != "" {
		takes += "; default " + key.Default
	}
	fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n", key.Name, variable, takes, strings.ReplaceAll(key.Help, "*", `\*`))
}

type jsonSchema struct {
	Dialect     string                 `json:"$schema,omitempty"`
	Description string                 `json:"description,omitempty"`
	Type        string                 `json:"type"`
	Default     string                 `json:"default,omitempty"`
	Enum        []string               `json:"enum,omitempty"`
	Items       *jsonSchema            `json:"items,omitempty"`
	Properties  map[string]*jsonSchema `json:"properties,omitempty"`
	Patterns    map[string]*jsonSchema `json:"patternProperties,omitempty"`
	Additional  *bool                  `json:"additionalProperties,omitempty"`
}

func objectSchema(keys []project.Key) *jsonSchema {
	top := &jsonSchema{Type: "object", Properties: map[string]*jsonSchema{}, Additional: new(false)}
	for _, key := range keys {
		parent, name := top, key.Name
		if section, rest, nested := strings.Cut(name, "."); nested {
			if top.Properties[section] == nil {
				top.Properties[section] = objectSchema(nil)
			}
			parent, name = top.Properties[section], rest
		}
		value := &jsonSchema{Type: "string", Enum: key.Enum}
		switch {
		case key.Type.Kind() == reflect.Bool:
			value.Type = "boolean"
		case key.Type.Kind() == reflect.Slice && key.Type.Elem().Kind() == reflect.Struct:
			value = &jsonSchema{Type: "array", Items: objectSchema(project.KeysOf(key.Type.Elem()))}
		case key.Type.Kind() == reflect.Slice:
			value = &jsonSchema{Type: "array", Items: value}
		case key.Type.Kind() == reflect.Map:
			value = &jsonSchema{Type: "object", Patterns: map[string]*jsonSchema{".": {Type: "array"}}}
		}
		value.Description, value.Default, parent.Properties[name] = key.Help, key.Default, value
	}
	return top
}
