package store

import (
	"net/url"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// place says where the state is now.
func (s *Store) place(config *tfconf.Config) ledger.Place {
	place := ledger.Place{Dir: s.files.Dir, Folder: private.FileNumber(s.Path()), State: s.files.StatePath}
	if s.files.StatePath == "" {
		place.State = s.files.Backend + ":" + private.Digest(config.BackendText())
	} else if rel, err := filepath.Rel(s.files.Dir, s.files.StatePath); err == nil && filepath.IsLocal(rel) {
		place.State = filepath.ToSlash(rel)
	}
	return place
}

// oldPlaceInUse reports whether the folder that the record names is another one, with a record of its own.
func (s *Store) oldPlaceInUse() bool {
	old := filepath.Join(s.record.Place.Dir, private.Name)
	if s.record.Place.Dir == "" || !exists(filepath.Join(old, "states", url.PathEscape(s.files.Name), recordFile)) {
		return false
	}
	return private.FileNumber(old) != private.FileNumber(s.Path())
}
