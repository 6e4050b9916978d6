package probe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A Seed is one of the workspace's objects, as plain values that copies can be written from.
type Seed struct {
	Object *tfstate.Object
	Fields *Field
	// Values are the arguments that the author wrote.
	Values cty.Value
	// Names are the arguments that must differ from copy to copy.
	Names []string
	// Links are its references to other objects.
	Links []Link

	// refers holds the dotted names of the arguments whose expressions rest on other objects.
	refers map[string]bool
	// referenceTexts gives those expressions, where they are known.
	referenceTexts map[string]string
	// expressions gives the text to write for a secret, by its value, which must never be written itself.
	expressions map[string]string
	// nouns are the provider's types, without its name.
	nouns []string
}

// A Link is a value that an argument takes, whole, from an attribute of another object.
type Link struct {
	Argument, Value string
	To              *tfstate.Object
	Attribute       string
}

// Surroundings are what a Seed is read with.
type Surroundings struct {
	// Parents are the objects that it depends on.
	Parents []*tfstate.Object
	// Secrets are the values that are known to be secret.
	Secrets []string
	// Types are the provider's resource types.
	Types []string
}

// NewSeed reads an object. What its block says outranks its attributes, which the provider may have rewritten.
func NewSeed(o *tfstate.Object, fields *Field, written *tfconf.Written, around Surroundings) *Seed {
	s := &Seed{
		Object: o, Fields: fields,
		refers: map[string]bool{}, referenceTexts: map[string]string{}, expressions: map[string]string{},
	}
	for _, name := range around.Types {
		s.nouns = append(s.nouns, nounOf(name))
	}
	r := reader{Seed: s, secrets: around.Secrets}
	s.Values = r.hideSecrets(fields, "", r.object(fields, "", written, FromJSON(o.Attributes)))
	s.Links = s.findLinks(around.Parents)
	s.Names = s.findNames()
	return s
}

func nounOf(typeName string) string {
	_, noun, _ := strings.Cut(typeName, "_")
	return noun
}

func join(outer, name string) string { return strings.TrimPrefix(outer+"."+name, ".") }

type reader struct {
	*Seed
	secrets []string
}

// object reads the fields of one object. With no written fields to go by, it takes those that hold something.
func (r reader) object(f *Field, name string, written *tfconf.Written, actual cty.Value) cty.Value {
	values := map[string]cty.Value{}
	isSpelledOut := written != nil && written.Fields != nil
	for _, inner := range f.Fields {
		own, held := written.Field(inner.Name), Get(actual, Path{inner.Name})
		leftOut := isSpelledOut && own == nil || !isSpelledOut && !inner.Required && IsBlank(held)
		if !inner.Settable || leftOut {
			continue
		}
		if v := r.value(inner, join(name, inner.Name), own, held); !v.IsNull() {
			values[inner.Name] = v
		}
	}
	return cty.ObjectVal(values)
}

func (r reader) value(f *Field, name string, written *tfconf.Written, actual cty.Value) cty.Value {
	isSpelledOut := written != nil && (written.Fields != nil || written.Items != nil)
	if written != nil && written.Refers && (len(f.Fields) == 0 || !isSpelledOut) {
		r.refers[name], r.referenceTexts[name] = true, written.Text
	}
	if written != nil && !isSpelledOut && written.Value.IsWhollyKnown() {
		// What the expression gives has just the fields that the author meant.
		actual = written.Value
	}
	switch {
	case len(f.Fields) == 0:
		return r.leaf(f, written, actual)
	case !isSpelledOut && actual.IsNull():
		return Unset
	case f.isSequence():
		return r.objects(f, name, written, actual)
	case f.Type.IsMapType():
		entries := map[string]cty.Value{}
		keys := keysOf(actual)
		if isSpelledOut {
			keys = slices.Collect(maps.Keys(written.Fields))
		}
		for _, key := range keys {
			entries[key] = r.object(f, name, written.Field(key), Get(actual, Path{key}))
		}
		return cty.ObjectVal(entries)
	case f.IsBlock && isSpelledOut && len(written.Items) > 0:
		written = written.Items[0]
	}
	return r.object(f, name, written, actual)
}

