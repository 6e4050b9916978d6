package store

import (
	"slices"

	"github.com/tfdev/tfdev/internal/ledger"
)

// Acquit forgets that a Create at one of these addresses may have left an object.
func (s *Store) Acquit(addresses []string) error {
	s.record.Strays = slices.DeleteFunc(slices.Clone(s.record.Strays), func(stray ledger.Stray) bool {
		return stray.ID == "" && slices.Contains(addresses, stray.Address)
	})
	return s.save()
}
