package scaffold

import (
	"cmp"
	"context"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/gen"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/rename"
)

// NewOptions describes a provider to write.
type NewOptions struct {
	// Name is the provider's type, such as my-cloud.
	Name string
	// Dir is the provider's own folder, terraform-provider-NAME if empty. It may
	// exist if it holds nothing but .git.
	Dir string
	// Namespace is the registry namespace. It defaults to the owner in a
	// github.com Module; with neither, the provider has only its local address.
	Namespace string
	// Module is the Go module path. It defaults to terraform-provider-NAME,
	// under github.com/NAMESPACE if there is one.
	Module string
}

// New plans a terraform-plugin-framework provider that runs with no account.
// Its LICENSE is the Mozilla Public License 2.0.
func New(opts NewOptions) (*Plan, error) {
	names, dir, err := opts.resolve()
	if err != nil {
		return nil, err
	}
	edits := edit.NewPlan(dir)
	if err := gen.Provider(edits, names); err != nil {
		return nil, publicError(err)
	}
	return checked(edits)
}

// NewFrom plans a copy of any provider, renamed as opts say and without its
// history or state. The template is a folder or a URL that git can clone.
func NewFrom(ctx context.Context, template string, opts NewOptions) (*Plan, error) {
	names, dir, err := opts.resolve()
	if err != nil {
		return nil, err
	}
	code, err := codebase.Copy(ctx, template, dir)
	if err != nil {
		return nil, publicError(err)
	}
	if err := rename.Template(code, names.Name, names.Module, names.Address); err != nil {
		return nil, publicError(err)
	}
	if err := gen.EnsureWorkspace(code, names); err != nil {
		return nil, publicError(err)
	}
	return checked(code.Plan)
}

// ReleaseWorkflow plans .github/workflows/release.yml for the provider in root.
// It refuses if that file, or release.yaml, exists.
func ReleaseWorkflow(root string) (*Plan, error) {
	edits := edit.NewPlan(root)
	if err := gen.ReleaseWorkflow(edits); err != nil {
		return nil, publicError(err)
	}
	return checked(edits)
}

// resolve checks the options, and fills in their defaults.
func (o NewOptions) resolve() (names gen.Names, dir string, err error) {
	names, err = gen.NamesFor(o.Name, o.Namespace, o.Module)
	if err != nil {
		return gen.Names{}, "", publicError(err)
	}
	dir = cmp.Or(o.Dir, naming.RepositoryPrefix+o.Name)
	return names, dir, publicError(edit.CheckEmpty(dir))
}
