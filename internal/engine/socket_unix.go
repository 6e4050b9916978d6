//go:build unix

package engine

import (
	"sync"
	"syscall"
)

// A provider listens on a Unix socket, and connecting to one takes write permission.
const socketsCanBePrivate = true

// makeSocketsPrivate sees that the umask, which the engine and its providers inherit, gives that to no one else.
var makeSocketsPrivate = sync.OnceFunc(func() { syscall.Umask(syscall.Umask(0o077) | 0o022) })
