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
	// Attributes each have the form NAME:TYPE[:WORD]...[:default=VALUE]. The words are
	// required, optional, computed, sensitive, force-new and once. A nested attribute is
	// called PARENT.NAME, and follows a parent whose type is object, or a collection of it.
	// For a function they are its parameters. A data source with none gets those of the
	// resource of the same name.
	Attributes []string
	// Workspace is the folder of .tf files that gets a block for a resource that works
	// already. It is absolute, or relative to root. If empty, it is the one in the
	// provider's settings, or else testenv.
	Workspace string
}

// Add plans the code, test and example of a new resource or other kind, and
// registers it in the provider in root.
func Add(root string, opts AddOptions) (*Plan, error) {
	component, err := spec.Parse(spec.Kind(opts.Kind), opts.Name, opts.Attributes)
	if err != nil {
		return nil, publicError(err)
	}
	return planEdit(root, func(code *codebase.Codebase) error {
		if opts.Workspace != "" {
			code.SetWorkspace(opts.Workspace)
		}
		return gen.Add(code, component)
	})
}
