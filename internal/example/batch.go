package example

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/zclconf/go-cty/cty"
)

// A batch is a workspace that calls examples as its modules, so that one run of the engine validates them all.
type batch struct {
	dir      string
	provider tfaddr.Provider
}

// A member is one example in a batch.
type member struct {
	// key is the name of its module, and of that module's folder.
	key    string
	result *Result
}

// header names the file that a batch adds to each module.
const header = "tfdev_example.tf"

// add writes an example as a module, which the batch does not call yet.
func (b batch) add(number int, result *Result) (member, error) {
	m, e := member{key: fmt.Sprintf("example%d", number), result: result}, result.Example
	dir := filepath.Join(b.dir, m.key)
	err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, header), b.start(e.names).Bytes(), 0o600))
	for _, f := range e.files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, filepath.Base(f.path)), e.asModule(f), 0o600))
	}
	return m, err
}

// start returns what every module has: this provider under each of its names, and the unknown variable.
func (b batch) start(names []string) *hclwrite.File {
	f := hclwrite.NewEmptyFile()
	required := f.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body()
	for _, name := range names {
		required.SetAttributeValue(name, cty.ObjectVal(map[string]cty.Value{"source": cty.StringVal(b.provider.String())}))
	}
	f.Body().AppendNewBlock("variable", []string{unknown})
	return f
}

// probes names the file that addProbes adds.
const probes = "tfdev_probes.tf"

// addProbes gives each provider block of a member a resource, as the engine passes over a block that nothing uses.
// No real type is valid without its arguments, so theirs is made up, and the engine's complaint is dropped.
func (b batch) addProbes(m member) (added bool, err error) {
	out := hclwrite.NewEmptyFile()
	for _, f := range m.result.Example.files {
		for _, block := range f.body.Blocks {
			if block.Type != "provider" || isEmptyProvider(block) || block.Body.Attributes["for_each"] != nil {
				continue
			}
			provider := hcl.Traversal{hcl.TraverseRoot{Name: block.Labels[0]}}
			if alias := literal(block, "alias"); alias != "" {
				provider = append(provider, hcl.TraverseAttr{Name: alias})
			}
			labels := []string{"tfdev_probe", fmt.Sprint("probe", len(out.Body().Blocks()))}
			out.Body().AppendNewBlock("resource", labels).Body().SetAttributeTraversal("provider", provider)
			added = true
		}
	}
	if !added {
		return false, nil
	}
	return true, os.WriteFile(filepath.Join(b.dir, m.key, probes), out.Bytes(), 0o600)
}

// call makes these members the batch's modules.
func (b batch) call(members []member) error {
	// This is all that init would do for them, and init stops at the first module with an error.
	type installed struct{ Key, Source, Dir string }
	manifest := struct{ Modules []installed }{[]installed{{Dir: "."}}}
	root := b.start([]string{b.provider.Type})
	value := hcl.Traversal{hcl.TraverseRoot{Name: "var"}, hcl.TraverseAttr{Name: unknown}}
	for _, m := range members {
		manifest.Modules = append(manifest.Modules, installed{Key: m.key, Source: "./" + m.key, Dir: m.key})
		call := root.Body().AppendNewBlock("module", []string{m.key}).Body()
		for _, name := range append([]string{unknown}, m.result.Example.Variables...) {
			call.SetAttributeTraversal(name, value)
		}
		call.SetAttributeValue("source", cty.StringVal("./"+m.key))
	}
	modules := filepath.Join(b.dir, ".terraform", "modules")
	text, err := json.Marshal(manifest)
	return errors.Join(err,
		os.MkdirAll(modules, 0o700),
		os.WriteFile(filepath.Join(modules, "modules.json"), text, 0o600),
		os.WriteFile(filepath.Join(b.dir, header), root.Bytes(), 0o600),
	)
}

// original returns the example's file that the engine means by a path in the batch.
func (m member) original(path string) (file, bool) {
	base, inModule := strings.CutPrefix(filepath.ToSlash(path), m.key+"/")
	for _, f := range m.result.Example.files {
		if inModule && filepath.Base(f.path) == base {
			return f, true
		}
	}
	return file{}, false
}
