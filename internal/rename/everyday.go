package rename

import (
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/naming"
)

// Words that code and prose use in their own right, whatever the provider is called.
var everydayWords = strings.Fields(`acc account action address api app array attribute auth base block body bool build
	cache call check client cloud cluster code command config configure count create current custom data date default
	delete dev directory disk dns echo env ephemeral error event example exec external field file filter for format
	framework from func function get group header host http https id identity import info input int ip is item job json
	key kind label link list local lock map message meta metadata mock model module name network new node null number
	object official old option other output page plan port project proto provider proxy query queue random read real
	remote request resource response result role rule same schema secret server service set shell size source sql ssh
	state status storage store stream string system tag task tcp template test tf the this tls to token type update url
	user util uuid valid value var version xml yaml zone`)

// isEveryday reports whether meeting a word is no sign that the provider is meant.
func isEveryday(name string) bool {
	return len(name) < 3 || slices.Contains(everydayWords, name) || naming.IsReservedPath(name)
}
