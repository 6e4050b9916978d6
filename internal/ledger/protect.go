package ledger

import (
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tfdev/tfdev/internal/tfconf"
)

// protects reports whether protect: matches any name that the object has, had, or is about to get.
func (rules Rules) protects(e Entry) bool {
	if len(rules.Protect) == 0 {
		return false
	}
	names := rules.namesOf(e)
	return slices.ContainsFunc(rules.Protect, func(p tfconf.Pattern) bool { return slices.ContainsFunc(names, p.Match) })
}

func (rules Rules) namesOf(e Entry) []tfconf.Address {
	a := tfconf.ParseAddress(e.Address)
	names := slices.Concat(rules.Lifecycle.Names(a), rules.Lifecycle.EarlierNames(a))
	for _, former := range e.Formerly {
		names = append(names, tfconf.ParseAddress(former))
	}
	return names
}

// An Unmatched is an entry of protect: that protects nothing.
type Unmatched struct {
	Pattern string
	// Nearest is the address or type that it most resembles. It is empty if there is none at all.
	Nearest string
}

// Unmatched lists the entries of protect: that match no object in the record, and no resource block.
func (r Record) Unmatched(rules Rules, declared []tfconf.Address) (unmatched []Unmatched) {
	if len(rules.Protect) == 0 {
		return nil
	}
	var held, unmade []tfconf.Address
	made := map[string]bool{}
	for _, e := range r.Objects {
		held = append(held, rules.namesOf(e)...)
		made[tfconf.ParseAddress(e.Address).Resource()] = true
	}
	for _, a := range declared {
		if !made[a.Resource()] {
			unmade = append(unmade, rules.namesOf(Entry{Key: Key{Address: a.String()}})...)
		}
	}
	for _, p := range rules.Protect {
		// A block does not show which keys its instances will have.
		if !slices.ContainsFunc(held, p.Match) && !slices.ContainsFunc(unmade, p.WithoutKeys().Match) {
			unmatched = append(unmatched, Unmatched{p.String(), nearest(p.String(), slices.Concat(held, declared))})
		}
	}
	return unmatched
}

func nearest(pattern string, addresses []tfconf.Address) (best string) {
	least := -1
	for _, a := range addresses {
		for _, name := range []string{a.String(), a.Resource(), a.Type()} {
			distance := levenshtein.Distance(strings.ToLower(pattern), strings.ToLower(name), nil)
			if least < 0 || distance < least {
				best, least = name, distance
			}
		}
	}
	return best
}
