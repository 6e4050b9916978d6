package gen

import (
	"path"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/spec"
)

// A usage is a component in a configuration. add/usage.tf.tmpl is filled with it.
type usage struct {
	Component *component
	Label     string
	Arguments []argument
	// Conversion is the built-in function that a function's result goes through, if any.
	Conversion string
}

func (c *component) usage(label string) usage {
	return usage{Component: c, Label: label, Arguments: firstSample.arguments(c.Attributes)}
}

func (u usage) render() (string, error) { return render("add/usage.tf", u) }

// exampleDir is where tfplugindocs looks.
func exampleDir(kind spec.Kind, c *component) string {
	if kind == spec.Function {
		return "examples/functions/" + c.Name
	}
	return "examples/" + string(kind) + "s/" + c.TypeName()
}

// writeExamples keeps those that exist, since an author may write the example first, as the design.
func writeExamples(plan *edit.Plan, c *component) error {
	createIfMissing := func(name, text string) error {
		file := path.Join(exampleDir(c.Kind, c), name)
		if plan.File(file) != nil {
			return nil
		}
		return plan.Create(file, text)
	}
	example, err := c.usage("example").render()
	if err != nil {
		return err
	}
	if err := createIfMissing(c.exampleFile, example); err != nil {
		return err
	}
	if c.Kind != spec.Resource {
		return nil
	}
	return createIfMissing("import.sh", "terraform import "+c.TypeName()+".example ID\n")
}

const (
	workspaceDir  = "testenv"
	workspaceFile = workspaceDir + "/main.tf"
)

// addToWorkspace lets the next cycle apply a resource that works already.
func addToWorkspace(code *codebase.Codebase, c *component) error {
	main := code.Plan.File(workspaceFile)
	if c.Kind != spec.Resource || !c.UsesClient || main == nil {
		return nil
	}
	workspace := code.Configurations()[workspaceDir]
	isThereAlready := slices.ContainsFunc(workspace.Blocks, func(b codebase.TypedBlock) bool {
		return b.Mode == "resource" && b.TypeName == c.TypeName()
	})
	if isThereAlready {
		return nil
	}
	if _, isRequired := workspace.Sources[c.Prefix]; !isRequired {
		code.Plan.Warn("%s is not in testenv/, which does not require a provider called %s.", c.TypeName(), c.Prefix)
		return nil
	}
	block, err := c.usage("first").render()
	if err != nil {
		return err
	}
	return code.Plan.SetText(main.Path, strings.TrimRight(main.Text, "\n")+"\n\n"+block)
}

// EnsureWorkspace gives a provider that has no workspace one that only requires it.
func EnsureWorkspace(code *codebase.Codebase, names Names) error {
	if code.Configurations()[workspaceDir] != nil {
		return nil
	}
	return create(code.Plan, workspaceFile, "from/main.tf", names)
}
