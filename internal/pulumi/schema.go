package pulumi

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A packageSchema is the part of the bridged schema that gives Pulumi's names for things.
type packageSchema struct {
	Name      string
	Config    struct{ Variables properties }
	Resources map[string]bridgedResource
	Language  struct {
		Go struct{ ImportBasePath string }
	}
}

type bridgedResource struct {
	InputProperties, Properties properties
	RequiredInputs, Required    []string
}

type properties map[string]property

type property struct {
	Type                        string
	Items, AdditionalProperties *property
}

func (c *cli) schema(ctx context.Context) (*packageSchema, error) {
	out, err := c.output(ctx, nil, "package", "get-schema", bridge, c.parameter)
	if err != nil {
		return nil, err
	}
	var pkg packageSchema
	if err := json.Unmarshal(out, &pkg); err != nil {
		return nil, fmt.Errorf("read the bridged schema: %w", err)
	}
	return &pkg, nil
}

func bare(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name))
}

// token returns Pulumi's name for a resource type, such as blog:index/post:Post, or nothing.
func (p *packageSchema) token(resourceType string) string {
	for _, token := range slices.Sorted(maps.Keys(p.Resources)) {
		if name := bare(class(token)); name == bare(resourceType) || bare(p.Name)+name == bare(resourceType) {
			return token
		}
	}
	return ""
}

func class(token string) string { return token[strings.LastIndex(token, ":")+1:] }

// find returns Pulumi's name for an attribute, or nothing. The bridge makes a list's name plural.
func (ps properties) find(attribute string) string {
	want := bare(attribute)
	for _, form := range []string{want, want + "s", want + "es", strings.TrimSuffix(want, "y") + "ies"} {
		for name, p := range ps {
			if bare(name) == form && (form == want || p.Type == "array") {
				return name
			}
		}
	}
	return ""
}

func camel(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' })
	for i := 1; i < len(words); i++ {
		words[i] = capital(words[i])
	}
	return strings.Join(words, "")
}

func capital(word string) string {
	runes := []rune(word)
	return strings.ToUpper(string(runes[:1])) + string(runes[1:])
}
