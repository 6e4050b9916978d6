package rename

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/source"
)

// pinnedTests are the parts of the tests that run a released version of the provider, through ExternalProviders.
// That version knows only the old names, so their strings stay.
type pinnedTests struct {
	steps []pinnedStep
	// nodes are the steps, and the declarations that nothing else uses.
	nodes map[ast.Node]bool
}

// A pinnedStep is the literal of a TestStep, or of a whole TestCase.
type pinnedStep struct {
	source.Location
	// uses are the declarations in test files that it refers to, directly or not.
	uses []source.Location
}

func findPinnedTests(module *source.Module, addresses ownAddresses) pinnedTests {
	pinned := pinnedTests{nodes: map[ast.Node]bool{}}
	isOwnSource := func(text *ast.BasicLit) bool { return addresses.hasSource(source.StringValue(text)) }
	namesOwnSource := func(at source.Location) bool { return anyNode(at.Node, isOwnSource) }

	for _, f := range module.Files() {
		if !strings.Contains(f.Text, "ExternalProviders") {
			continue
		}
		for lit := range source.Nodes[*ast.CompositeLit](f.Syntax) {
			for key, value := range source.Pairs(lit) {
				if source.LastName(key) != "ExternalProviders" {
					continue
				}
				external := source.Location{File: f, Node: value}
				helpers := module.Uses(external, func(*source.File) bool { return true })
				if namesOwnSource(external) || slices.ContainsFunc(helpers, namesOwnSource) {
					step := source.Location{File: f, Node: lit}
					pinned.steps = append(pinned.steps, pinnedStep{step, module.Uses(step, (*source.File).IsTest)})
					pinned.nodes[lit] = true
				}
			}
		}
	}
	pinned.addOwnDeclarations(module)
	return pinned
}

// addOwnDeclarations adds what the steps use, less whatever any other code leads to.
func (p pinnedTests) addOwnDeclarations(module *source.Module) {
	hasSteps := map[string]bool{}
	for _, step := range p.steps {
		hasSteps[step.File.Dir] = true
		for _, declaration := range step.uses {
			p.nodes[declaration.Node] = true
		}
	}
	// Only the tests of its own folder can use what a test file declares.
	tests := slices.DeleteFunc(module.Files(), func(f *source.File) bool { return !f.IsTest() || !hasSteps[f.Dir] })
	// A declaration that turns out to be shared is other code in the next round.
	for hasShrunk := true; hasShrunk; {
		hasShrunk = false
		for _, f := range tests {
			for declaration := range module.References(source.Location{File: f, Node: f.Syntax}, p.nodes) {
				if p.nodes[declaration.Node] {
					delete(p.nodes, declaration.Node)
					hasShrunk = true
				}
			}
		}
	}
}

// holds reports whether a node is pinned, by itself or through its ancestors.
func (p pinnedTests) holds(node ast.Node, ancestors []ast.Node) bool {
	return p.nodes[node] || slices.ContainsFunc(ancestors, func(n ast.Node) bool { return p.nodes[n] })
}

// doubts lists the steps that get the new names all the same, from code or files that they share with others.
func (p pinnedTests) doubts(names *table, paths *mover) []edit.Doubt {
	hasOldType := func(lit *ast.BasicLit) bool {
		words := wordPattern.FindAllString(lit.Value, -1)
		return lit.Kind == token.STRING && slices.ContainsFunc(words, func(w string) bool { return names.types[w] != "" })
	}
	isRenamed := func(declaration source.Location) bool {
		return !p.nodes[declaration.Node] && anyNode(declaration.Node, hasOldType)
	}
	namesFiles := func(field *ast.Ident) bool { return field.Name == "ConfigDirectory" || field.Name == "ConfigFile" }

	var doubts []edit.Doubt
	for _, step := range p.steps {
		isConcerned := names.renamesProvider() || names.typeFiles[step.File.Path]
		if slices.ContainsFunc(step.uses, isRenamed) || isConcerned && anyNode(step.Node, namesFiles) {
			doubts = append(doubts, edit.Doubt{
				Path: paths.newPath(step.File.Path),
				Line: step.Line(),
				Text: "runs a released version, which has the old names, but takes its configuration from renamed code",
			})
		}
	}
	return doubts
}
