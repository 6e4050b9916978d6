package lab

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// CanCopy reports whether a block in the root module can name an object's provider block.
func (l *Lab) CanCopy(o *tfstate.Object) bool {
	_, isRequired := l.Session.Config().Requirement(l.Tools.Project.Addresses())
	return isRequired && !strings.HasPrefix(o.Alias, "module.") && o.ProviderInstance == ""
}

// Copy returns a copy of a seed that is destroyed before the objects that it needs.
func (l *Lab) Copy(seed *probe.Seed, word string, values cty.Value) probe.Block {
	return after(l.PlainCopy(seed, word, values), l.Needs(seed.Object))
}

// CopyAfterSeed returns a copy that is made only once the seed's own object exists.
func (l *Lab) CopyAfterSeed(seed *probe.Seed, word string, values cty.Value) probe.Block {
	return after(l.PlainCopy(seed, word, values), []string{seed.Object.Address})
}

// after makes a block depend on some resources.
func after(block probe.Block, resources []string) probe.Block {
	var needs []string
	for _, resource := range resources {
		a := tfconf.ParseAddress(resource)
		if len(a) > 2 && a[0].Name == "module" {
			a = a[:2]
		}
		if a[0].Name != "data" && a[0].Name != "ephemeral" {
			needs = append(needs, a.Resource())
		}
	}
	if slices.Sort(needs); len(needs) > 0 {
		block.Meta = append(block.Meta, "depends_on = ["+strings.Join(slices.Compact(needs), ", ")+"]")
	}
	return block
}

// PlainCopy returns a copy that goes through the same provider block as its seed.
func (l *Lab) PlainCopy(seed *probe.Seed, word string, values cty.Value) probe.Block {
	o := seed.Object
	block := probe.Block{Seed: seed, Head: []string{"resource", o.Type, word}, Values: values, Word: word}
	if tfconf.ParseAddress(o.Address).IsData() {
		block.Head[0] = "data"
	}
	implied, _, _ := strings.Cut(o.Type, "_")
	if name := strings.TrimSuffix(l.ProviderName()+"."+o.Alias, "."); name != implied {
		block.Meta = []string{"provider = " + name}
	}
	return block
}

// ProviderName is what the root module calls the provider.
func (l *Lab) ProviderName() string {
	requirement, _ := l.Session.Config().Requirement(l.Tools.Project.Addresses())
	return requirement.Name
}
