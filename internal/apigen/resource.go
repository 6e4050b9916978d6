package apigen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/naming"
)

// A resource is what the templates of one resource are filled with.
type resource struct {
	*infer.Resource
	Provider *provider
}

// TypeName is the name in a configuration: acme_dns_zone.
func (r resource) TypeName() string { return r.Provider.Name + "_" + r.Name }

// GoName starts its exported names in Go, and Stem the others: DNSZone and dnsZone.
func (r resource) GoName() string { return naming.Exported(r.Name) }
func (r resource) Stem() string   { return naming.Unexported(r.Name) }

// Noun is its name in a sentence: dns zone.
func (r resource) Noun() string { return naming.Prose(r.Name) }

func (r resource) Description() string {
	if r.Delete == nil {
		return "Manages one " + r.Noun() + ". The API cannot delete it, so a destroy only forgets it."
	}
	return "Manages one " + r.Noun() + "."
}

func (r resource) DataSourceDescription() string { return "Looks up one " + r.Noun() + "." }
func (r resource) ListDescription() string       { return "Lists every " + r.Noun() + "." }

// Fields are all of its attributes.
func (r resource) Fields() []attribute { return attributesOf(r.Attributes) }

// KeyFields are the parts of its key.
func (r resource) KeyFields() []attribute { return attributesOf(r.Key) }

// ListFields are the parts of the key that a list needs.
func (r resource) ListFields() []attribute {
	return those(r.KeyFields(), func(a attribute) bool { return slices.Contains(r.List.Params, a.Attribute) })
}

// Route gives Go for where a call goes. key is the variable with the object's key.
func (r resource) Route(call *infer.Call, key string) string {
	arguments := []string{strconv.Quote(call.Path)}
	for _, param := range call.Params {
		arguments = append(arguments, key+"."+naming.Exported(param.Name))
	}
	return "rest.Path(" + strings.Join(arguments, ", ") + ")"
}

// Send gives Go that makes a call. body is Go for what the call sends, if it sends anything.
func (r resource) Send(client string, call *infer.Call, key, body string) string {
	route, method := r.Route(call, key), call.Method[:1]+strings.ToLower(call.Method[1:])
	if call.Method == "GET" || call.Method == "DELETE" {
		return fmt.Sprintf("%s.%s(ctx, %s)", client, method, route)
	}
	switch {
	case body == "" || !call.HasBody():
		return fmt.Sprintf("%s.%s(ctx, %s, nil)", client, method, route)
	case r.Wrapper.Request != "":
		body = fmt.Sprintf("map[string]any{%q: %s}", r.Wrapper.Request, body)
	}
	if call.MediaType() != "" {
		body = fmt.Sprintf("rest.Typed{MediaType: %q, Body: %s}", call.MediaType(), body)
	}
	return fmt.Sprintf("%s.%s(ctx, %s, %s)", client, method, route, body)
}

// Items gives Go for the items of its list.
func (r resource) Items(client, key string) string {
	var s settings
	s.text("Items", r.Paging.Items)
	s.text("Page", r.Paging.Page)
	s.text("Offset", r.Paging.Offset)
	s.text("Cursor", r.Paging.Cursor)
	s.text("Next", r.Paging.Next)
	s.flag("ByPost", r.List.Method == "POST")
	return fmt.Sprintf("%s.List(ctx, %s, rest.Paging{%s})", client, r.Route(r.List, key), strings.Join(s, ", "))
}

// WaitsForTask reports whether a write is followed by waiting for the task that it started.
func (r resource) WaitsForTask(call *infer.Call) bool { return call.Waits && r.Wait.Get != "" }

// ReadBack gives Go that reads the object after a write, once it is ready.
func (r resource) ReadBack() string {
	if r.Wait != nil && r.Wait.Get == "" {
		return "r.client.AwaitStatus(ctx, " + r.Stem() + "Task, key.read)"
	}
	return "r.client.Await(ctx, key.read)"
}

// UpdatesWhole reports whether an update should reset whatever it leaves out.
func (r resource) UpdatesWhole() bool {
	return r.Update != nil && r.Update.Method == "PUT" && !r.OnlyChanges
}

// LingersAfterDelete reports whether the object may still be read for a while after its delete is answered.
func (r resource) LingersAfterDelete() bool {
	isLater := r.Delete.FinishesLater() || r.Delete.Waits
	return isLater && !r.WaitsForTask(r.Delete) && r.HasOwnKey()
}

// HasOwnKey is false for an object that is the only one of its kind in its parent.
func (r resource) HasOwnKey() bool { return r.CreatesInPlace() || len(r.Key) > len(r.Create.Params) }

// ChoosesKey reports whether the configuration may give the whole key, which could then be another object's.
func (r resource) ChoosesKey() bool {
	return !slices.ContainsFunc(r.Key, func(a *infer.Attribute) bool { return a.Mode == infer.Output })
}

// GoneText is the value that means that an object is gone, as a Reply gives it.
func (r resource) GoneText() string {
	if text, isText := r.Gone.Equals.JSON.(string); isText || r.Gone.Equals.JSON == nil {
		return text
	}
	return jsonText(r.Gone.Equals.JSON)
}

// NotImported lists the paths of the attributes that reading an object cannot give.
func (r resource) NotImported() []string {
	return notRead("", those(r.Attributes, func(a *infer.Attribute) bool {
		return a.Name != "id" && !slices.Contains(r.Key, a)
	}))
}

func notRead(prefix string, attributes []*infer.Attribute) []string {
	var paths []string
	for _, a := range attributes {
		inner := notRead(prefix+a.Name+".", a.Attributes)
		switch {
		case !a.IsRead(), len(inner) > 0 && a.Type.Kind != infer.Object, len(a.HiddenKeys) > 0:
			paths = append(paths, prefix+a.Name)
		default:
			paths = append(paths, inner...)
		}
	}
	return paths
}

// NotVerified lists the paths of the attributes that an import may give otherwise than the test wrote them.
func (r resource) NotVerified() []string {
	paths := r.NotImported()
	for _, a := range shown(r.Attributes) {
		if (len(a.Compare) > 0 || a.Ignore != "") && !slices.Contains(paths, a.Name) {
			paths = append(paths, a.Name)
		}
	}
	return paths
}
