package infer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/openapi"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A place is where an object is within a resource.
type place struct {
	// path is dotted, as in api.yaml. It is empty for the resource itself.
	path string
	// above are the schemas of the objects that hold this one.
	above []*openapi.Schema
}

func (p place) isTop() bool { return p.path == "" }

// attributes gives those of an object, in the order in which its views name them.
func (b *builder) attributes(object views, at place) []*Attribute {
	// A body with no properties is one that was not described, so take it to be like the others.
	object = object.each(func(s *openapi.Schema) *openapi.Schema {
		if isRecord(s) {
			return s
		}
		return cmp.Or(object.each(recordOrNil).main(), s)
	})
	variants, tagName := b.variants(object, at)

	var all []*Attribute
	for _, name := range b.propertyNames(object, at) {
		if name == tagName && len(variants) > 0 {
			continue
		}
		if a := b.attribute(name, object, at); a != nil {
			all = append(all, a)
		}
	}
	all = append(all, variants...)
	b.linkConflicts(all, at)
	if !at.isTop() {
		makeNamesUnique(all)
	}
	return all
}

func recordOrNil(s *openapi.Schema) *openapi.Schema {
	if !isRecord(s) {
		return nil
	}
	return s
}

// propertyNames lists the properties of all views, and then those that only api.yaml has.
func (b *builder) propertyNames(object views, at place) []string {
	var names []string
	// An answer may spell a name otherwise than the request did, and that makes no second field.
	seen, respelled := map[string]bool{}, map[string]bool{}
	for i, view := range []*openapi.Schema{object.create, object.update, object.read} {
		if view == nil {
			continue
		}
		isAnswer := i == 2
		for _, p := range view.Properties {
			if seen[p.Name] || (isAnswer && respelled[snake(p.Name)]) {
				continue
			}
			seen[p.Name], names = true, append(names, p.Name)
			if !isAnswer && object.read.Property(p.Name) == nil {
				respelled[snake(p.Name)] = true
			}
		}
	}
	for _, name := range b.corrections.typedIn(at.path) {
		isKnown := func(other string) bool { return snake(other) == snake(name) }
		isInPath := at.isTop() && b.isPlaceholder(name)
		if !slices.ContainsFunc(names, isKnown) && !isInPath {
			names = append(names, name)
		}
	}
	return names
}

// attribute is nil for a property that gets none.
func (b *builder) attribute(name string, object views, at place) *Attribute {
	a := &Attribute{JSON: name, field: legal(snake(name))}
	path := dotted(at.path, a.field)
	fix := b.corrections.take(path)
	b.corrections.place(a, path)
	v := b.viewsOf(a, object, at, fix)
	if isTrue(fix.Omit) || v.main() == nil || (!v.isWritten() && fix.Returned == apifile.Never) {
		return nil
	}
	main := v.main()
	a.Name = cmp.Or(fix.Name, a.field)
	a.Description = cmp.Or(fix.Description, main.Description, cmp.Or(v.update, main).Description,
		cmp.Or(v.read, main).Description)
	a.Format = main.Format

	a.OnCreate, a.OnUpdate = v.create != nil, v.update != nil
	a.Replace = a.OnCreate && !a.OnUpdate && (at.isTop() || object.update != nil)
	a.Returned = apifile.Always
	if v.read == nil {
		a.Returned = apifile.Never
	}
	if fix.Returned == apifile.Once && at.isTop() {
		a.Returned = apifile.Once
	}
	a.CreatedAs = fix.Created
	a.setMode(v, object, fix)
	b.setType(a, v, place{path: path, above: at.above}, fix)
	b.setValues(a, v, at, fix)

	a.Sensitive = orElse(fix.Sensitive, b.looksSecret(a, main))
	isFixed := a.Returned == apifile.Once || (a.Replace && a.Type.IsScalar()) ||
		(a.Mode == Output && setOnce.MatchString(a.field))
	a.Stable = at.isTop() && a.IsComputed() && a.Default == nil && orElse(fix.Stable, isFixed)
	return a
}

var (
	// setByServer names what no request can set, although a schema that serves requests and answers alike has it.
	setByServer = regexp.MustCompile(`^(id|etag|href|self|(created|updated|modified|last_modified)(_at|_on|_time|_by)?)$`)
	setOnce     = regexp.MustCompile(`^(id|uid|uuid|created(_at|_on|_time|_date)?|creation_(time|date|timestamp))$`)
	secretText  = regexp.MustCompile(`(?i)\b(secret|authoriz|private key)`)
)

