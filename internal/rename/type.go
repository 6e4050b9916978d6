package rename

import (
	"context"
	"fmt"
	"go/ast"
	"strings"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// Type plans a new name for the resource, data source and every other kind that share one type name.
// Both names may have the provider's prefix.
func Type(ctx context.Context, code *codebase.Codebase, oldName, newName string) error {
	s, components, err := readType(code, oldName)
	if err != nil {
		return err
	}
	newType, err := s.renameType(components, newName)
	if err != nil {
		return err
	}
	if tag := releasedIn(ctx, s.plan.Root(), components); tag != "" {
		s.plan.Warn("%s", releasedWarning(tag, components, newType))
	}
	return nil
}

func readType(code *codebase.Codebase, name string) (subject, []source.Component, error) {
	s, err := readSubject(code)
	if err != nil {
		return s, nil, err
	}
	components, err := findType(s.provider, name)
	return s, components, err
}

// renameType gives the whole new name.
func (s subject) renameType(components []source.Component, newName string) (string, error) {
	provider := s.provider
	oldType, newType := components[0].Name, provider.Prefix+"_"+provider.Short(newName)
	if err := naming.Check("resource", provider.Short(newType)); err != nil {
		return "", err
	}
	if len(provider.WithTypeName(newType)) > 0 {
		return "", &report.Problem{What: "the provider already has a type " + newType, Fix: "choose another name"}
	}

	names := newTable(provider)
	names.types[oldType] = newType
	for _, c := range components {
		if err := addComponent(names, provider.Module, c); err != nil {
			return "", err
		}
	}
	addTypeIdentifiers(names, provider, oldType)
	if err := s.rewrite(names, typeLeftovers(oldType)); err != nil {
		return "", err
	}

	for _, c := range components {
		if c.Kind != spec.Resource && len(components) > 1 {
			s.plan.Warn("The %s %s has the same name and is renamed too.", c.Kind.Label(), oldType)
		}
	}
	return newType, nil
}

// A refusal lists the provider's types if it has no more than this.
const maxTypesListed = 20

func findType(provider *source.Provider, name string) ([]source.Component, error) {
	for _, typeName := range []string{name, provider.Prefix + "_" + name} {
		if components := provider.WithTypeName(typeName); len(components) > 0 {
			return components, nil
		}
	}
	problem := &report.Problem{
		What: fmt.Sprintf("the provider has no type %s_%s", provider.Prefix, provider.Short(name)),
		Fix:  "give a type whose name is a constant in the Go code",
	}
	if typeNames := provider.TypeNames(); len(typeNames) > 0 && len(typeNames) <= maxTypesListed {
		problem.Fix = "its types are " + strings.Join(typeNames, ", ")
	}
	return nil, problem
}

// addComponent adds the strings and the files that are one component's own.
func addComponent(names *table, module *source.Module, c source.Component) error {
	newType := names.types[c.Name]
	oldShort, newShort := names.short(c.Name), names.short(newType)

	literal := source.StringValue(c.Literal)
	switch {
	case literal == c.Name:
		names.literals[c.Literal] = newType
	case strings.HasSuffix(literal, oldShort):
		names.literals[c.Literal] = strings.TrimSuffix(literal, oldShort) + newShort
	default:
		return &report.Problem{
			What: "cannot rename " + c.Name + ": its name is not one string in the Go code",
			Fix:  `write it as req.ProviderTypeName + "_NAME" first`,
		}
	}

	f := c.File()
	if f == nil {
		return nil
	}
	names.typeFiles[f.Path] = true
	names.typeFiles[strings.TrimSuffix(f.Path, ".go")+"_test.go"] = true

	// The file client names each object after its type. A real API's name for it is not tfdev's to change.
	if module.Package(f.Dir).FileClient() != "" {
		objectKind := module.Constant(f, ast.NewIdent(naming.Unexported(oldShort)+"Kind"))
		if objectKind.IsOneLiteral() && objectKind.Value == oldShort {
			names.literals[objectKind.Literal] = newShort
		}
	}
	return nil
}
