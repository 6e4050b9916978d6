package source

import (
	"path"
	"strings"
)

// ServedName gives the last part of the first address that the package gives a plugin server, or "".
// Unlike [Package.Served], it takes an address that is not legal.
func (p *Package) ServedName() string {
	for f, n := range p.nodes() {
		for _, expr := range addressCandidates(f, n) {
			address := strings.TrimSpace(p.module.Constant(f, expr).Value)
			if slashes := strings.Count(address, "/"); slashes == 1 || slashes == 2 {
				return path.Base(address)
			}
		}
	}
	return ""
}
