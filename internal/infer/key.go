package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/openapi"
)

// A slot is one placeholder in a call's path.
type slot struct {
	name string
	// before is the path up to it.
	before string
	// described is the parameter that the description has there, if any.
	described openapi.Parameter
	isLast    bool
}

func (c *Call) slots() []slot {
	var all []slot
	describedNames := parametersOf(c.described.Path)
	places := placeholder.FindAllStringIndex(c.Path, -1)
	for i, name := range parametersOf(c.Path) {
		s := slot{name: legal(snake(name)), before: c.Path[:places[i][0]], isLast: i == len(places)-1}
		if i < len(describedNames) {
			name = describedNames[i]
			s.described.Name = name
		}
		for _, parameter := range c.described.Parameters {
			if snake(parameter.Name) == snake(name) {
				s.described = parameter
			}
		}
		all = append(all, s)
	}
	return all
}

func (b *builder) isPlaceholder(name string) bool {
	return slices.ContainsFunc(b.resource.Create.slots(), func(s slot) bool { return s.name == snake(name) })
}

// findKey ties each placeholder to an attribute. Those of the create are arguments, and the others are mostly fields
// of the object.
func (b *builder) findKey() {
	r := b.resource
	for _, s := range r.Create.slots() {
		var own *Attribute
		switch {
		case !s.isLast || !endsInParameter(r.Create.Path):
		case r.Read == nil:
			own = b.ownField(s) // Something must tell it in the list.
		default:
			own = b.namedField(s)
		}
		r.Create.Params = append(r.Create.Params, b.argumentFor(s, own))
	}
	for _, call := range []*Call{r.Read, r.Delete, r.Update} {
		if call != nil {
			b.bind(call, true)
		}
	}
	if r.List != nil && (!b.bind(r.List, false) || !b.listHasKeys()) {
		if r.Read == nil || b.entry.List != "" {
			b.fail(b.mistake("the items of "+r.List.String()+" cannot be matched with its key",
				"say where an item has each part of the key, with `read:` under fields", "list"))
		}
		r.List = nil
	}
	for _, call := range []*Call{r.Create, r.Read, r.Update, r.Delete, r.List} {
		if call != nil {
			call.nameSlots()
		}
	}
}

// nameSlots writes the path with the names of fields, so that api.yaml shows what fills it.
func (c *Call) nameSlots() {
	params := c.Params
	c.Path = placeholder.ReplaceAllStringFunc(c.Path, func(string) string {
		name := params[0].field
		params = params[1:]
		return "{" + name + "}"
	})
}

// bind fills a call's Params. Unless it may add to the key, it reports whether the key had all that it needs.
func (b *builder) bind(call *Call, mayAdd bool) bool {
	slots := call.slots()
	call.Params = make([]*Attribute, len(slots))
	for i, s := range slots {
		call.Params[i] = b.boundAlready(s)
	}
	for i, s := range slots {
		if call.Params[i] != nil {
			continue
		}
		isOwn := s.isLast && (endsInParameter(call.Path) || strings.Contains(s.before, "?")) && mayAdd
		a := b.field(s.name)
		// The create may call a parent by another name.
		unused := slices.IndexFunc(b.resource.Key, func(key *Attribute) bool { return !slices.Contains(call.Params, key) })
		if a == nil && !isOwn && unused >= 0 {
			a = b.resource.Key[unused]
		}
		if isAtEnd := len(s.before) > len(collection(call.Path)); a == nil && mayAdd && (isOwn || isAtEnd) {
			a = b.ownField(s)
		}
		switch {
		case slices.Contains(b.resource.Key, a):
		case !mayAdd:
			return false
		case a != nil:
			b.addToKey(a)
		default:
			a = b.unlistedKey(s, isOwn)
		}
		call.Params[i] = a
		b.bound[outline(s.before)] = a
	}
	return true
}

// boundAlready finds the attribute of a placeholder that has the same place in another call, or the same name.
func (b *builder) boundAlready(s slot) *Attribute {
	if a := b.bound[outline(s.before)]; a != nil && !strings.Contains(s.before, "?") && strings.HasSuffix(s.before, "/") {
		isOtherField := s.name != snake(s.described.Name) && b.field(s.name) != nil
		if !isOtherField {
			return a
		}
	}
	if a := b.field(s.name); slices.Contains(b.resource.Key, a) {
		return a
	}
	return nil
}

// field finds an attribute that could be a part of a path.
func (b *builder) field(name string) *Attribute {
	for _, a := range b.resource.Attributes {
		if (a.field == name || a.Name == name) && a.Type.IsScalar() {
			return a
		}
	}
	return nil
}

// namedField finds the field of the object that a placeholder names, with or without the object's own noun.
func (b *builder) namedField(s slot) *Attribute {
	noun := lastNoun(s.before)
	bare := strings.TrimPrefix(joined(s.name), joined(noun))
	words := strings.Split(s.name, "_")
	names := []string{s.name, bare, noun + "_" + s.name, strings.TrimPrefix(s.name, noun+"_")}
	if slices.Contains(words, "or") {
		names = append(names, words...)
	}
	for _, name := range append(names, words[len(words)-1]) {
		if a := b.field(name); a != nil {
			return a
		}
	}
	return nil
}

