package scaffold

import (
	"context"
	"slices"
	"strings"
)

// RenameResource plans a new name for one type of the provider in root. Both
// names may have the provider's prefix. A data source, list resource, ephemeral
// resource or action of the same name is renamed with it.
func RenameResource(ctx context.Context, root, oldName, newName string) (*Plan, error) {
	p, err := readProvider(root)
	if err != nil {
		return nil, err
	}
	renamed := p.typed(oldName)
	if len(renamed) == 0 {
		renamed = p.typed(p.name + "_" + oldName)
	}
	if len(renamed) == 0 {
		return nil, refuse(p.typeHint(), "the provider has no type %s_%s", p.name, p.short(oldName))
	}
	oldType, newType := renamed[0].name, p.name+"_"+p.short(newName)
	if err := checkName("resource", p.short(newType)); err != nil {
		return nil, err
	}
	if len(p.typed(newType)) > 0 {
		return nil, refuse("choose another name", "the provider already has a type %s", newType)
	}

	r := newRenamer(p)
	if err := r.renameType(renamed, newType); err != nil {
		return nil, err
	}
	plan, err := r.plan(typeLeftovers(oldType), false)
	if err != nil {
		return nil, err
	}
	for _, c := range renamed {
		if c.kind != Resource && len(renamed) > 1 {
			plan.warn("The %s %s has the same name and is renamed too.", c.kind.label(), oldType)
		}
	}
	if tag := releasedIn(ctx, root, renamed); tag != "" {
		plan.warn("%s", releasedWarning(tag, renamed, newType))
	}
	return plan, plan.check()
}

// typed lists the components of every kind that have a type name.
func (p *provider) typed(name string) []component {
	return slices.DeleteFunc(slices.Clone(p.components), func(c component) bool { return c.name != name || c.kind == Function })
}

func (p *provider) typeHint() string {
	var names []string
	for _, c := range p.components {
		if c.kind != Function {
			names = append(names, c.name)
		}
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) == 0 || len(names) > 20 {
		return "give a type whose name is a constant in the Go code"
	}
	return "its types are " + strings.Join(names, ", ")
}

func (r *renamer) renameType(renamed []component, newType string) error {
	oldType := renamed[0].name
	oldShort, newShort := r.short(oldType), r.short(newType)
	r.types[oldType] = newType
	for _, c := range renamed {
		value := stringValue(c.literal)
		switch prefix, ok := strings.CutSuffix(value, oldShort); {
		case value == oldType:
			r.literals[c.literal] = newType
		case ok:
			r.literals[c.literal] = prefix + newShort
		default:
			return refuse(`write it as req.ProviderTypeName + "_NAME" first`, "cannot rename %s: its name is not one string in the Go code", oldType)
		}
		if c.file == nil {
			continue
		}
		r.owned[c.file.path] = true
		r.owned[strings.TrimSuffix(c.file.path, ".go")+"_test.go"] = true
		if kind := r.constants[c.file.dir+" "+unexportedName(oldShort)+"Kind"]; stringValue(kind) == oldShort && r.hasFileClient(c.file.dir) {
			r.literals[kind] = newShort
		}
	}
	r.renameTypeIdents(oldShort, newShort)
	return nil
}

// label is the kind in a sentence.
func (k Kind) label() string { return strings.ReplaceAll(string(k), "-", " ") }
