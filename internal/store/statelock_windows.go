package store

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// engineHolds reports whether an engine has locked the state, which on Windows bars reading it.
func engineHolds(statePath string) bool {
	_, err := os.ReadFile(statePath)
	return errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}
