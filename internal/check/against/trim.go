package against

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// metaArguments are the engine's own, which no provider's schema lists.
var metaArguments = []string{
	"alias", "count", "depends_on", "for_each", "provider", "lifecycle", "provisioner", "connection",
}

// A cut is what must go from a configuration. Whatever refers to that goes too.
type cut struct {
	// blocks are the addresses of resources, data sources and modules, without keys.
	blocks []string
	// With old and now, so do the types and arguments that the provider's old schema lacks.
	provider string
	old, now *schema.Schema
}

// without returns the files to use in place of a configuration's, for it to lack some blocks.
func without(config *tfconf.Config, blocks []string) files {
	return cut{blocks: blocks, old: &schema.Schema{}, now: &schema.Schema{}}.from(config)
}

// from returns the files that change, or nil. A module that init has fetched is not edited, and can only go whole.
func (c cut) from(config *tfconf.Config) files {
	changed := files{}
	c.blocks = slices.Clone(c.blocks)
	// lostOutputs holds module.NAME.OUTPUT, by the path of the calling module.
	lostOutputs := map[string][]string{}
	// Children first, as a parent may use an output that its child loses.
	for _, module := range slices.Backward(config.Modules) {
		t := trimmer{cut: c, removed: lostOutputs[module.Path.String()]}
		t.blocks = blocksIn(module, c.blocks)
		if module.Remote {
			if len(t.blocks) > 0 {
				c.blocks = append(c.blocks, module.Path.Resource())
			}
			continue
		}
		editable := editableFiles(config, module)
		t.removed = append(t.removed, t.blocks...)
		t.module(editable)
		for path, file := range editable {
			if t.cuts > 0 {
				changed[path] = file.Bytes()
			}
		}
		for path, content := range filesIn(config, module.Dir) {
			if isJSON(path) && len(t.blocks) > 0 {
				changed[path] = withoutInJSON(content, jsonPaths(t.blocks)...)
			}
		}
		for _, name := range t.removed {
			if output, ok := strings.CutPrefix(name, "output."); ok && len(module.Path) > 0 {
				lastCall := len(module.Path) - 2
				parent, call := module.Path[:lastCall].String(), module.Path[lastCall:].String()
				lostOutputs[parent] = append(lostOutputs[parent], call+"."+output)
			}
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return changed
}

// blocksIn returns those of the addresses that lie in a module, as the module itself names them.
func blocksIn(module *tfconf.Module, addresses []string) (names []string) {
	for _, address := range addresses {
		if len(module.Path) == 0 {
			names = append(names, address)
		} else if name, isInside := strings.CutPrefix(address, module.Path.Resource()+"."); isInside {
			names = append(names, name)
		}
	}
	return names
}

// editableFiles returns a module's files in the native syntax, by path.
func editableFiles(config *tfconf.Config, module *tfconf.Module) map[string]*hclwrite.File {
	editable := map[string]*hclwrite.File{}
	for path, content := range filesIn(config, module.Dir) {
		if !isJSON(path) {
			editable[path] = parse(content)
		}
	}
	return editable
}

// A trimmer cuts one module down.
type trimmer struct {
	cut
	// removed holds what can no longer be referred to: blocks, locals, and attributes as ADDRESS.NAME.
	removed []string
	cuts    int
}

// module goes round until nothing more goes, as each cut may leave other references dangling.
func (t *trimmer) module(files map[string]*hclwrite.File) {
	for {
		cuts, removed := t.cuts, len(t.removed)
		for _, path := range slices.Sorted(maps.Keys(files)) {
			t.file(files[path].Body())
		}
		if t.cuts == cuts && len(t.removed) == removed {
			return
		}
	}
}

func (t *trimmer) file(body *hclwrite.Body) {
	for _, block := range body.Blocks() {
		label := labelOf(block)
		isProvider := block.Type() == "provider"
		if block.Type() == "locals" {
			t.locals(block.Body())
			continue
		}
		if isProvider && label != t.provider {
			continue
		}
		address := nameOf(block.Type(), block.Labels())
		old, now := t.old.Of(block.Type(), label), t.now.Of(block.Type(), label)
		if old != nil && now != nil {
			t.arguments(block.Body(), old)
			t.noteNewAttributes(address, old, now)
		}
		isNewType := now != nil && old == nil
		if !isProvider && (isNewType || slices.Contains(t.blocks, address) || t.holdsDangling(block.Body())) {
			body.RemoveBlock(block)
			t.noteCut(address)
		}
	}
}

func labelOf(block *hclwrite.Block) string {
	if labels := block.Labels(); len(labels) > 0 {
		return labels[0]
	}
	return ""
}

func (t *trimmer) locals(body *hclwrite.Body) {
	for name, local := range body.Attributes() {
		if t.dangles(local) {
			body.RemoveAttribute(name)
			t.noteCut("local." + name)
		}
	}
}

func (t *trimmer) noteNewAttributes(address string, old, now *tfjson.SchemaBlock) {
	for name := range now.Attributes {
		if old.Attributes[name] == nil && !slices.Contains(t.removed, address+"."+name) {
			t.removed = append(t.removed, address+"."+name)
		}
	}
}

func (t *trimmer) noteCut(name string) {
	t.removed = append(t.removed, name)
	t.cuts++
}

// arguments cuts the arguments and nested blocks that the old schema lacks.
func (t *trimmer) arguments(body *hclwrite.Body, old *tfjson.SchemaBlock) {
	for name := range body.Attributes() {
		if old.Attributes[name] == nil && !slices.Contains(metaArguments, name) {
			body.RemoveAttribute(name)
			t.cuts++
		}
	}
	for _, block := range body.Blocks() {
		// A dynamic block's label is the type.
		switch name := cmp.Or(labelOf(block), block.Type()); {
		case slices.Contains(metaArguments, block.Type()):
		case old.NestedBlocks[name] == nil:
			body.RemoveBlock(block)
			t.cuts++
		case block.Type() != "dynamic":
			t.arguments(block.Body(), old.NestedBlocks[name].Block)
		case block.Body().FirstMatchingBlock("content", nil) != nil:
			t.arguments(block.Body().FirstMatchingBlock("content", nil).Body(), old.NestedBlocks[name].Block)
		}
	}
}

// dangles reports whether an argument uses something that is gone.
func (t *trimmer) dangles(attribute *hclwrite.Attribute) bool {
	expr := expressionOf(attribute)
	if expr == nil {
		return true // That only costs a skip.
	}
	return slices.ContainsFunc(references(expr), t.isRemoved) || slices.ContainsFunc(providerFunctions(expr), t.isNew)
}

func (t *trimmer) isRemoved(reference string) bool {
	return slices.ContainsFunc(t.removed, func(name string) bool { return delta.IsOrUnder(reference, name) })
}

func (t *trimmer) isNew(function string) bool {
	return t.now.Functions[function] != nil && t.old.Functions[function] == nil
}

func (t *trimmer) holdsDangling(body *hclwrite.Body) bool {
	return slices.ContainsFunc(attributesIn(body), t.dangles)
}
