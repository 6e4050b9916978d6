package gen

import (
	"path"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/spec"
)

// addToWorkspace lets the next cycle apply a resource that works already.
func addToWorkspace(code *codebase.Codebase, c *component) error {
	if c.Kind != spec.Resource || !c.UsesClient {
		return nil
	}
	plan := code.Plan
	dir, isInside := code.Workspace()
	if !isInside {
		plan.Warn("%s is not in the workspace %s, which is outside the provider's folder. Copy it there from %s.",
			c.TypeName(), dir, exampleDir(c.Kind, c))
		return nil
	}
	workspace := code.Configurations()[dir]
	isTheResource := func(b codebase.TypedBlock) bool { return b.Mode == "resource" && b.TypeName == c.TypeName() }
	if workspace == nil || slices.ContainsFunc(workspace.Blocks, isTheResource) {
		return nil
	}
	if _, isRequired := workspace.Sources[c.Prefix]; !isRequired {
		plan.Warn("%s is not in %s/, which does not require a provider called %s.", c.TypeName(), dir, c.Prefix)
		return nil
	}

	block, err := c.usage("first").render()
	if err != nil {
		return err
	}
	for _, name := range []string{"main.tf", c.TypeName() + ".tf"} {
		if f := plan.File(path.Join(dir, name)); f != nil {
			return plan.SetText(f.Path, strings.TrimRight(f.Text, "\n")+"\n\n"+block)
		}
	}
	return plan.Create(path.Join(dir, c.TypeName()+".tf"), block)
}

// EnsureWorkspace gives a provider that has no workspace one that only requires it.
func EnsureWorkspace(code *codebase.Codebase, names Names) error {
	dir, isInside := code.Workspace()
	if !isInside || code.Configurations()[dir] != nil {
		return nil
	}
	return create(code.Plan, path.Join(dir, "main.tf"), "from/main.tf", names)
}
