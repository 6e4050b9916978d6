// Package learn works out what a server really does, from what the deep check sent it through a generated provider.
//
// It is pure, and no rule here may know an API by its name. Each sort of fact has a file, and [field.study] lists them.
package learn

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/infer"
)

// A Fact is one key of one field in api.yaml.
type Fact struct {
	// Path is the field's in api.yaml.
	Resource, Path string
	Key            string
	// Field has just that key set.
	Field    apifile.Field
	Evidence string
	Standing Standing
	// Argument is the dotted name of the attribute in the provider.
	Argument string
}

// Standing says how sure a fact is.
type Standing string

// The standings.
const (
	// Learned was seen, and takes effect.
	Learned Standing = "learned"
	// OnTrial takes effect so that the next pass can see whether it holds.
	OnTrial Standing = "trial"
	// Proposed would replace objects or refuse configurations, so it is left to the author.
	Proposed Standing = "proposed"
)

// A Student remembers from pass to pass what it has tried.
type Student struct {
	// failed lists the ways that did not clear an argument, by its type and name.
	failed map[string][]apifile.Clear
}

// Study gives the facts that a pass shows, and that neither the author nor an earlier pass has stated.
// prefix starts the names of the provider's types.
func (s *Student) Study(p *infer.Provider, prefix string, pass probe.Pass) (facts []Fact) {
	if s.failed == nil {
		s.failed = map[string][]apifile.Clear{}
	}
	for _, r := range p.Resources {
		whole := field{Student: s, resource: r, typeName: prefix + "_" + r.Name}
		whole.findings = slices.DeleteFunc(slices.Clone(pass.Findings), func(f *finding.Finding) bool {
			return f.Subject != whole.typeName
		})
		for _, o := range pass.Outcomes {
			if o.Type == whole.typeName {
				whole.samples = append(whole.samples, sampleOf(o))
			}
		}
		facts = append(facts, whole.studyEach(r.Attributes)...)
	}
	return facts
}

// A field is an attribute, with all that a pass has seen of it.
type field struct {
	*Student
	*infer.Attribute
	resource *infer.Resource
	// name is dotted.
	typeName, name string
	// isInCollection is true inside a list or a map of objects.
	isInCollection bool
	samples        []sample
	findings       finding.List
}

func (f field) studyEach(attributes []*infer.Attribute) (facts []Fact) {
	for _, a := range attributes {
		inner := f.inside(a)
		facts = append(facts, inner.study()...)
		if a.Type.Kind != infer.Object {
			inner.samples, inner.isInCollection = elementsOf(inner.samples), true
		}
		facts = append(facts, inner.studyEach(a.Attributes)...)
	}
	return facts
}

func (f field) inside(a *infer.Attribute) field {
	inner := f
	inner.Attribute, inner.name, inner.samples = a, a.Name, nil
	if f.name != "" {
		inner.name = f.name + "." + a.Name
	}
	for _, s := range f.samples {
		inner.samples = append(inner.samples, s.at(a.Name))
	}
	return inner
}

func (f field) study() []Fact {
	if f.Path == "" || f.IsVariant {
		return nil
	}
	facts := f.stability()
	if f.Mode != infer.Output && f.IsRead() {
		// Nothing else can be told of a value that does not come back.
		seen := f.neverReturned()
		if seen == nil {
			seen = slices.Concat(f.hiddenKeys(), f.rewrites(), f.defaultOrClearing(), f.ignoredOnCreate())
		}
		facts = append(facts, seen...)
	}
	facts = append(facts, f.proposals()...)
	return slices.DeleteFunc(facts, f.isStated)
}

// isStated reports whether api.yaml has settled a fact's key already. A way to clear is there before it is settled.
func (f field) isStated(fact Fact) bool {
	isNoted := reflect.DeepEqual(fact.Field.Over(f.Learned.Field), f.Learned.Field) && fact.Key != "clear"
	return fact.Path == f.Path && (f.Given.Has(fact.Key) || isNoted)
}

// fact gives a list of one. said has one key set.
func (f field) fact(standing Standing, said apifile.Field, evidence string, args ...any) []Fact {
	return []Fact{{
		Resource: f.resource.Name, Path: f.Path, Argument: f.name,
		Key: said.Keys()[0], Field: said, Standing: standing, Evidence: fmt.Sprintf(evidence, args...),
	}}
}

// show words one of a sample's values.
func (f field) show(s sample, value any) string { return s.Show(f.name, value) }

// those gives the samples that are wanted.
func (f field) those(isWanted func(sample) bool) []sample {
	return slices.DeleteFunc(slices.Clone(f.samples), func(s sample) bool { return !isWanted(s) })
}

// isFound reports whether a finding with one of the causes is about the field.
func (f field) isFound(causes ...finding.Cause) bool {
	return slices.ContainsFunc(f.findings, func(found *finding.Finding) bool {
		return slices.Contains(causes, found.Cause) && slices.Contains(found.Attributes(), f.name)
	})
}
