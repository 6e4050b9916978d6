package store

import (
	"bytes"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Context is what the caller knows that the files do not say.
type Context struct {
	Config *tfconf.Config
	// Unparsed says that some of the configuration could not be read.
	Unparsed bool
	// Pull asks the engine for a hidden state.
	Pull func() ([]byte, error)
	// Ending and Events are those of a command that has just run. Left unset, a running command was a killed run's.
	Ending ledger.Ending
	Events []ledger.Event
}

// News is the ledger's, and what the store did about it.
type News struct {
	ledger.News
	// Killed is the kind of the command that a killed run left unfinished, if any.
	Killed ledger.CommandKind
	// Restored says that the state file was lost, and that the last copy stands in for it.
	Restored bool
	// Backup is where the last copy went, if the state no longer holds all that it did.
	Backup string
}

// A stateFile is the state as found on disk.
type stateFile struct {
	content []byte
	// restored says that content is the last copy. damaged is then what was there, if anything.
	restored bool
	damaged  []byte
}

// Sync reads the state, and brings the record up to date with it, on disk too.
func (s *Store) Sync(c Context) (News, error) {
	file, err := s.findState(c)
	if err != nil {
		return News{}, err
	}
	if file.restored {
		if err := s.restore(file); err != nil {
			return News{}, err
		}
	}
	state, err := s.parse(file.content, c.Pull)
	if err != nil {
		return News{}, err
	}
	record, news := s.update(state, c)
	news.Restored = file.restored
	if news.Unexplained {
		if news.Backup, err = s.backUpLast(news.Discontinuity); err != nil {
			return news, err
		}
	}
	// The copy goes first: a record that is behind it can catch up, but one that is ahead would distrust the state.
	if err := s.keepLast(file.content); err != nil {
		return news, err
	}
	s.record, s.state, s.restorable = record, state, true
	if err := s.save(); err != nil {
		return news, err
	}
	return news, removeIfThere(s.path(journalFile))
}

// Peek returns the Store as a Sync would leave it, to be looked at. It writes nothing and asks no engine,
// so a hidden state stays unread, and its record as it was.
func (s *Store) Peek(c Context) (*Store, error) {
	file, err := s.findState(c)
	if err != nil {
		return nil, err
	}
	view := *s
	state, err := tfstate.Parse(file.content)
	if s.files.StatePath == "" || errors.Is(err, tfstate.ErrEncrypted) {
		view.hidden = true
		return &view, nil
	} else if err != nil {
		return nil, err
	}
	view.record, _ = s.update(state, c)
	view.state = state
	return &view, nil
}

// Dismiss forgets the objects that may be stranded, those that a Peek has just found included.
func (s *Store) Dismiss(c Context) error {
	view, err := s.Peek(c)
	if err != nil {
		return err
	}
	if !view.hidden {
		if _, err := s.Sync(c); err != nil {
			return err
		}
	}
	s.record.Strays = nil
	return s.save()
}

// findState reads the state file. If that was emptied or deleted while it held objects, it gives
// the last copy: the engine would take the loss for "no objects", and strand them all.
func (s *Store) findState(c Context) (stateFile, error) {
	if s.files.StatePath == "" {
		return stateFile{}, nil
	}
	content, err := os.ReadFile(s.files.StatePath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return stateFile{}, err
	}
	ours := s.restorable && s.record.Displacement(s.place(c.Config), s.oldPlaceInUse()) == ""
	if len(bytes.TrimSpace(content)) == 0 {
		if ours && len(s.record.Objects) > 0 && len(s.last) > 0 {
			return stateFile{content: s.last, restored: true}, nil
		}
		return stateFile{}, nil
	}
	if bytes.Equal(content, s.last) {
		return stateFile{content: content}, nil
	}
	switch _, err := tfstate.Parse(content); {
	case err == nil, errors.Is(err, tfstate.ErrEncrypted):
		return stateFile{content: content}, nil
	case ours && s.record.Running != nil:
		return stateFile{content: s.last, restored: true, damaged: content}, nil
	default:
		return stateFile{}, &report.Problem{
			What:   "the state cannot be read",
			Detail: err.Error(),
			Place:  report.Place{File: s.files.StatePath},
			Fix:    "Repair the file, or move it away: tfdev then puts back the last state that it saw, if that held objects.",
		}
	}
}

func (s *Store) restore(file stateFile) error {
	if file.damaged != nil {
		// Half a file may still name an object.
		if err := s.write("damaged.tfstate", file.damaged); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(s.files.StatePath), 0o755); err != nil {
		return err
	}
	return private.Write(s.files.StatePath, file.content)
}

func (s *Store) parse(content []byte, pull func() ([]byte, error)) (*tfstate.State, error) {
	if s.files.StatePath != "" && len(content) > 0 && bytes.Equal(content, s.state.Raw) {
		return s.state, nil
	}
	state, err := tfstate.Parse(content)
	s.hidden = s.files.StatePath == "" || errors.Is(err, tfstate.ErrEncrypted)
	if !s.hidden {
		return state, err
	}
	if content, err = pull(); err != nil {
		return nil, err
	}
	return tfstate.Parse(content)
}

// update puts the state to the ledger.
func (s *Store) update(state *tfstate.State, c Context) (ledger.Record, News) {
	seen := ledger.Observation{
		State: state, Place: s.place(c.Config), OldPlaceInUse: s.oldPlaceInUse(),
		Events: c.Events, Ending: c.Ending,
		Lifecycle: c.Config.Lifecycle(), Unparsed: c.Unparsed, Time: time.Now(),
	}
	if !bytes.Equal(s.last, state.Raw) {
		seen.Last, _ = tfstate.Parse(s.last) // An encrypted one gives no ids.
	}
	record, news := s.record, News{}
	if record.Running != nil && c.Ending == ledger.Killed {
		news.Killed, seen.Events = record.Running.Kind, s.readJournal()
	}
	var earlier ledger.News
	if between := s.stateBetween(state); between != nil {
		halfway := seen
		halfway.State = between
		record, earlier = record.Update(halfway)
	}
	record, news.News = record.Update(seen)
	news.Unexplained = news.Unexplained || earlier.Unexplained
	return record, news
}

// stateBetween returns the engine's own backup if that shows a step which tfdev missed, or else nil.
// It tells, for one, that an object was removed and then imported again at the same address.
func (s *Store) stateBetween(state *tfstate.State) *tfstate.State {
	r := s.record
	if s.hidden || r.Running != nil || state.Lineage != r.Lineage || state.Serial < r.Serial+2 {
		return nil
	}
	content, _ := os.ReadFile(s.files.StatePath + ".backup")
	between, err := tfstate.Parse(content)
	if err != nil || between.Lineage != r.Lineage || between.Serial <= r.Serial || between.Serial >= state.Serial {
		return nil
	}
	return between
}

func (s *Store) keepLast(content []byte) error {
	unchanged := bytes.Equal(content, s.last) && exists(s.path(lastFile))
	s.last = content
	switch {
	case len(content) == 0:
		return removeIfThere(s.path(lastFile))
	case unchanged:
		return nil
	}
	return s.write(lastFile, content)
}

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
