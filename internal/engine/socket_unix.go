//go:build unix

package engine

import (
	"sync"
	"syscall"
)

// socketsArePrivate reports whether only its owner can reach a provider.
// Connecting to a Unix socket takes write permission, so it makes sure that
// the umask, which the engine and its providers inherit, gives that to no one else.
var socketsArePrivate = sync.OnceValue(func() bool {
	syscall.Umask(syscall.Umask(0o077) | 0o022)
	return true
})
