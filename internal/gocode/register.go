package gocode

import (
	"fmt"
	"go/ast"
	"path"
	"slices"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

var listMethods = map[spec.Kind]string{spec.Resource: "Resources", spec.DataSource: "DataSources"}

// Register lists the constructor of a resource or a data source in the framework provider. It is declared in dir.
func Register(code *codebase.Codebase, kind spec.Kind, dir, constructor string) error {
	provider, err := code.Provider()
	if err != nil {
		return err
	}
	candidates := slices.DeleteFunc(slices.Clone(provider.Types), func(t source.ProviderType) bool {
		return len(provider.Types) > 1 && t.TypeName.Value != provider.Prefix
	})
	if len(candidates) != 1 {
		return &report.Problem{
			What: fmt.Sprintf("cannot register %s: %d types implement the framework's Provider",
				constructor, len(provider.Types)),
			Fix: "leave one whose TypeName is " + provider.Prefix,
		}
	}
	goType := candidates[0].GoType
	f, method := provider.Module.Package(candidates[0].File.Dir).Method(goType, listMethods[kind])
	if method == nil || Returned(method.Body) == nil {
		return &report.Problem{
			What: fmt.Sprintf("cannot register %s: %s.%s does not return its list in one place",
				constructor, goType, listMethods[kind]),
			Fix: "give it one return statement with a value",
		}
	}

	e := Edit{File: f}
	if dir != f.Dir {
		files := provider.Module.Package(dir).Files
		i := slices.IndexFunc(files, func(f *source.File) bool { return !f.IsTest() })
		constructor = e.Import(path.Join(provider.Module.Path, dir), files[i].PackageName()) + "." + constructor
	}
	result := Returned(method.Body)
	switch list, isLiteral := result.(*ast.CompositeLit); {
	case isLiteral:
		e.AppendTo(list, constructor)
	case f.TextOf(result) == "nil":
		e.Replace(result, f.TextOf(method.Type.Results.List[0].Type)+"{\n"+constructor+",\n}")
	default:
		e.Replace(result, "append("+f.TextOf(result)+", "+constructor+")")
	}
	return e.AddTo(code.Plan)
}
