package against

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// withStandIns puts local values in the place of the root module's resources that have objects in today's state, such
// as protected and imported ones. What refers to them then leads to the real objects, which neither build is handed.
func withStandIns(all files, standing []*tfstate.Object) files {
	instances := map[string][]*tfstate.Object{}
	for _, o := range standing {
		if a := tfconf.ParseAddress(o.Address); len(a) == 2 && o.Deposed == "" {
			instances[a.Resource()] = append(instances[a.Resource()], o)
		}
	}
	if len(instances) == 0 {
		return all
	}
	localOf := func(resource string) string { return "tfdev_" + strings.ReplaceAll(resource, ".", "__") }
	for name, content := range all {
		if !inRoot(name) || !tfconf.IsConfigFile(name) || isJSON(name) {
			continue
		}
		file := parse(keepOnly(content, func(name string) bool { return instances[name] == nil }))
		for _, attribute := range attributesIn(file.Body()) {
			for resource := range instances {
				attribute.Expr().RenameVariablePrefix(strings.Split(resource, "."), []string{"local", localOf(resource)})
			}
		}
		all[name] = file.Bytes()
	}
	file := hclwrite.NewEmptyFile()
	locals := file.Body().AppendNewBlock("locals", nil).Body()
	for _, resource := range slices.Sorted(maps.Keys(instances)) {
		locals.SetAttributeRaw(localOf(resource), resourceValue(instances[resource]))
	}
	all["tfdev_standing.tf"] = file.Bytes()
	return all
}

// resourceValue writes what a reference to a resource gives: one object, a list for count, or a map for for_each.
func resourceValue(instances []*tfstate.Object) hclwrite.Tokens {
	var items []hclwrite.Tokens
	var entries []hclwrite.ObjectAttrTokens
	for _, o := range instances {
		switch key := o.IndexKey.(type) {
		case json.Number:
			index, _ := key.Int64()
			for int64(len(items)) <= index {
				items = append(items, hclwrite.TokensForIdentifier("null"))
			}
			items[index] = objectValue(o)
		case nil:
			return objectValue(o)
		default:
			entries = append(entries, entry(fmt.Sprint(key), objectValue(o)))
		}
	}
	if items != nil {
		return hclwrite.TokensForTuple(items)
	}
	return hclwrite.TokensForObject(entries)
}

func objectValue(o *tfstate.Object) hclwrite.Tokens {
	var entries []hclwrite.ObjectAttrTokens
	for _, name := range slices.Sorted(maps.Keys(o.Attributes)) {
		value := tfconf.Tokens(probe.FromJSON(o.Attributes[name]))
		if o.Sensitive(name) {
			value = hclwrite.TokensForFunctionCall("sensitive", value)
		}
		entries = append(entries, entry(name, value))
	}
	return hclwrite.TokensForObject(entries)
}

func entry(key string, value hclwrite.Tokens) hclwrite.ObjectAttrTokens {
	return hclwrite.ObjectAttrTokens{Name: hclwrite.TokensForValue(cty.StringVal(key)), Value: value}
}

// spared lists the resources of a configuration that must not be applied in a second state: those whose objects tfdev
// would then have to keep, and those that still have a provisioner. written are the workspaces that it was made from.
func (r *run) spared(config *tfconf.Config, written ...*tfconf.Config) (resources []string) {
	for _, w := range append(written, config) {
		lifecycle := w.Lifecycle()
		for _, i := range lifecycle.Imports {
			resources = append(resources, i.To.Resource())
		}
		for resource, guard := range lifecycle.Guards {
			if guard != tfconf.NoGuard {
				resources = append(resources, resource)
			}
		}
	}
	for _, kept := range r.today.Session.Verdicts(workspace.Rebuild).Kept() {
		resources = append(resources, resourceOf(kept.Address))
	}
	for _, a := range config.Resources() {
		_, blocks := config.Resource(a)
		provisions := func(b *tfconf.Block) bool { return len(b.Nested("provisioner", 1)) > 0 }
		if r.today.Session.Protects(a.String()) || slices.ContainsFunc(blocks, provisions) {
			resources = append(resources, a.Resource())
		}
	}
	return resources
}
