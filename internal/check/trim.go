package check

import (
	"bytes"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/schema"
)

var metaArguments = []string{"alias", "count", "depends_on", "for_each", "provider", "lifecycle", "provisioner", "connection"}

// trimmed returns the files to use in place of the workspace's, so that an earlier build can apply it: without
// the types and arguments that it lacks, and without what refers to those. It is nil if nothing has to go.
func (k *checker) trimmed(old *schema.Schema) (changed map[string][]byte) {
	// Children first, as a parent may use an output that its child loses.
	lost := map[string][]string{}
	for _, module := range slices.Backward(k.Config().Modules) {
		files := map[string]*hclwrite.File{}
		for path, src := range k.Config().Files {
			if ext := filepath.Ext(path); filepath.Dir(path) == module.Dir && (ext == ".tf" || ext == ".tofu") {
				if file, diags := hclwrite.ParseConfig(bytes.TrimPrefix(src, []byte("\ufeff")), path, hcl.InitialPos); !diags.HasErrors() {
					files[path] = file
				}
			}
		}
		t := trimmer{name: k.tools.Project.Name, old: old, now: k.schema, removed: lost[module.Path.String()]}
		for before := -1; before != t.cuts+len(t.removed); {
			before = t.cuts + len(t.removed)
			for _, path := range slices.Sorted(maps.Keys(files)) {
				t.file(files[path].Body())
			}
		}
		for _, name := range t.removed {
			if output, ok := strings.CutPrefix(name, "output."); ok && len(module.Path) > 0 {
				parent, call := module.Path[:len(module.Path)-2].String(), module.Path[len(module.Path)-2:].String()
				lost[parent] = append(lost[parent], call+"."+output)
			}
		}
		for path, file := range files {
			if t.cuts > 0 {
				if changed == nil {
					changed = map[string][]byte{}
				}
				changed[path] = file.Bytes()
			}
		}
	}
	return changed
}

// A trimmer cuts one module down.
type trimmer struct {
	name     string
	old, now *schema.Schema
	// removed holds what can no longer be referred to: blocks, locals, and attributes as ADDRESS.NAME.
	removed []string
	cuts    int
}

func (t *trimmer) file(body *hclwrite.Body) {
	for _, block := range body.Blocks() {
		label := append(block.Labels(), "")[0]
		address := strings.TrimPrefix(block.Type()+"."+strings.Join(block.Labels(), "."), "resource.")
		old, now := t.old.Of(block.Type(), label), t.now.Of(block.Type(), label)
		switch {
		case block.Type() == "locals":
			for name, local := range block.Body().Attributes() {
				if t.dangles(local) {
					block.Body().RemoveAttribute(name)
					t.remove("local." + name)
				}
			}
			continue
		case block.Type() == "provider" && label != t.name:
		case old != nil && now != nil:
			t.arguments(block.Body(), old)
			for name := range now.Attributes {
				if old.Attributes[name] == nil && !slices.Contains(t.removed, address+"."+name) {
					t.removed = append(t.removed, address+"."+name)
				}
			}
		}
		if block.Type() != "provider" && (now != nil && old == nil || t.holdsDangling(block.Body())) {
			body.RemoveBlock(block)
			t.remove(address)
		}
	}
}

func (t *trimmer) remove(name string) { t.removed, t.cuts = append(t.removed, name), t.cuts+1 }

func (t *trimmer) arguments(body *hclwrite.Body, old *tfjson.SchemaBlock) {
	for name := range body.Attributes() {
		if old.Attributes[name] == nil && !slices.Contains(metaArguments, name) {
			body.RemoveAttribute(name)
			t.cuts++
		}
	}
	for _, block := range body.Blocks() {
		// A dynamic block's label is the type.
		switch name := append(block.Labels(), block.Type())[0]; {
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

var (
	index    = regexp.MustCompile(`\[[^\]]*\]|\.\*`)
	function = regexp.MustCompile(`provider::[\w-]+::(\w+)`)
)

// dangles reports whether an argument uses something that is gone. It errs towards yes, which only costs a skip.
func (t *trimmer) dangles(attribute *hclwrite.Attribute) bool {
	text := index.ReplaceAllString(string(attribute.Expr().BuildTokens(nil).Bytes()), "")
	return slices.ContainsFunc(t.removed, func(name string) bool {
		return regexp.MustCompile(`(^|[^\w.-])` + regexp.QuoteMeta(name) + `($|[^\w-])`).MatchString(text)
	}) || slices.ContainsFunc(function.FindAllStringSubmatch(text, -1), func(call []string) bool {
		return t.now.Functions[call[1]] != nil && t.old.Functions[call[1]] == nil
	})
}

func (t *trimmer) holdsDangling(body *hclwrite.Body) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(body.Attributes())), t.dangles) ||
		slices.ContainsFunc(body.Blocks(), func(block *hclwrite.Block) bool { return t.holdsDangling(block.Body()) })
}
