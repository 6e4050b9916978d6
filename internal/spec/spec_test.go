package spec

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/report"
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
		"a:int:optional:computed":   {Type: Int64, Mode: OptionalComputed},
		"a:int:computed:optional":   {Type: Int64, Mode: OptionalComputed},
		"a:int:force-new:required":  {Type: Int64, Mode: Required, ForceNew: true},
		"a:string:once":             {Type: String, Mode: Computed, Sensitive: true, Once: true},
		"a:string:default=http://x": {Type: String, Mode: OptionalComputed, Default: new("http://x")},
		"a:string:default=":         {Type: String, Mode: OptionalComputed, Default: new("")},
		"a:int:default=010":         {Type: Int64, Mode: OptionalComputed, Default: new("10")},
		"a:number:default=.50":      {Type: Float64, Mode: OptionalComputed, Default: new("0.5")},
		"a:set:default=[]":          {Type: String, Collection: Set, Mode: OptionalComputed, Default: new("")},
	} {
		want.Name, want.Description = "a", "The a."
		got, err := Parse(Resource, "x", []string{text})
		if err != nil || !reflect.DeepEqual(got.Attributes, []Attribute{want}) {
			t.Errorf("%s gave %+v and %v, want %+v", text, got.Attributes, err, want)
		}
	}
}

func TestParseNestedAttributes(t *testing.T) {
	got, err := Parse(Resource, "x", strings.Fields(
		"rules:list(object) status:object:computed rules.source:object status.code:int rules.source.port:int:required"))
	if err != nil {
		t.Fatal(err)
	}
	port, code := got.Attributes[0].Attributes[0].Attributes[0], got.Attributes[1].Attributes[0]
	if port.Name != "port" || port.Mode != Required || code.Name != "code" || code.Mode != Computed {
		t.Errorf("got %+v", got.Attributes)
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
		{Resource, "a:int:forcenew", `cannot be "forcenew"`},
		{Resource, "a:int:computed:force-new", "cannot change a computed"},
		{Resource, "a:string:required:once", "only the API gives"},
		{Resource, "a:list:once", "for a string"},
		{Resource, "a:int:required:default=1", "only an optional"},
		{Resource, "a:int:default=1.5", "whole number"},
		{Resource, "a:number:default=NaN", "write a number"},
		{Resource, "a:bool:default=yes", "true or false"},
		{Resource, "a:list:default=x", "empty collection"},
		{Resource, "a:string:default=x:sensitive", "put default=VALUE last"},
		{Resource, "a.b:int", "does not come before it"},
		{Resource, "a:int a.b:int", "only an object"},
		{Resource, "a:object", "needs nested attributes"},
		{Resource, "a:object:computed a.b:int:required", "inside a computed object"},
		{Resource, strings.Repeat("a.", 10) + "a:int", "more than 10 deep"},
		{DataSource, "a:int:default=1", "only a resource's"},
		{Action, "a:string:computed", "no computed or sensitive"},
		{ListResource, "a:set", "no sets"},
	} {
		_, err := Parse(tc.kind, "x", strings.Fields(tc.attributes))
		problem, isRefused := errors.AsType[*report.Problem](err)
		if !isRefused || !strings.Contains(problem.What+problem.Fix, tc.want) {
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
