package probe

import (
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

var (
	// excluding and requiring match the refusals of both SDKs' validators, and the like from an API.
	excluding = regexp.MustCompile(`(?i)conflicts with|only one|exactly one|at most one|mutually exclusive|` +
		`cannot be (specified|configured|set|used) (when|with|together)`)
	requiring = regexp.MustCompile(`(?i)all of|must be (specified|configured|set) (when|with|together)|` +
		`required (when|with)`)
	identifier = regexp.MustCompile(`\w+`)
)

// InOtherCompany follows a refusal that is about the arguments beside this one, and not about its value. It returns
// the argument with that value, in a configuration without those that exclude it, or with those that it requires.
// It returns nil if the refusal is of another kind, or if that would not be safe.
func (a *Argument) InOtherCompany(refusal string, value cty.Value) *Argument {
	if !a.Present().IsNull() || a.moved {
		return nil
	}
	words, base := identifier.FindAllString(refusal, -1), a.Base
	for _, other := range a.siblings() {
		isSet := !other.Present().IsNull()
		switch {
		case !slices.Contains(words, other.Field.Name):
		case excluding.MatchString(refusal) && isSet && other.mayBeRemoved():
			base = With(base, other.Path, Unset)
		case !excluding.MatchString(refusal) && requiring.MatchString(refusal) && !isSet && len(other.Changes()) > 0:
			base = With(base, other.Path, other.Changes()[0])
		}
	}
	if base.RawEquals(a.Base) {
		return nil
	}
	moved := *a
	moved.Base, moved.Invented, moved.moved = With(base, a.Path, value), true, true
	return &moved
}

// siblings lists the other arguments of the object that holds this one.
func (a *Argument) siblings() []*Argument {
	holder := *a
	holder.Name = outerName(a.Name)
	holder.Field, holder.Care = a.Seed.Fields, Free
	for _, f := range a.Seed.Fields.Along(holder.Name) {
		holder.Care = inherited(holder.Care, a.Seed.careOf(holder.Name, f, Unset))
		holder.Field = f
	}
	return slices.DeleteFunc(holder.children(a.Path[:len(a.Path)-1]), func(other *Argument) bool {
		return other.Name == a.Name || other.IsFixed()
	})
}