// viewsOf gives a property's own views, as api.yaml corrects them.
func (b *builder) viewsOf(a *Attribute, object views, at place, fix apifile.Field) views {
	v := object.each(func(s *openapi.Schema) *openapi.Schema { return simplified(s.Property(a.JSON)) })
	known := v.main()
	isAdded := known == nil
	if isAdded {
		known = &openapi.Schema{}
		v = object.each(func(*openapi.Schema) *openapi.Schema { return known })
	}
	isShared := isSameSchema(cmp.Or(object.create, object.update), object.read)
	isOutput := known.ReadOnly || (isShared && at.isTop() && setByServer.MatchString(a.field)) ||
		(at.isTop() && a.field == "id" && (v.create == nil || b.updatesByCreating()))
	if orElse(fix.Computed, isOutput) {
		v = views{read: cmp.Or(v.read, known)}
		if object.read == nil {
			return views{}
		}
	} else if fix.Computed != nil && !v.isWritten() {
		v.create, v.update = keptIf(object.create != nil, known), keptIf(object.update != nil, known)
	}
	v.create = keptIf(orElse(fix.Create, v.create != nil), cmp.Or(v.create, known))
	v.update = keptIf(orElse(fix.Update, v.update != nil) && b.resource.Update != nil, cmp.Or(v.update, known))

	if v.isWritten() && !isAdded {
		a.ReadFrom, v.read = findInAnswer(a.JSON, v.main(), object.read)
	}
	switch {
	case fix.Returned == apifile.Never, fix.Returned == apifile.Once && !at.isTop():
		a.ReadFrom, v.read = "", nil
	case fix.Read != "":
		a.ReadFrom, v.read = fix.Read, cmp.Or(simplified(schemaAt(object.read, fix.Read)), known)
	case fix.Returned != "":
		v.read = cmp.Or(v.read, known)
	}
	return v
}

func keptIf(condition bool, s *openapi.Schema) *openapi.Schema {
	if !condition {
		return nil
	}
	return s
}

// findInAnswer looks for what was sent under a name in the object that a read gives. The path is empty if it is that
// name, and the schema is nil if it never comes back.
func findInAnswer(name string, sent, object *openapi.Schema) (path string, s *openapi.Schema) {
	if object == nil || sent.WriteOnly {
		return "", nil
	}
	if s = simplified(object.Property(name)); s != nil && !s.WriteOnly && isAlike(sent, s) {
		return "", s
	}
	for _, p := range object.Properties {
		answered, field := simplified(p.Schema), snake(p.Name)
		isSameName := field == snake(name)
		if isSameName && !answered.WriteOnly && isAlike(sent, answered) {
			return p.Name, answered
		}
		// A request often names by its id what an answer holds whole.
		if !isSameName && field+"_id" != snake(name) && singular(field)+"_ids" != snake(name) {
			continue
		}
		path, part, whole := p.Name, sent, answered
		if isList(sent) && isList(answered) && sent.Items != nil {
			path, part, whole = path+".*", sent.Items, answered.Items
		}
		for _, key := range []string{"value", "id", "name"} {
			inner := whole.Property(key)
			if inner != nil && part.Type.IsScalar() && (inner.Type == part.Type || key == "value" || !isSameName) {
				return path + "." + key, sent
			}
		}
	}
	return "", nil
}

// isAlike reports whether a value that is sent in one shape can be read from the other.
func isAlike(a, b *openapi.Schema) bool {
	if isList(a) && isList(b) && a.Items != nil && b.Items != nil {
		a, b = simplified(a.Items), simplified(b.Items)
	}
	return a.Type == b.Type || a.Type == openapi.Any || b.Type == openapi.Any || (a.Type.IsScalar() && b.Type.IsScalar())
}

func (a *Attribute) setMode(v, object views, fix apifile.Field) {
	if !v.isWritten() {
		return
	}
	isDemanded := func(parent, own *openapi.Schema) bool {
		return own != nil && parent != nil && slices.Contains(parent.Required, a.JSON)
	}
	onCreate, onUpdate := isDemanded(object.create, v.create), isDemanded(object.update, v.update)
	// What only the update demands can be sent back as it was read.
	isRequired := onCreate || (onUpdate && (v.read == nil || object.create == nil))
	hasFallback := v.main().Nullable || cmp.Or(fix.Default, &apifile.Value{JSON: v.main().Default}).JSON != nil

	a.Mode = Optional
	if orElse(fix.Required, isRequired && !hasFallback) {
		a.Mode = Required
	}
	a.Mandatory = a.Mode == Optional && fix.Required == nil && (onCreate || onUpdate) && v.main().Nullable
}

func (b *builder) looksSecret(a *Attribute, s *openapi.Schema) bool {
	if a.Type.Kind != String || len(a.Values) > 0 {
		return slices.ContainsFunc(a.HiddenKeys, func(key string) bool { return tfconf.IsSecretName(snake(key)) })
	}
	isKeyItself := a.field == "key" && !strings.Contains(strings.ToLower(a.Description), "public") &&
		(strings.HasSuffix(b.resource.Name, "key") || secretText.MatchString(a.Description))
	isValueOfSecret := isOneOf(a.field, "value", "data") && tfconf.IsSecretName(b.resource.Name)
	return isKeyItself || isValueOfSecret || s.Format == "password" || s.WriteOnly || tfconf.IsSecretName(a.field) ||
		strings.HasPrefix(a.field, "authorization") || strings.HasSuffix(a.field, "credentials")
}

func isTrue(given *bool) bool { return orElse(given, false) }

func orElse(given *bool, inferred bool) bool {
	if given == nil {
		return inferred
	}
	return *given
}
