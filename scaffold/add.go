package scaffold

import (
	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/gen"
	"github.com/tfdev/tfdev/internal/spec"
)

// Kind is a sort of thing that a provider serves.
type Kind string

// The kinds that [Add] writes.
const (
	Resource          Kind = "resource"
	DataSource        Kind = "data-source"
	Function          Kind = "function"
	EphemeralResource Kind = "ephemeral-resource"
	ListResource      Kind = "list-resource"
	Action            Kind = "action"
)

// AddOptions describes a thing to add to a terraform-plugin-framework provider.
type AddOptions struct {
	Kind Kind
	// Name may have the provider's prefix.
	Name string
	// Attributes each have the form NAME:TYPE[:required|optional|computed][:sensitive].
	// For a function they are its parameters.
	Attributes []string
}

// Add plans the code, test and example of a new resource or other kind, and
// registers it in the provider in root.
func Add(root string, opts AddOptions) (*Plan, error) {
	component, err := spec.Parse(spec.Kind(opts.Kind), opts.Name, opts.Attributes)
	if err != nil {
		return nil, publicError(err)
	}
	return planEdit(root, func(code *codebase.Codebase) error { return gen.Add(code, component) })
}
