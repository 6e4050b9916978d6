package ledger

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// An id means one object only in one account. This file tells when the provider may now be looking in another.

// An Apply records what one apply used: the build, the configuration and the surroundings.
type Apply struct {
	Build string `json:"build,omitempty"`
	// Source names what the build was made from, and Focus lists its types if it has not all of them.
	Source string   `json:"source,omitempty"`
	Focus  []string `json:"focus,omitempty"`
	// Addresses are those that the provider was served under.
	Addresses []string `json:"addresses,omitempty"`
	// Snapshot names the stored copy of the configuration.
	Snapshot string `json:"config,omitempty"`
	// Connection digests the provider blocks and the values behind them.
	Connection string `json:"connection,omitempty"`
	// Parts digests the same piece by piece, as tfconf.Connection does. Format 1 has none.
	Parts map[string]string `json:"parts,omitempty"`
	// These digest, by name, what else can pick an account and is not in the snapshot.
	Environment map[string]string `json:"environment,omitempty"`
	Files       map[string]string `json:"files,omitempty"`
	Variables   map[string]string `json:"variables,omitempty"`
	// Unsure says that the engine may have read something else than the snapshot, as when a file changed meanwhile.
	Unsure bool `json:"unsure,omitempty"`
}

// A Rerouting is how the way to the service has changed since an apply.
type Rerouting struct {
	ProviderBlock                 bool
	Environment, Files, Variables []string
	// Unsure says that tfdev does not know all that the apply read.
	Unsure bool
}

// Rerouting compares an apply with the one that would be made now. objects are the state's, after any moves.
func (then Apply) Rerouting(now Apply, objects []tfconf.Address) Rerouting {
	if then.Build == "" {
		return Rerouting{}
	}
	r := Rerouting{ProviderBlock: then.connectsOtherwise(now, objects), Unsure: then.Unsure}
	r.Environment = changed(then.Environment, now.Environment)
	for _, name := range changed(then.Files, now.Files) {
		// A file that comes or goes is a change to the provider block itself.
		if then.Files[name] != "" && now.Files[name] != "" {
			r.Files = append(r.Files, name)
		}
	}
	for _, name := range changed(then.Variables, now.Variables) {
		if then.Variables[name] != "" {
			r.Variables = append(r.Variables, name)
		}
	}
	return r
}

// connectsOtherwise passes over a part that is new, and that no object goes through yet.
func (then Apply) connectsOtherwise(now Apply, objects []tfconf.Address) bool {
	if then.Parts == nil {
		return then.Connection != now.Connection
	}
	return slices.ContainsFunc(changed(then.Parts, now.Parts), func(part string) bool {
		return then.Parts[part] != "" || slices.ContainsFunc(objects, tfconf.ParseAddress(part).Covers)
	})
}

// changed lists the names whose digests differ, those that only one side has included.
func changed(then, now map[string]string) []string {
	names := slices.Concat(slices.Collect(maps.Keys(then)), slices.Collect(maps.Keys(now)))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return then[name] == now[name] })
}

// Any reports whether anything has changed, or may have.
func (r Rerouting) Any() bool {
	return r.ProviderBlock || r.Unsure || len(r.Environment)+len(r.Files)+len(r.Variables) > 0
}

// Noticed reports whether the provider with this name and binary is likely to act on the change.
func (r Rerouting) Noticed(provider string, binary []byte) bool {
	prefix := strings.ToUpper(strings.ReplaceAll(provider, "-", "_"))
	reads := func(name string) bool {
		// Any binary holds a short name by chance.
		return strings.HasPrefix(name, prefix) || len(name) >= 5 && bytes.Contains(binary, []byte(name))
	}
	return r.ProviderBlock || len(r.Files)+len(r.Variables) > 0 || slices.ContainsFunc(r.Environment, reads)
}

// Suspicious picks, from the drift that a refresh found, the objects that suggest another account.
// One that is gone always does. One that merely differs may be an unrelated object with the
// same id, but drift is common, so it counts only after a change that the provider has noticed.
func Suspicious(drift []Change, noticed bool) (addresses []string) {
	for _, change := range drift {
		if change.Action == report.Delete || change.Action == report.Update && noticed {
			addresses = append(addresses, change.addressInState())
		}
	}
	return addresses
}

// mostNamed bounds the variables of the environment that String lists.
const mostNamed = 6

func (r Rerouting) String() string {
	var parts []string
	if r.ProviderBlock {
		parts = append(parts, "the provider block")
	}
	parts = append(parts, r.Environment[:min(len(r.Environment), mostNamed)]...)
	for _, name := range r.Files {
		parts = append(parts, "the file "+name)
	}
	for _, name := range r.Variables {
		parts = append(parts, "the variable "+name)
	}
	if r.Unsure {
		parts = append(parts, "perhaps the variables that it was given")
	}
	return strings.Join(parts, ", ")
}
