package check

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/textfile"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// metaArguments are the engine's own, which no provider's schema lists.
var metaArguments = []string{
	"alias", "count", "depends_on", "for_each", "provider", "lifecycle", "provisioner", "connection",
}

// trim returns the files to use in place of a configuration's, so that an earlier build of a provider can apply it:
// without the types and arguments that it lacks, and without what refers to those. It is nil if nothing has to go.
func trim(config *tfconf.Config, provider string, old, now *schema.Schema) map[string][]byte {
	changed := map[string][]byte{}
	// lostOutputs holds module.NAME.OUTPUT, by the path of the calling module.
	lostOutputs := map[string][]string{}
	// Children first, as a parent may use an output that its child loses.
	for _, module := range slices.Backward(config.Modules) {
		files := editableFiles(config, module)
		t := trimmer{provider: provider, old: old, now: now, removed: lostOutputs[module.Path.String()]}
		t.module(files)
		if t.cuts == 0 {
			continue
		}
		for path, file := range files {
			changed[path] = file.Bytes()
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

// editableFiles returns a module's files in the native syntax, by path.
func editableFiles(config *tfconf.Config, module *tfconf.Module) map[string]*hclwrite.File {
	files := map[string]*hclwrite.File{}
	for path, src := range config.Files {
		isNative := filepath.Ext(path) == ".tf" || filepath.Ext(path) == ".tofu"
		if !isNative || filepath.Dir(path) != module.Dir {
			continue
		}
		file, diags := hclwrite.ParseConfig(textfile.Decode(src), path, hcl.InitialPos)
		if !diags.HasErrors() {
			files[path] = file
		}
	}
	return files
}

// A trimmer cuts one module down.
type trimmer struct {
	provider string
	old, now *schema.Schema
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
		address := strings.TrimPrefix(block.Type()+"."+strings.Join(block.Labels(), "."), "resource.")
		old, now := t.old.Of(block.Type(), label), t.now.Of(block.Type(), label)
		if old != nil && now != nil {
			t.arguments(block.Body(), old)
			t.noteNewAttributes(address, old, now)
		}
		isNewType := now != nil && old == nil
		if !isProvider && (isNewType || t.holdsDangling(block.Body())) {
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
	// A heredoc ends only with a line break.
	source := append(attribute.Expr().BuildTokens(nil).Bytes(), '\n')
	expr, diags := hclsyntax.ParseExpression(source, "", hcl.InitialPos)
	if diags.HasErrors() {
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
	return slices.ContainsFunc(slices.Collect(maps.Values(body.Attributes())), t.dangles) ||
		slices.ContainsFunc(body.Blocks(), func(block *hclwrite.Block) bool { return t.holdsDangling(block.Body()) })
}