// objects reads a list or a set of them.
func (r reader) objects(f *Field, name string, written *tfconf.Written, actual cty.Value) cty.Value {
	held := itemsOf(actual)
	var items []cty.Value
	if written == nil || written.Items == nil {
		for _, item := range held {
			items = append(items, r.object(f, name, nil, item))
		}
		return cty.TupleVal(items)
	}
	for i, item := range written.Items {
		match := Unset
		if f.Type.IsListType() && i < len(held) {
			match = held[i]
		} else if j := slices.IndexFunc(held, func(v cty.Value) bool { return fits(item, v) }); j >= 0 {
			match, held = held[j], slices.Delete(held, j, j+1)
		}
		items = append(items, r.object(f, name, item, match))
	}
	return cty.TupleVal(items)
}

// fits reports whether an element of a set may be the one that was written so.
func fits(written *tfconf.Written, item cty.Value) bool {
	for name, field := range written.Fields {
		if text := textOf(field.Value); text != "" && text != textOf(Get(item, Path{name})) {
			return false
		}
	}
	return true
}

func (r reader) leaf(f *Field, written *tfconf.Written, actual cty.Value) cty.Value {
	if written == nil {
		return actual
	}
	if converted, err := convert.Convert(written.Value, f.Type); err == nil && written.Value.IsWhollyKnown() {
		actual = asWritten(converted)
	} else if actual.IsNull() && f.Type == cty.String && (f.WriteOnly || r.Object.Attributes == nil) {
		// No state has it. For a write-only one, its expression is written in place of this.
		actual = cty.StringVal("unknown " + f.Name)
	}
	r.noteExpressions(written, actual)
	return actual
}

func (r reader) noteExpressions(written *tfconf.Written, v cty.Value) {
	if text := textOf(v); text != "" && written.Text != "" {
		r.expressions[text] = written.Text
	}
	for key, field := range written.Fields {
		r.noteExpressions(field, Get(v, Path{key}))
	}
	for _, item := range written.Items {
		r.noteExpressions(item, item.Value)
	}
}

// asWritten turns lists and sets into tuples, and maps into objects.
func asWritten(v cty.Value) cty.Value {
	switch {
	case isSequence(v):
		items := itemsOf(v)
		for i := range items {
			items[i] = asWritten(items[i])
		}
		return cty.TupleVal(items)
	case isMapping(v):
		fields := fieldsOf(v)
		for key := range fields {
			fields[key] = asWritten(fields[key])
		}
		return cty.ObjectVal(fields)
	}
	return v
}

// hideSecrets keeps the expressions of the secrets, and no others. A secret that has none gets an invented stand-in.
func (r reader) hideSecrets(f *Field, name string, v cty.Value) cty.Value {
	kept := map[string]string{}
	hidden := walkLeaves(f, name, v, func(argument string, leaf cty.Value) cty.Value {
		text := textOf(leaf)
		holds := func(secret string) bool {
			return secret != "" && strings.Contains(text, secret) && isTelling(secret, text)
		}
		isSecret := r.Fields.IsSecret(argument) || slices.ContainsFunc(r.secrets, holds)
		switch {
		case leaf.Type() != cty.String || text == "" || !isSecret:
			return leaf
		case r.expressions[text] == "":
			return inventedSecret("a")
		}
		kept[text] = r.expressions[text]
		return leaf
	})
	r.expressions = kept
	return hidden
}

// isTelling reports whether finding a secret in a text is more than chance.
func isTelling(secret, text string) bool { return secret == text || len(secret) >= 6 }

