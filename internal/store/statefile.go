package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A stateFile is the state as found on disk.
type stateFile struct {
	content []byte
	// restored says that content is the last copy. damaged is then what was there, if anything.
	restored bool
	damaged  []byte
}

// findState reads the state file. If that was emptied or deleted while it held objects, it gives
// the last copy: the engine would take the loss for "no objects", and strand them all.
func (s *Store) findState(e Evidence) (stateFile, error) {
	if s.files.StatePath == "" {
		return stateFile{}, nil
	}
	content, err := os.ReadFile(s.files.StatePath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return stateFile{}, err
	}
	ours := s.restorable && s.record.Displacement(s.place(e.Config), s.oldPlaceInUse()) == ""
	if len(bytes.TrimSpace(content)) == 0 {
		if ours && len(s.record.Objects) > 0 && len(s.last) > 0 {
			return stateFile{content: s.last, restored: true}, nil
		}
		return stateFile{}, nil
	}
	switch _, err := s.parse(content); {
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

// stateIn returns the state in a file's content, or asks the engine if that is hidden.
func (s *Store) stateIn(content []byte, pull func() ([]byte, error)) (*tfstate.State, error) {
	state, err := s.parse(content)
	s.hidden = s.files.StatePath == "" || errors.Is(err, tfstate.ErrEncrypted)
	if !s.hidden {
		return state, err
	}
	if content, err = pull(); err != nil {
		return nil, err
	}
	return s.parse(content)
}

// parse is tfstate.Parse, but for the last two states, which a cycle meets again and again.
func (s *Store) parse(content []byte) (*tfstate.State, error) {
	for _, state := range s.parsed {
		if state != nil && bytes.Equal(state.Raw, content) {
			return state, nil
		}
	}
	state, err := tfstate.Parse(content)
	if err == nil {
		s.parsed[0], s.parsed[1] = state, s.parsed[0]
	}
	return state, err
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
