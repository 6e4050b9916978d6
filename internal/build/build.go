package build

import (
	"os"
	"slices"
)

// A Build is one compiled provider. It has its folder to itself, until the Builder's next one.
type Build struct {
	Path string
	// ID names the binary's content. The same source gives the same ID by either route.
	ID string
	// Source names the source and the settings that it was made from. It is empty if a file changed meanwhile.
	Source string
	// Focus lists the types that a focused build is good for. It is empty for a whole one.
	Focus []string

	// earlier are other Sources that gave the same focused build.
	earlier []string
}

// Focused reports whether some of the provider's types were left out.
func (b Build) Focused() bool { return len(b.Focus) > 0 }

// Serves reports whether none of these types was left out.
func (b Build) Serves(types []string) bool {
	return !b.Focused() || !slices.ContainsFunc(types, func(t string) bool { return !slices.Contains(b.Focus, t) })
}

// ActsAs reports whether b has the same code as an older build, for the types that both serve.
func (b Build) ActsAs(older Build) bool {
	sameSource := older.Source != "" && (older.Source == b.Source || slices.Contains(b.earlier, older.Source))
	// Two whole builds have their bytes to go by, which miss nothing.
	return b.ID == older.ID || sameSource && (b.Focused() || older.Focused())
}

func (b Build) exists() bool {
	_, err := os.Stat(b.Path)
	return err == nil
}