// ownField is namedField, or else a guess from the placeholder's type. An author's own placeholder is not guessed at.
func (b *builder) ownField(s slot) *Attribute {
	if a := b.namedField(s); a != nil {
		return a
	}
	noun := lastNoun(s.before)
	isAuthors := s.described.Name != "" && s.name != legal(snake(s.described.Name))
	if isAuthors {
		return nil
	}
	qualified := slices.DeleteFunc(slices.Clone(b.resource.Attributes), func(a *Attribute) bool {
		return !strings.HasSuffix(a.field, "_name") || !a.IsRead()
	})
	if s.name == "name" && len(qualified) == 1 {
		return qualified[0]
	}
	ids, titles := []string{"id", noun + "_id", "uid", "uuid"}, []string{"slug", "name", "username", "login", "key"}
	var names []string
	switch {
	case isOneOf(s.name, "index", "num"):
		names = append([]string{"number"}, ids...)
	case s.described.Type == openapi.Integer, strings.HasSuffix(s.name, "id"):
		names = ids
	default:
		names = append(titles, ids...)
	}
	// What the create takes is more likely to be the name than a copy of it is.
	for _, mustBeSent := range []bool{true, false} {
		for _, name := range names {
			if a := b.field(name); a != nil && (a.OnCreate || !mustBeSent) {
				return a
			}
		}
	}
	return nil
}

// argumentFor gives the argument that fills a placeholder of the create. own is the object's field for it, if any.
func (b *builder) argumentFor(s slot, own *Attribute) *Attribute {
	r := b.resource
	isOwn := s.isLast && endsInParameter(r.Create.Path)
	if !isOwn && isOneOf(s.name, "id", "uid", "uuid", "name", "id_or_name", "key", "slug", "index", "number") {
		s.name = lastNoun(s.before) + "_" + s.name
	}
	a := own
	if sent := b.field(s.name); a == nil && sent != nil && (sent.Mode != Output || slices.Contains(r.Key, sent)) {
		a = sent
	}
	if a == nil {
		a = b.pathAttribute(s)
		if isOwn && b.listItems != nil && b.listItems.Type.IsScalar() {
			a.JSON = "name" // The list holds nothing but these.
		}
	}
	canRename := isOwn && a.OnUpdate && r.Update.described != r.Create.described
	a.Mode, a.Replace, a.Stable, a.Default, a.Reset, a.Clear = Required, !canRename, false, nil, nil, ""
	if fix := b.corrections.take(a.field); fix.Example != nil {
		a.Example = fix.Example.JSON
	}
	b.addToKey(a)
	b.bound[outline(s.before)] = a
	return a
}

// pathAttribute adds an attribute that no body has. It takes the place of an output of the same name.
func (b *builder) pathAttribute(s slot) *Attribute {
	r := b.resource
	fix := b.corrections.take(s.name)
	a := &Attribute{
		Name:        cmp.Or(fix.Name, s.name),
		Description: cmp.Or(fix.Description, s.described.Description),
		Type:        Type{Kind: String},
		ReadFrom:    fix.Read,
		CreatedAs:   fix.Created,
		Returned:    apifile.Always,
		field:       s.name,
	}
	if fix.Type == "int" || (fix.Type == "" && s.described.Type == openapi.Integer) {
		a.Type.Kind = Int
	}
	b.corrections.place(a, s.name)
	b.setRules(a, s.name, fix)
	r.Attributes = slices.DeleteFunc(r.Attributes, func(other *Attribute) bool {
		return other.field == s.name && other.Mode == Output
	})
	r.Attributes = append(r.Attributes, a)
	return a
}

// unlistedKey gives the attribute for a placeholder that is none of the object's plain fields.
func (b *builder) unlistedKey(s slot, isOwn bool) *Attribute {
	holder := b.bodies.read.Property(s.described.Name)
	a := b.pathAttribute(s)
	for _, name := range []string{"login", "slug", "username", "name", "id"} {
		if a.ReadFrom == "" && holder.Property(name) != nil {
			a.ReadFrom = s.described.Name + "." + name
		}
	}
	if isOwn && b.bodies.read.Property("metadata").Property(s.name) != nil {
		a.ReadFrom = cmp.Or(a.ReadFrom, "metadata."+s.name)
	}
	isDescribed := isRecord(b.bodies.read) && !isSameSchema(b.bodies.read, b.bodies.create)
	switch {
	case a.ReadFrom != "" || a.CreatedAs != "":
	case !isOwn:
		a.Mode, a.Replace = Required, true
	case strings.HasSuffix(s.name, "id") && (!isDescribed || isOneOf(s.name, "id", snake(s.described.Name))):
		a.JSON, a.field, a.Name = "id", "id", "id"
	default:
		var fields []string
		for _, other := range b.resource.Attributes[:len(b.resource.Attributes)-1] {
			fields = append(fields, other.field)
		}
		b.fail(b.mistake(fmt.Sprintf("no field says what {%s} is", s.name), apifile.Suggest(s.name, fields), "read"))
	}
	b.addToKey(a)
	return a
}

func (b *builder) addToKey(a *Attribute) {
	if slices.Contains(b.resource.Key, a) {
		return
	}
	b.resource.Key = append(b.resource.Key, a)
	fix := b.corrections.take(a.field)
	a.Sensitive = isTrue(fix.Sensitive)
	a.Stable = a.IsComputed() && a.Default == nil && orElse(fix.Stable, !b.updatesByCreating())
	if a.Mode == Optional && a.OnUpdate {
		a.Clear, a.Reset = apifile.ClearOmit, nil
	}
}

// listHasKeys reports whether each part of the key is in the list's path or in its items.
func (b *builder) listHasKeys() bool {
	for _, a := range b.resource.Key {
		if !slices.Contains(b.resource.List.Params, a) && !a.IsRead() {
			return false
		}
	}
	return len(b.resource.List.Params) < len(b.resource.Key)
}
