package workspace

import (
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A record is what tfdev knows about one state that the state itself does not say.
type record struct {
	private.Format
	// Lineage is the state's. Nothing here holds for a state with another.
	Lineage string `json:"lineage"`
	// Accepted says that tfdev started this state, or was told to keep it.
	Accepted bool    `json:"accepted"`
	Objects  []entry `json:"objects"`
	// Made is what last applied, and so what can best destroy.
	Made maker `json:"made"`
	// Pending is set while the engine may be writing the state.
	Pending *pending `json:"pending,omitempty"`
	// Forgotten marks the copy beside a backup whose objects were left behind.
	Forgotten bool `json:"forgotten,omitempty"`
}

// An origin is how an object came into the state.
type origin string

const (
	created  origin = "created"
	imported origin = "imported"
	foreign  origin = "foreign"
)

// An entry is one object.
type entry struct {
	Address string `json:"address"`
	Type    string `json:"type"`
	// Print tells this object from another at the same address.
	Print  string `json:"print"`
	Origin origin `json:"origin"`
	// Guarded remembers prevent_destroy, which the engine forgets once the block is deleted.
	Guarded bool `json:"guarded,omitempty"`
}

func entryOf(o *tfstate.Object) entry {
	e := entry{Address: o.Address, Type: o.Type}
	switch {
	case o.ID() != "":
		e.Print = private.Digest(o.ID())
	case len(o.Identity) > 0:
		e.Print = private.Digest(o.Identity)
	default:
		e.Print = private.Digest(o.Attributes)
	}
	return e
}

// A maker is the build, the configuration and the surroundings of one apply.
type maker struct {
	Build     string   `json:"build,omitempty"`
	Addresses []string `json:"addresses,omitempty"`
	// Config names a snapshot.
	Config string `json:"config,omitempty"`
	// Connection digests the provider blocks and the values behind them.
	Connection string `json:"connection,omitempty"`
	// Surroundings digests, by name, what else can pick an account: variables and files.
	Surroundings map[string]string `json:"surroundings,omitempty"`
	// Unsure says that the engine may have read something else than Config, as when a file changed during the apply.
	Unsure bool `json:"unsure,omitempty"`
}

// pending is a command that is under way.
type pending struct {
	// Maker is empty for a destroy, which leaves the last apply's in place.
	Maker maker `json:"maker"`
	// Blind is the origin of new objects when the command has no message stream, as with tfdev tf.
	Blind origin `json:"blind,omitempty"`
	// Imports are the addresses that the command may import to.
	Imports []string `json:"imports,omitempty"`
}
