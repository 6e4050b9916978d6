package workspace

import (
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Types lists those of the configuration and the state, as last read. The engine needs the schema of each.
// known is false if a module has yet to be fetched.
func (s *Session) Types() (types []string, known bool) {
	types = slices.Concat(s.config.Types(), typesIn(s.State()))
	slices.Sort(types)
	return slices.Compact(types), !s.config.Incomplete()
}

func typesIn(state *tfstate.State) (types []string) {
	for _, o := range slices.Concat(state.Objects, state.Data) {
		types = append(types, o.Type)
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// Outgrown reports whether the last apply's build was focused, and the state has since gained a type that it lacks.
// To destroy, it then needs the whole build of its source: see KeepWhole.
func (s *Session) Outgrown() bool { return !s.store.Applied().Serves(typesIn(s.State())) }

// KeepWhole keeps a whole build, if the last apply's was a focused one of the same source.
func (w *Workspace) KeepWhole(b build.Build) error {
	if w.store == nil {
		return nil
	}
	return w.store.KeepWhole(b)
}

// Succeed lets b take the place of the last apply's build, if it acts the same.
// A later build of b's source then counts as no rebuild, though it has other types or all of them.
func (s *Session) Succeed(b build.Build) error {
	if s.Rebuilt(b) || s.store.Applied().Source == b.Source {
		return nil
	}
	return s.store.ReplaceApplied(b)
}

// oldBuild returns the build that made the objects, if it is still there.
func (s *Session) oldBuild() (build.Build, bool) {
	if types, _ := s.Types(); !s.store.Applied().Serves(types) {
		if whole, kept := s.store.LastWhole(); kept {
			return whole, true
		}
	}
	return s.store.LastBuild()
}
