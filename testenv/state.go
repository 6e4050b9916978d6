package testenv

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Backups lists the saved states, oldest first. Each is a state file as the engine wrote it.
func (w *Workspace) Backups() (paths []string) {
	dir := filepath.Join(w.Dir, private.Name, "backups", url.PathEscape(w.Name))
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".tfstate") {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// Backup saves the state under .tfdev/ and returns the copy's path.
// A state with no records is not saved, and gives an empty path.
func (w *Workspace) Backup() (string, error) {
	state, err := w.read()
	if err != nil || len(state.Objects)+len(state.Outputs) == 0 {
		return "", err
	}
	number := 0
	if backups := w.Backups(); len(backups) > 0 {
		newest := backups[len(backups)-1]
		if saved, _ := os.ReadFile(newest); bytes.Equal(saved, state.Raw) {
			return newest, nil
		}
		// The number keeps the order when the clock does not.
		digits, _, _ := strings.Cut(filepath.Base(newest), "-")
		number, _ = strconv.Atoi(digits)
	}
	dir, err := private.Dir(w.Dir, "backups", url.PathEscape(w.Name))
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, fmt.Sprintf("%07d-%s.tfstate", number+1, time.Now().UTC().Format("20060102T150405Z")))
	return path, private.Write(path, state.Raw)
}

// Clear backs the state up and removes it, and returns the backup's path.
// Objects that the state holds go on existing, with nothing to manage them.
func (w *Workspace) Clear() (string, error) {
	backup, err := w.Backup()
	if err != nil {
		return "", err
	}
	for _, path := range []string{w.StatePath + ".backup", w.StatePath} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return backup, nil
}

// Restore makes a backup the state. It refuses while the state holds objects.
func (w *Workspace) Restore(backup string) error {
	state, err := w.read()
	if err != nil {
		return err
	}
	if len(state.Objects) > 0 {
		addresses := strings.Join(tfstate.Addresses(state.Objects), ", ")
		return fmt.Errorf("the state holds objects, and a restore would lose their records: %s", addresses)
	}
	data, err := os.ReadFile(backup)
	if err != nil {
		return err
	}
	if _, err := tfstate.Parse(data); err != nil {
		return fmt.Errorf("%s is not a state file: %w", backup, err)
	}
	if err := os.MkdirAll(filepath.Dir(w.StatePath), 0o755); err != nil {
		return err
	}
	return private.Write(w.StatePath, data)
}

func (w *Workspace) read() (*tfstate.State, error) {
	if w.StatePath == "" {
		return nil, fmt.Errorf("the state is in the %s backend, not in a file", w.Backend)
	}
	data, err := os.ReadFile(w.StatePath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	state, err := tfstate.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", w.StatePath, err)
	}
	return state, nil
}
