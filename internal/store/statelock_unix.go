//go:build unix

package store

import (
	"os"
	"syscall"
)

// engineHolds reports whether an engine has locked the state. It uses fcntl locks, which flock does not see.
func engineHolds(statePath string) bool {
	file, err := os.Open(statePath)
	if err != nil {
		return false
	}
	defer file.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	return syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock) == nil && lock.Type != syscall.F_UNLCK
}
