package lab

import (
	"maps"
	"slices"

	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Subject returns the subject of an object, or of a data source's result.
func Subject(o *tfstate.Object) string {
	if tfconf.ParseAddress(o.Address).IsData() {
		return Data + o.Type
	}
	return o.Type
}

// Seeds reads objects as the author wrote them. Their parents are looked for in the state given.
func (l *Lab) Seeds(objects []*tfstate.Object, state *tfstate.State) (seeds []*probe.Seed) {
	config, finder := l.Session.Config(), l.Tools.Secrets()
	around := probe.Surroundings{
		Secrets: slices.Concat(finder.InConfig(config, state).Values, finder.InState(state)),
		Types:   slices.Collect(maps.Keys(l.Schema.ResourceSchemas)),
	}
	for _, o := range objects {
		needs := l.Needs(o)
		around.Parents = slices.DeleteFunc(slices.Clone(state.Objects), func(other *tfstate.Object) bool {
			return !slices.Contains(needs, tfconf.ParseAddress(other.Address).Resource())
		})
		written := config.Written(tfconf.ParseAddress(o.Address))
		seeds = append(seeds, probe.NewSeed(o, l.Fields(Subject(o)), written, around))
	}
	return seeds
}

// ProviderSeed reads one of the root module's provider blocks, which need not exist.
func (l *Lab) ProviderSeed(name, alias string) *probe.Seed {
	written := l.Session.Config().WrittenProvider(name, alias)
	return probe.NewProviderSeed(l.Fields(Provider), written)
}
