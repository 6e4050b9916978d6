package probe

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// An Argument is one place in a seed's configuration to try values in.
type Argument struct {
	// Name is dotted, and has no indexes or keys.
	Name  string
	Path  Path
	Field *Field
	Seed  *Seed
	// Base is a whole configuration that has the place.
	Base cty.Value
	// Invented says that Base has a block or a neighbour for the argument that the author did not write.
	Invented bool
	Care     Care

	advice Advice
	// moved says that InOtherCompany made it.
	moved bool
}

// BaseWith is Base, with a unique value from the settings wherever they give one for an argument that is set.
func (s *Seed) BaseWith(advice Advice) cty.Value {
	base := s.Base()
	for _, f := range s.Fields.Fields {
		path, given := Path{f.Name}, advice.Values[f.Name]
		if slices.Contains(advice.Fixed, f.Name) {
			base = With(base, path, Get(s.Values, path))
		} else if len(given) > 0 && IsNamed(given[0]) && !Get(base, path).IsNull() {
			base = With(base, path, given[0])
		}
	}
	return base
}

// Arguments lists a seed's, at any depth. In a list of objects it takes those of the first.
func (s *Seed) Arguments(advice Advice) []*Argument {
	whole := &Argument{Field: s.Fields, Seed: s, Base: s.BaseWith(advice), advice: advice}
	return whole.descendants(nil)
}

// descendants lists the arguments in the object at a path, and those in them.
func (a *Argument) descendants(object Path) (all []*Argument) {
	for _, inner := range a.children(object) {
		all = append(all, inner)
		if len(inner.Field.Fields) == 0 || inner.IsFixed() {
			continue
		}
		holder := *inner
		if Get(inner.Base, inner.firstObject()).IsNull() {
			invented := inner.Changes()
			if len(invented) == 0 {
				continue
			}
			holder.Base, holder.Invented = With(inner.Base, inner.Path, invented[0]), true
		}
		all = append(all, holder.descendants(holder.firstObject())...)
	}
	return all
}

func (a *Argument) children(object Path) (all []*Argument) {
	for _, f := range a.Field.Fields {
		if !f.IsArgument() {
			continue
		}
		inner := *a
		inner.Name, inner.Path, inner.Field = join(a.Name, f.Name), object.then(f.Name), f
		inner.Care = inherited(a.Care, a.Seed.careOf(inner.Name, f, inner.Present()))
		all = append(all, &inner)
	}
	return all
}

// firstObject returns the path of the argument's object, or of the first of them.
func (a *Argument) firstObject() Path {
	switch {
	case a.Field.isSequence():
		return a.Path.then("0")
	case a.Field.Type.IsMapType():
		return a.Path.then(append(keysOf(a.Present()), "")[0])
	}
	return a.Path
}

// Present is its value in Base.
func (a *Argument) Present() cty.Value { return Get(a.Base, a.Path) }

// IsWritten reports whether the author gave it a value.
func (a *Argument) IsWritten() bool { return !a.Invented && !a.Present().IsNull() }

// IsFixed reports whether the settings forbid varying it.
func (a *Argument) IsFixed() bool { return slices.Contains(a.advice.Fixed, a.Name) }

// WhyLeftAlone says why it has no value to change to.
func (a *Argument) WhyLeftAlone() string {
	if a.IsFixed() {
		return "it is fixed by check.resources"
	}
	return whyLeftAlone[a.Care]
}

// AddValuesTo adds the seed's own values to those that were seen, by the arguments' dotted names.
func (s *Seed) AddValuesTo(seen map[string][]cty.Value) {
	for _, a := range s.Arguments(Advice{}) {
		value := Get(s.Values, a.Path)
		isPlain := a.Care == Free || a.Care == Access || a.Care == Amount
		if isPlain && !value.IsNull() && len(a.Field.Fields) == 0 && !slices.ContainsFunc(seen[a.Name], value.RawEquals) {
			seen[a.Name] = append(seen[a.Name], value)
		}
	}
}

// Smallest returns a configuration without the top-level arguments that are neither needed nor named in keep.
func (s *Seed) Smallest(values cty.Value, keep ...string) cty.Value {
	for _, f := range s.Fields.Fields {
		path := Path{f.Name}
		a := &Argument{Name: f.Name, Path: path, Field: f, Seed: s, Base: values}
		a.Care = s.careOf(f.Name, f, a.Present())
		if a.Care != Name && a.Care != Reference && a.mayBeRemoved() && !slices.Contains(keep, f.Name) {
			values = With(values, path, Unset)
		}
	}
	return values
}

// UnknownPaths lists the places to make unknown in a configuration: the argument, and its first element if it has one.
func (a *Argument) UnknownPaths(values cty.Value) []Path {
	held := Get(values, a.Path)
	switch {
	case a.Field.IsBlock && IsBlank(held), a.Field.IsBlock && a.Field.Type.IsMapType():
		return nil
	case a.Field.IsBlock:
	case len(itemsOf(held)) > 0:
		return []Path{a.Path, a.Path.then("0")}
	case a.Field.Type.IsMapType() && len(keysOf(held)) > 0:
		return []Path{a.Path, a.Path.then(keysOf(held)[0])}
	}
	return []Path{a.Path}
}
