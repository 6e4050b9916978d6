package scaffold

import (
	"context"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/rename"
)

// RenameProvider plans a new name for the framework or SDKv2 provider in root:
// its TypeName, address, module path, Go identifiers, types, files and docs.
func RenameProvider(ctx context.Context, root, name string) (*Plan, error) {
	return planEdit(root, func(code *codebase.Codebase) error { return rename.Provider(ctx, code, name) })
}

// RenameResource plans a new name for one type of the provider in root. Both
// names may have the provider's prefix. A data source, list resource, ephemeral
// resource or action of the same name is renamed with it.
func RenameResource(ctx context.Context, root, oldName, newName string) (*Plan, error) {
	return planEdit(root, func(code *codebase.Codebase) error { return rename.Type(ctx, code, oldName, newName) })
}
