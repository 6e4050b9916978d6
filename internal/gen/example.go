package gen

import (
	"path"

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
