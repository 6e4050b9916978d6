package rename

import (
	_ "embed"
	"fmt"
	"go/ast"
	"path"
	"strings"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/gocode"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

//go:embed alias.go.tmpl
var aliasTemplate string

var aliasImports = []string{
	"context", "fmt",
	source.FrameworkModule + "/datasource", source.FrameworkModule + "/resource", source.FrameworkModule + "/tfsdk",
	"github.com/hashicorp/terraform-plugin-go/tfprotov6", "github.com/hashicorp/terraform-plugin-go/tftypes",
}

// An alias fills the template. It embeds the renamed type, and so has every method that that has or will have.
type alias struct {
	OldName, NewName    string
	Package, Interface  string
	GoType, Constructor string
	Wrapped             gocode.Constructor
	Field, Deprecation  string
	// Mover is the method that takes the old name's state. It is empty for a data source.
	Mover, Receiver           string
	HasMoveState, HasIdentity bool
}

// TypeKeepingOld is Type, but goes on serving the resource and the data source under the old name, as deprecated.
// The resource takes the old name's state, so its users need only a moved block.
func TypeKeepingOld(code *codebase.Codebase, oldName, newName string) error {
	s, components, err := readType(code, oldName)
	if err != nil {
		return err
	}
	oldType := components[0].Name
	for _, c := range components {
		if !c.IsFramework() {
			return &report.Problem{
				What: fmt.Sprintf("the %s %s is written with SDKv2, which cannot move state to another type",
					c.Kind.Label(), oldType),
				Fix: fmt.Sprintf("Run `tfdev migrate %s %s` first.", c.Kind, oldType),
			}
		}
	}
	newType, err := s.renameType(components, newName)
	if err != nil {
		return err
	}
	for _, c := range components {
		if c.Kind != spec.Resource && c.Kind != spec.DataSource {
			s.plan.Warn("The %s %s is not kept: its users have to write %s.", c.Kind.Label(), oldType, newType)
		} else if err := addAlias(code, c.Kind, oldType, newType); err != nil {
			return err
		}
	}
	return nil
}

func addAlias(code *codebase.Codebase, kind spec.Kind, oldType, newType string) error {
	provider, err := code.Provider()
	if err != nil {
		return err
	}
	var renamed source.Component
	for _, c := range provider.WithTypeName(newType) {
		if c.Kind == kind {
			renamed = c
		}
	}
	home, oldShort := renamed.File(), provider.Short(oldType)
	pkg := provider.Module.Package(home.Dir)
	out := gocode.NewFile(func(name string) bool { return pkg.Declaring(name) != nil }, aliasImports...)
	kindName := naming.Exported(string(kind))
	a := alias{
		OldName: oldType, NewName: newType,
		Package:     out.Import(source.FrameworkModule+"/"+naming.Joined(string(kind)), ""),
		Interface:   kindName,
		GoType:      "deprecated" + naming.Exported(oldShort) + kindName,
		Constructor: "NewDeprecated" + naming.Exported(oldShort) + kindName,
		Wrapped:     gocode.ConstructorOf(pkg, renamed.GoType),
		Field:       renamed.GoType,
		Deprecation: "Use " + newType + " instead.",
	}
	if a.Wrapped.Name == "" {
		return &report.Problem{
			What: fmt.Sprintf("cannot keep %s: no function without parameters returns a new %s", oldType, renamed.GoType),
			Fix:  "Give it such a constructor first.",
		}
	}
	if kind == spec.Resource {
		a.Deprecation += fmt.Sprintf(" To keep the object, add a moved block from %s.NAME to %s.NAME, "+
			"which needs Terraform 1.8 or OpenTofu 1.10.", oldType, newType)
		a.Mover, a.Receiver = "moveFrom"+naming.Exported(oldShort), gocode.ReceiverOf(renamed)
		a.HasIdentity = renamed.Method("IdentitySchema").Node != nil
		if a.HasMoveState, err = addMover(code, renamed, a.Mover); err != nil {
			return err
		}
	}

	declarations, err := out.Fill(aliasTemplate, a)
	if err != nil {
		return err
	}
	text, err := out.Text(gocode.Licence(home), home.PackageName(), declarations)
	if err != nil {
		return err
	}
	name := path.Join(home.Dir, "deprecated_"+oldShort+"_"+naming.Snake(string(kind))+".go")
	if err := code.Plan.Create(name, text); err != nil {
		return err
	}
	return gocode.Register(code, kind, home.Dir, a.Constructor)
}

// addMover lists a mover in the MoveState that a resource has already, and reports whether it has one.
func addMover(code *codebase.Codebase, resource source.Component, mover string) (hasMoveState bool, err error) {
	method := resource.Method("MoveState")
	fn, _ := method.Node.(*ast.FuncDecl)
	if fn == nil {
		return false, nil
	}
	result, names := gocode.Returned(fn.Body), fn.Recv.List[0].Names
	if result == nil || len(names) == 0 || names[0].Name == "_" {
		return true, &report.Problem{
			What: "cannot add to " + resource.GoType + ".MoveState",
			Fix:  "Give it a named receiver, and one return statement.",
		}
	}
	e, entry := gocode.Edit{File: method.File}, "{StateMover: "+names[0].Name+"."+mover+"}"
	if list, isLiteral := result.(*ast.CompositeLit); isLiteral {
		e.AppendTo(list, entry)
	} else {
		moverType := strings.TrimPrefix(method.File.TextOf(fn.Type.Results.List[0].Type), "[]")
		e.Replace(result, "append("+method.File.TextOf(result)+", "+moverType+entry+")")
	}
	return true, e.AddTo(code.Plan)
}
