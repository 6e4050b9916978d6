package store

import (
	"errors"
	"os"
	"time"

	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Evidence is what the caller knows that the files do not say.
type Evidence struct {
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

// Sync reads the state, and brings the record up to date with it, on disk too.
func (s *Store) Sync(e Evidence) (News, error) {
	file, err := s.findState(e)
	if err != nil {
		return News{}, err
	}
	if file.restored {
		if err := s.restore(file); err != nil {
			return News{}, err
		}
	}
	state, err := s.stateIn(file.content, e.Pull)
	if err != nil {
		return News{}, err
	}
	record, news := s.update(state, e)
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
func (s *Store) Peek(e Evidence) (*Store, error) {
	file, err := s.findState(e)
	if err != nil {
		return nil, err
	}
	view := *s
	state, err := s.parse(file.content)
	if s.files.StatePath == "" || errors.Is(err, tfstate.ErrEncrypted) {
		view.hidden = true
		return &view, nil
	} else if err != nil {
		return nil, err
	}
	view.record, _ = s.update(state, e)
	view.state = state
	return &view, nil
}

// Dismiss forgets the objects that may be stranded, those that a Peek has just found included.
func (s *Store) Dismiss(e Evidence) error {
	view, err := s.Peek(e)
	if err != nil {
		return err
	}
	if !view.hidden {
		if _, err := s.Sync(e); err != nil {
			return err
		}
	}
	s.record.Strays = nil
	return s.save()
}

// update puts the state to the ledger.
func (s *Store) update(state *tfstate.State, e Evidence) (ledger.Record, News) {
	seen := ledger.Observation{
		State: state, Place: s.place(e.Config), OldPlaceInUse: s.oldPlaceInUse(),
		Events: e.Events, Ending: e.Ending,
		Lifecycle: e.Config.Lifecycle(), Unparsed: e.Unparsed, Time: time.Now(),
	}
	seen.Last, _ = s.parse(s.last) // An encrypted one gives no ids.
	record, news := s.record, News{}
	if record.Running != nil && e.Ending == ledger.Unwitnessed {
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
