package rename

import (
	"go/ast"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/source"
)

// addPackages adds the provider's own package if it has the provider's name, as is usual with SDKv2.
func addPackages(names *table, provider *source.Provider, plan *edit.Plan) {
	oldName, newName := naming.Joined(names.oldName), naming.Joined(names.newName)
	isSpecialFolder := slices.Contains([]string{"internal", "vendor", "testdata"}, newName)
	if oldName == "provider" || isReserved(newName) || isSpecialFolder {
		return
	}
	for _, dir := range provider.Dirs {
		if path.Base(dir) != oldName || isPathTaken(plan, path.Join(path.Dir(dir), newName)) {
			continue
		}
		isBlocked := slices.ContainsFunc(provider.Module.Files(), func(f *source.File) bool {
			return blocksPackageRename(provider.Module, f, dir, newName)
		})
		if !isBlocked {
			names.packages[dir] = newName
		}
	}
}

func isPathTaken(plan *edit.Plan, name string) bool {
	isInPlan := slices.ContainsFunc(plan.Files(), func(f *edit.File) bool { return isWithin(f.Path, name) })
	return isInPlan || edit.Exists(filepath.Join(plan.Root(), name))
}

// blocksPackageRename reports whether a file might not compile once the package in dir is called newName.
func blocksPackageRename(module *source.Module, f *source.File, dir, newName string) bool {
	oldName := path.Base(dir)
	if f.Dir == dir && strings.TrimSuffix(f.PackageName(), "_test") != oldName {
		return true // The package is not named after its folder.
	}
	if imported, isOwn := module.DirOf(f.Imports[oldName]); !isOwn || imported != dir {
		return false
	}
	isNewNameTaken := f.Imports[newName] != "" ||
		module.Package(f.Dir).Declaring(newName) != nil ||
		anyNode(f.Syntax, func(ident *ast.Ident) bool { return ident.Name == newName })
	return isNewNameTaken || mayShadow(f, oldName)
}

// mayShadow reports whether a file uses a name other than before a dot, so that it may be more than an import.
func mayShadow(f *source.File, name string) bool {
	isBeforeDot := map[ast.Expr]bool{}
	for selector := range source.Nodes[*ast.SelectorExpr](f.Syntax) {
		isBeforeDot[selector.X] = true
	}
	return anyNode(f.Syntax, func(ident *ast.Ident) bool {
		return ident.Name == name && ident != f.Syntax.Name && !isBeforeDot[ident]
	})
}
