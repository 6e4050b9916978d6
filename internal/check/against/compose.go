package against

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/textfile"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// The functions here return files by their path from the workspace.

// reaching are the blocks by which a configuration reaches another state, a real object, or the machine.
var reaching = [][]string{
	{"terraform", "backend", "*"}, {"terraform", "cloud"}, {"terraform", "state_store", "*"}, {"terraform", "encryption"},
	{"import"}, {"removed"}, {"resource", "*", "*", "provisioner"},
}

// copyOf returns a workspace's own modules, with nothing that reaches out, and its values.
func copyOf(config *tfconf.Config) files {
	all := valueFiles(config, "1", nil)
	for _, module := range config.Modules {
		if module.Remote {
			continue
		}
		for path, content := range filesIn(config, module.Dir) {
			name, _ := filepath.Rel(config.Dir, path)
			all[name] = withoutBlocks(name, content, reaching...)
		}
	}
	return withoutInEach(all, inRoot, []string{"output"}, []string{"check"})
}

func inRoot(name string) bool { return filepath.Dir(name) == "." }

// withoutInEach takes blocks out of the configuration files that are picked.
func withoutInEach(all files, picked func(name string) bool, paths ...[]string) files {
	for name, content := range all {
		if picked(name) && tfconf.IsConfigFile(filepath.Base(name)) {
			all[name] = withoutBlocks(name, content, paths...)
		}
	}
	return all
}

// valueFiles returns those that the engine reads unasked, less some variables. Those of a higher rank count for more.
func valueFiles(config *tfconf.Config, rank string, leftOut []string) files {
	found := files{}
	for path, content := range config.Files {
		name := filepath.Base(path)
		if filepath.Dir(path) != config.Dir || !tfconf.IsAutoVarFile(name) {
			continue
		}
		content = textfile.Decode(content)
		for _, variable := range leftOut {
			if isJSON(name) {
				content = withoutInJSON(content, []string{variable})
			} else if file := parse(content); file.Body().RemoveAttribute(variable) != nil {
				content = file.Bytes()
			}
		}
		// The engine reads terraform.tfvars first, and then the others by their names.
		if ending, isFirst := strings.CutPrefix(name, "terraform.tfvars"); isFirst {
			found[fmt.Sprint(rank, "-first.auto.tfvars", ending)] = content
		} else {
			found[fmt.Sprint(rank, "-then-", name)] = content
		}
	}
	return found
}

// whyNotMerge says why a workspace's way to the API cannot be told from the rest of it, or nothing.
func whyNotMerge(config *tfconf.Config) string {
	for path := range filesIn(config, config.Dir) {
		if isJSON(path) {
			return "is written in JSON"
		}
	}
	if slices.ContainsFunc(config.Modules[1:], func(m *tfconf.Module) bool { return len(m.Find("provider")) > 0 }) {
		return "has a provider block in a module"
	}
	return ""
}

// merged returns the earlier workspace with today's provider blocks, and with all that those rest on. It has today's
// blocks of the types that it lacks too, so that a workspace which has grown since is compared in full.
func merged(earlier, today *tfconf.Config) files {
	then, now := declaredIn(earlier), declaredIn(today)
	setUp := now.closure(func(name string) bool { return name == "terraform" || delta.IsOrUnder(name, "provider") })
	grown := now.closure(func(name string) bool {
		return strings.HasPrefix(name, "var.") || isOfResource(name) && !hasType(earlier, tfconf.ParseAddress(name))
	})
	isTodays := func(name string) bool {
		_, thenHasIt := then[name]
		return setUp[name] || grown[name] && !thenHasIt
	}
	isEarlier := func(name string) bool {
		return name != "terraform" && !delta.IsOrUnder(name, "provider") && !isTodays(name)
	}

	all, ofEarlier := files{}, copyOf(earlier)
	earlierModules := map[string]bool{}
	for name, content := range ofEarlier {
		if !inRoot(name) {
			all[name], earlierModules[filepath.Dir(name)] = content, true
		} else if tfconf.IsConfigFile(name) {
			all[name] = keepOnly(content, isEarlier)
		}
	}
	for name, content := range copyOf(today) {
		if inRoot(name) && tfconf.IsConfigFile(name) {
			all["today_"+name] = keepOnly(content, isTodays)
		} else if !earlierModules[filepath.Dir(name)] {
			all[name] = content
		}
	}
	var ofSetUp []string
	for name := range setUp {
		if variable, is := strings.CutPrefix(name, "var."); is {
			ofSetUp = append(ofSetUp, variable)
		}
	}
	maps.Copy(all, valueFiles(earlier, "2", ofSetUp))
	// A module may have one required_providers block, but an override file may add to it.
	all["tfdev_earlier_override.tf"] = requirementsOnlyIn(earlier, today)
	return all
}

func isOfResource(name string) bool {
	kind, _, hasMore := strings.Cut(name, ".")
	return hasMore && !slices.Contains([]string{"var", "local", "module", "provider", "output", "ephemeral"}, kind)
}

func hasType(config *tfconf.Config, a tfconf.Address) bool {
	kind := "resource"
	if a.IsData() {
		kind = "data"
	}
	return slices.ContainsFunc(config.Modules, func(m *tfconf.Module) bool { return len(m.Find(kind, a.Type())) > 0 })
}

func requirementsOnlyIn(earlier, today *tfconf.Config) []byte {
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body()
	for _, r := range earlier.Requirements() {
		isToday := func(other tfconf.Requirement) bool { return other.Module == today.Root() && other.Name == r.Name }
		if r.Module == earlier.Root() && !r.Implied && !slices.ContainsFunc(today.Requirements(), isToday) {
			body.SetAttributeValue(r.Name, cty.ObjectVal(map[string]cty.Value{"source": cty.StringVal(r.Address.String())}))
		}
	}
	return file.Bytes()
}

// declared gives, for each name in a root module, what its block or its local value refers to.
type declared map[string][]string

func declaredIn(config *tfconf.Config) declared {
	d := declared{}
	note := func(name string, attributes ...*hclwrite.Attribute) {
		d[name] = append(d[name], name)
		for _, attribute := range attributes {
			if expr := expressionOf(attribute); expr != nil {
				d[name] = append(d[name], references(expr)...)
			}
		}
	}
	for _, file := range editableFiles(config, config.Root()) {
		for _, block := range file.Body().Blocks() {
			if block.Type() != "locals" {
				note(nameOf(block.Type(), block.Labels()), attributesIn(block.Body())...)
				continue
			}
			for name, local := range block.Body().Attributes() {
				note("local."+name, local)
			}
		}
	}
	return d
}

// closure holds the names that are picked, and all that those rest on.
func (d declared) closure(picked func(name string) bool) map[string]bool {
	found := map[string]bool{}
	var visit func(reference string)
	visit = func(reference string) {
		for name, references := range d {
			if !found[name] && delta.IsOrUnder(reference, name) {
				found[name] = true
				for _, next := range references {
					visit(next)
				}
			}
		}
	}
	for name := range d {
		if picked(name) {
			visit(name)
		}
	}
	return found
}

func keepOnly(content []byte, keep func(name string) bool) []byte {
	file := parse(content)
	for _, block := range file.Body().Blocks() {
		if block.Type() == "locals" {
			for name := range block.Body().Attributes() {
				if !keep("local." + name) {
					block.Body().RemoveAttribute(name)
				}
			}
		} else if !keep(nameOf(block.Type(), block.Labels())) {
			file.Body().RemoveBlock(block)
		}
	}
	return file.Bytes()
}
