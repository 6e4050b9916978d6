//go:build darwin || freebsd || openbsd || netbsd || dragonfly

package watch

import (
	"math"
	"syscall"
)

// systemRoom leaves half of the descriptors for the poll, the build and the engine.
func systemRoom() room {
	limit := syscall.Rlimit{Cur: 256}                    // The least that these systems give.
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // It fails only for an unknown limit.
	return room{limit: int(min(limit.Cur, math.MaxInt32) / 2)}
}
