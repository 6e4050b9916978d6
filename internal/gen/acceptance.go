package gen

import (
	"fmt"
	"path"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/spec"
)

const (
	testingModule = "github.com/hashicorp/terraform-plugin-testing"
	testLabel     = "test"
)

// An acceptanceTest fills add/acceptance_test.go.tmpl.
type acceptanceTest struct {
	Component *component
	Helpers   testHelpers
	Steps     []testStep
}

type testStep struct {
	// Blocks are the step's configuration, in HCL.
	Blocks []string
	// Import is the address to import, in a step that has no configuration.
	Import string
	// NotImported are the attributes that an import cannot give.
	NotImported attributes
	// Query is the address of the list block, in a step that runs a query.
	Query string
	// Checks are calls of functions in package resource.
	Checks []string
	// LeavesChanges says that the plan after the apply is not empty.
	LeavesChanges bool
}

// Config is the step's blocks, with a blank line between them.
func (s testStep) Config() string { return strings.Join(s.Blocks, "\n") }

// renderTest gives an acceptance test if the package has the means for one, and otherwise a test of the schema.
func (t target) renderTest(plan *edit.Plan, c *component) (string, error) {
	helpers := findTestHelpers(t.pkg)
	hasTestingModule := semver.Compare(t.provider.Module.Requires(testingModule), c.firstTesting) >= 0
	if helpers.Factories == "" || !hasTestingModule {
		return render("add/unit_test.go", c)
	}
	steps, err := testSteps(plan, c)
	if err != nil {
		return "", err
	}
	return render("add/acceptance_test.go", acceptanceTest{Component: c, Helpers: helpers, Steps: steps})
}

func testSteps(plan *edit.Plan, c *component) ([]testStep, error) {
	switch {
	case c.Kind == spec.Resource:
		return resourceSteps(c)
	case c.Kind == spec.DataSource && c.UsesClient:
		return lookupSteps(c, resourceFromExample(plan, c))
	case c.Kind == spec.Function:
		return functionSteps(c)
	}

	block, err := c.usage(testLabel).render()
	step := testStep{Blocks: []string{block}}
	switch c.Kind {
	case spec.DataSource:
		step.Checks = placeholderChecks(c)
	case spec.EphemeralResource:
		// Its values are in no state to check, and Terraform 1.11 crashes on a postcondition there.
		step.Blocks = append(step.Blocks, changingOutput)
		step.LeavesChanges = true
	case spec.ListResource:
		create := testStep{Blocks: []string{resourceFromExample(plan, c)}}
		step.Blocks = []string{fmt.Sprintf("provider %q {}\n", c.Prefix), block}
		step.Query = testAddress(c)
		return []testStep{create, step}, err
	}
	return []testStep{step}, err
}

const changingOutput = `# OpenTofu counts opening it as a change. With this, no engine's plan is empty.
output "now" {
  value = timestamp()
}
`

func testAddress(c *component) string { return c.TypeName() + "." + testLabel }

// resourceSteps create, import and update.
func resourceSteps(c *component) ([]testStep, error) {
	address := testAddress(c)
	apply := func(values sample) (testStep, error) {
		block, err := usage{Component: c, Label: testLabel, Arguments: values.arguments(c.Attributes)}.render()
		return testStep{Blocks: []string{block}, Checks: valueChecks(address, c, values)}, err
	}
	create, err := apply(firstSample)
	if err != nil {
		return nil, err
	}
	create.Checks = append(create.Checks, isSetCheck(address, "id"))
	steps := []testStep{create, {Import: address, NotImported: c.Attributes.ReturnedOnce()}}
	updatable := c.Attributes.Inputs().those(func(a attribute) bool { return !a.ForceNew })
	if len(updatable) == 0 {
		return steps, nil
	}
	update, err := apply(secondSample)
	return append(steps, update), err
}

// lookupSteps create a resource, and read it through the data source.
func lookupSteps(c *component, resource string) ([]testStep, error) {
	address := testAddress(c)
	lookup := c.usage(testLabel)
	for i, arg := range lookup.Arguments {
		if arg.Name == "id" {
			lookup.Arguments[i].Value = address + ".id"
		}
	}
	block, err := lookup.render()
	step := testStep{Blocks: []string{resource, block}}
	for _, a := range c.Attributes {
		if a.Name != "id" && !c.followsResource {
			continue // The resource may have no such attribute.
		}
		key := a.Name + a.sizeSuffix()
		check := fmt.Sprintf("TestCheckResourceAttrPair(%q, %q, %q, %q)", "data."+address, key, address, key)
		step.Checks = append(step.Checks, check)
	}
	return []testStep{step}, err
}

// sizeSuffix ends the flat key that counts what is in a collection or an object. It is empty for a primitive.
func (a attribute) sizeSuffix() string {
	switch {
	case a.IsPrimitive():
		return ""
	case a.Collection == spec.List || a.Collection == spec.Set:
		return ".#"
	}
	return ".%"
}

// functionSteps check that the first argument comes back. TestCheckOutput compares only strings.
func functionSteps(c *component) ([]testStep, error) {
	call, first := c.usage(testLabel), c.Attributes[0]
	call.Conversion = "length"
	want := "1"
	if first.IsPrimitive() {
		call.Conversion = "tostring"
		want = firstSample[first.Type]
	}
	block, err := call.render()
	check := fmt.Sprintf("TestCheckOutput(%q, %q)", testLabel, want)
	return []testStep{{Blocks: []string{block}, Checks: []string{check}}}, err
}

// placeholderChecks are for a data source that gives fixed values.
func placeholderChecks(c *component) []string {
	address := "data." + testAddress(c)
	checks := valueChecks(address, c, firstSample)
	for _, a := range c.Attributes.Outputs() {
		if a.IsPrimitive() {
			checks = append(checks, isSetCheck(address, a.Name))
		}
	}
	return checks
}

func valueChecks(address string, c *component, values sample) []string {
	var checks []string
	for _, v := range values.stateValues("", c.Attributes) {
		checks = append(checks, fmt.Sprintf("TestCheckResourceAttr(%q, %q, %q)", address, v.key, v.value))
	}
	return checks
}

func isSetCheck(address, key string) string {
	return fmt.Sprintf("TestCheckResourceAttrSet(%q, %q)", address, key)
}

// resourceFromExample is the resource that a data source or list resource needs. Only its example knows which
// arguments it takes by now.
func resourceFromExample(plan *edit.Plan, c *component) string {
	body := "{}"
	if example := plan.File(path.Join(exampleDir(spec.Resource, c), kinds[spec.Resource].exampleFile)); example != nil {
		if parsed := codebase.ParseHCL(example.Text); parsed != nil && len(parsed.Blocks) == 1 {
			block := parsed.Blocks[0]
			body = example.Text[block.OpenBraceRange.Start.Byte:block.CloseBraceRange.End.Byte]
		}
	}
	return fmt.Sprintf("resource %q %q %s\n", c.TypeName(), testLabel, body)
}
