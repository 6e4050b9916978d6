package probe

import "github.com/tfdev/tfdev/internal/check/finding"

// An Outcome is what came of one create or update that reached the provider. Its values are whole objects, in
// the form that a state has.
type Outcome struct {
	Type string
	// Argument is the dotted name of the one that was tried, and Kind says how. Both are empty if none was.
	Argument string
	Kind     Kind
	InPlace  bool
	// Sent is the configuration.
	Sent any
	// After is what an import gave, which is all the API's own. It is nil if there was none.
	// Before is the same from ahead of an update, or else the state.
	Before, After any
	// Error is the provider's, if it gave one. Saved is what the state then held.
	Error string
	Saved any
	// Show words a value of an attribute, and masks a secret.
	Show func(attribute string, value any) string
}

// A Pass is what one deep check has seen.
type Pass struct {
	Outcomes []Outcome
	Findings finding.List
	// IsPartial says that it tried only what the last Next asked for.
	IsPartial bool
}

// Next says what is to follow a Pass.
type Next struct {
	// HasChanged says that the provider is not the one that the pass saw.
	HasChanged bool
	// Only, if set, lists by type the arguments that the next pass is to try.
	Only map[string][]string
}
