package spec

import (
	"reflect"
	"strings"
	"testing"
)

func TestParseAttribute(t *testing.T) {
	for text, want := range map[string]Attribute{
		"a:string":                  {Type: String, Mode: Optional},
		"a:int:required":            {Type: Int64, Mode: Required},
		"a:number:computed":         {Type: Float64, Mode: Computed},
		"a:list":                    {Type: String, Collection: List, Mode: Optional},
		"a:map(bool):sensitive":     {Type: Bool, Collection: Map, Mode: Optional, Sensitive: true},
		"a:set:sensitive:required":  {Type: String, Collection: Set, Mode: Required, Sensitive: true},
		"a:bool:computed:sensitive": {Type: Bool, Mode: Computed, Sensitive: true},
	} {
		want.Name, want.Description = "a", "The a."
		got, err := Parse(Resource, "x", []string{text})
		if err != nil || !reflect.DeepEqual(got.Attributes, []Attribute{want}) {
			t.Errorf("%s gave %+v and %v, want %+v", text, got.Attributes, err, want)
		}
	}
}

func TestFunctionGetsARequiredParameterByDefault(t *testing.T) {
	got, err := Parse(Function, "slug", nil)
	if err != nil || len(got.Attributes) != 1 || got.Attributes[0].Mode != Required {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestParseRefusals(t *testing.T) {
	for _, tc := range []struct {
		kind             Kind
		attributes, want string
	}{
		{"thing", "", "not a kind"},
		{Resource, "a", "has no type"},
		{Resource, "a:text", "unknown type"},
		{Resource, "a:list(list)", "unknown type"},
		{Resource, `a":string`, "legal attribute name"},
		{Resource, "count:int", "reserves"},
		{Resource, "a:int:required:computed", "cannot be"},
		{Resource, "a1:int a_1:int", "both be the field A1"},
		{Resource, strings.Repeat("a:int ", 501), "more than 500"},
		{Action, "a:string:computed", "no computed or sensitive"},
		{ListResource, "a:set", "no sets"},
	} {
		_, err := Parse(tc.kind, "x", strings.Fields(tc.attributes))
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s %.40s gave %v, want %q", tc.kind, tc.attributes, err, tc.want)
		}
	}
}

func TestValidateNestedAttributes(t *testing.T) {
	text := func(name string, mode Mode) Attribute { return Attribute{Name: name, Type: String, Mode: mode} }
	object := func(nested ...Attribute) Attribute {
		return Attribute{Name: "rule", Type: Object, Mode: Optional, Attributes: nested}
	}
	for name, tc := range map[string]struct {
		kind      Kind
		attribute Attribute
		refusal   string
	}{
		"two levels":             {Resource, object(object(text("port", Required))), ""},
		"a nested count":         {Resource, object(text("count", Optional)), ""},
		"an empty object":        {Resource, object(), "needs nested attributes"},
		"an illegal nested name": {Resource, object(object(text("Port", Optional))), "legal attribute name"},
		"one name twice":         {Resource, object(text("a", Optional), text("a", Optional)), "both be the field"},
		"no mode":                {Resource, object(text("a", "")), "type or mode is unknown"},
		"an action's output":     {Action, object(text("a", Computed)), "no computed"},
		"a function's parameter": {Function, object(text("a", Required)), "no nested attributes"},
	} {
		err := Component{Kind: tc.kind, Name: "x", Attributes: []Attribute{tc.attribute}}.Validate()
		switch {
		case tc.refusal == "" && err != nil:
			t.Errorf("%s is refused: %v", name, err)
		case tc.refusal != "" && (err == nil || !strings.Contains(err.Error(), tc.refusal)):
			t.Errorf("%s gave %v, want %q", name, err, tc.refusal)
		}
	}
}
