package scaffold

import (
	"fmt"
	"go/ast"
	"regexp"
	"strings"

	"golang.org/x/mod/semver"
)

const testingModule = "github.com/hashicorp/terraform-plugin-testing"

// An acceptanceTest uses the provider's own test helpers.
type acceptanceTest struct {
	Package          string
	Field, Factories string // of resource.TestCase, and its value
	PreCheck         bool
	Engine           string // the tfversion variable of the first engine with this kind
	Steps            []testStep
}

type testStep struct {
	Config        string
	Import, Query string   // an address
	Checks        []string // calls, in package resource
	Changes       bool     // the plan after the apply is not empty
}

var factoriesType = regexp.MustCompile(`^map\[string\]func\(\) \(tfprotov([56])\.ProviderServer, error\)$`)

// planTest names the test's template: an acceptance test if the package has the means for one.
func (p *provider) planTest(a *addition, dir string) (string, error) {
	a.Test = p.findTestHelpers(dir)
	if a.Test.Factories == "" || semver.Compare(p.requires(testingModule), a.testing) < 0 {
		return "unit_test.go", nil
	}
	a.Test.Engine = map[Kind]string{
		Function: "Version1_8_0", EphemeralResource: "Version1_10_0", ListResource: "Version1_14_0", Action: "Version1_14_0",
	}[a.Kind]
	config, err := a.config("test")
	a.Test.Steps = p.testSteps(a, config)
	return "acceptance_test.go", err
}

func (p *provider) findTestHelpers(dir string) (test acceptanceTest) {
	offer := func(g *goFile, factories string, goType ast.Expr) {
		// Of several, the one with the shortest name is the plain one.
		if match := factoriesType.FindStringSubmatch(g.source(goType)); match != nil && (test.Factories == "" || len(factories) < len(test.Factories)) {
			test = acceptanceTest{Package: g.syntax.Name.Name, Field: "ProtoV" + match[1] + "ProviderFactories", Factories: factories}
		}
	}
	preChecks := map[string]bool{}
	for _, g := range p.code {
		if g.dir != dir || !g.isTest() || strings.Contains(g.text, "//go:build") {
			continue
		}
		for _, decl := range g.syntax.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				params := decl.Type.Params.NumFields()
				if decl.Recv == nil && params == 0 && decl.Type.Results.NumFields() == 1 {
					offer(g, decl.Name.Name+"()", decl.Type.Results.List[0].Type)
				}
				if decl.Name.Name == "testAccPreCheck" && params == 1 {
					preChecks[g.syntax.Name.Name] = true
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if spec, ok := spec.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
						if lit, ok := spec.Values[0].(*ast.CompositeLit); ok && lit.Type != nil {
							offer(g, spec.Names[0].Name, lit.Type)
						}
					}
				}
			}
		}
	}
	test.PreCheck = preChecks[test.Package]
	return test
}

func (p *provider) testSteps(a *addition, config string) []testStep {
	address := a.TypeName() + ".test"
	switch a.Kind {
	case Resource:
		steps := []testStep{
			{Config: config, Checks: append(valueChecks(address, a.Inputs(), 0), fmt.Sprintf(`TestCheckResourceAttrSet(%q, "id")`, address))},
			{Import: address},
		}
		if len(a.Inputs()) > 0 {
			steps = append(steps, testStep{Config: resourceConfig(a.TypeName(), a.Inputs(), 1), Checks: valueChecks(address, a.Inputs(), 1)})
		}
		return steps
	case DataSource:
		if a.Backed {
			config = p.existingResource(a) + formatHCL(sampleID.ReplaceAllString(config, "${1}"+address+".id"))
			return []testStep{{Config: config, Checks: []string{fmt.Sprintf(`TestCheckResourceAttrPair(%q, "id", %q, "id")`, "data."+address, address)}}}
		}
		checks := valueChecks("data."+address, a.Inputs(), 0)
		for _, x := range a.Outputs() {
			if x.Collection == "" {
				checks = append(checks, fmt.Sprintf("TestCheckResourceAttrSet(%q, %q)", "data."+address, x.Name))
			}
		}
		return []testStep{{Config: config, Checks: checks}}
	case Function:
		first := a.Attributes[0]
		if first.Collection != "" {
			config = strings.Replace(strings.Replace(config, "= provider::", "= length(provider::", 1), ")\n", "))\n", 1)
			return []testStep{{Config: config, Checks: []string{`TestCheckOutput("test", "1")`}}}
		}
		config = strings.Replace(strings.Replace(config, "= provider::", "= tostring(provider::", 1), ")\n", "))\n", 1)
		return []testStep{{Config: config, Checks: []string{fmt.Sprintf(`TestCheckOutput("test", %q)`, strings.Trim(first.Sample(0), `"`))}}}
	case EphemeralResource:
		// Its values are in no state to check, and Terraform 1.11 crashes on a postcondition there.
		config += "\n# OpenTofu counts opening it as a change. With this, no engine's plan is empty.\noutput \"now\" {\n  value = timestamp()\n}\n"
		return []testStep{{Config: config, Changes: true}}
	case ListResource:
		return []testStep{{Config: p.existingResource(a)}, {Config: fmt.Sprintf("provider %q {}\n\n", a.Provider) + config, Query: address}}
	}
	return []testStep{{Config: config}}
}

var sampleID = regexp.MustCompile(`(?m)^(\s*id\s*= )".*"$`)

// existingResource is the resource that a data source or list resource needs, taken from its example.
func (p *provider) existingResource(a *addition) string {
	body := "{}"
	if f := p.file("examples/resources/" + a.TypeName() + "/resource.tf"); f != nil {
		if parsed := parseHCL(f.text); parsed != nil && len(parsed.Blocks) == 1 && !strings.Contains(f.text, "`") {
			block := parsed.Blocks[0]
			body = f.text[block.OpenBraceRange.Start.Byte:block.CloseBraceRange.End.Byte]
		}
	}
	return fmt.Sprintf("resource %q \"test\" %s\n\n", a.TypeName(), body)
}

func resourceConfig(typeName string, inputs []attribute, sample int) string {
	lines := []string{fmt.Sprintf(`resource %q "test" {`, typeName)}
	for _, x := range inputs {
		lines = append(lines, x.Name+" = "+x.Sample(sample))
	}
	return formatHCL(strings.Join(lines, "\n") + "\n}\n")
}

func valueChecks(address string, inputs []attribute, sample int) []string {
	var checks []string
	for _, x := range inputs {
		key := x.Name + map[string]string{"List": ".0", "Set": ".0", "Map": ".key"}[x.Collection]
		checks = append(checks, fmt.Sprintf("TestCheckResourceAttr(%q, %q, %q)", address, key, strings.Trim(x.Element.samples[sample], `"`)))
	}
	return checks
}