// walkLeaves replaces each string, number and bool in a value. It passes the dotted name of the argument that holds it.
func walkLeaves(f *Field, name string, v cty.Value, replace func(argument string, leaf cty.Value) cty.Value) cty.Value {
	switch {
	case isSequence(v):
		items := itemsOf(v)
		for i := range items {
			items[i] = walkLeaves(f, name, items[i], replace)
		}
		return cty.TupleVal(items)
	case isMapping(v):
		fields := fieldsOf(v)
		for key, value := range fields {
			if inner := f.Field(key); inner != nil {
				fields[key] = walkLeaves(inner, join(name, key), value, replace)
			} else {
				fields[key] = walkLeaves(f, name, value, replace)
			}
		}
		return cty.ObjectVal(fields)
	}
	return replace(name, v)
}

func (s *Seed) findLinks(parents []*tfstate.Object) (links []Link) {
	walkLeaves(s.Fields, "", s.Values, func(argument string, leaf cty.Value) cty.Value {
		if text := textOf(leaf); s.restsOnOthers(argument) && leaf.Type() != cty.Bool && text != "" {
			if link, found := s.bestLink(argument, text, parents); found {
				links = append(links, link)
			}
		}
		return leaf
	})
	slices.SortFunc(links, func(a, b Link) int { return cmp.Compare(a.Argument+a.Value, b.Argument+b.Value) })
	return links
}

// bestLink picks the attribute that a value most likely comes from: the one that its expression names. Failing that,
// of an organisation's name and its repository's owner it takes the first, which is nearer to the start of the chain.
func (s *Seed) bestLink(argument, value string, parents []*tfstate.Object) (best Link, found bool) {
	score := func(l Link) int {
		isWritten := strings.Contains(s.referenceTexts[argument], l.To.Address+"."+l.Attribute)
		named := strings.Contains(l.Argument, nounOf(l.To.Type)) || strings.Contains(nounOf(l.To.Type), l.Argument)
		signs := []bool{isWritten, named && l.Attribute == "id", named, l.Attribute == "id", true}
		return slices.Index(signs, true)*100 + len(l.To.Dependencies)
	}
	for _, parent := range parents {
		for _, attribute := range slices.Sorted(maps.Keys(parent.Attributes)) {
			link := Link{Argument: argument, Value: value, To: parent, Attribute: attribute}
			if textOf(FromJSON(parent.Attributes[attribute])) == value && (!found || score(link) < score(best)) {
				best, found = link, true
			}
		}
	}
	return best, found
}

// restsOnOthers reports whether an argument, or one that holds it, is written with a reference to another object.
func (s *Seed) restsOnOthers(argument string) bool {
	if s.refers[argument] {
		return true
	}
	outer := outerName(argument)
	return outer != "" && s.restsOnOthers(outer)
}

// outerName returns a dotted name without its last step.
func outerName(name string) string { return name[:max(strings.LastIndex(name, "."), 0)] }

// LinkOf returns the link of an argument that is one reference and no more.
func (s *Seed) LinkOf(argument string) (Link, bool) {
	i := slices.IndexFunc(s.Links, func(l Link) bool { return l.Argument == argument })
	if i < 0 {
		return Link{}, false
	}
	return s.Links[i], true
}

// NewProviderSeed reads a provider block. No state has its values, so each argument keeps its expression.
func NewProviderSeed(fields *Field, written *tfconf.Written) *Seed {
	s := &Seed{Object: &tfstate.Object{}, Fields: fields, expressions: map[string]string{}}
	s.Values = s.asExpressions(fields, written)
	return s
}

func (s *Seed) asExpressions(f *Field, written *tfconf.Written) cty.Value {
	values := map[string]cty.Value{}
	for _, inner := range f.Fields {
		own := written.Field(inner.Name)
		switch {
		case own == nil:
		case inner.IsBlock:
			var items []cty.Value
			for _, item := range own.Items {
				items = append(items, s.asExpressions(inner, item))
			}
			if inner.isSequence() {
				values[inner.Name] = cty.TupleVal(items)
			} else if len(items) > 0 {
				values[inner.Name] = items[0]
			}
		case own.Text != "":
			s.expressions[own.Text], values[inner.Name] = own.Text, cty.StringVal(own.Text)
		}
	}
	return cty.ObjectVal(values)
}
