//go:build unix

package private

import (
	"io/fs"
	"os"
	"syscall"
)

// Mine reports whether a file belongs to the user that tfdev runs as.
func Mine(info fs.FileInfo) bool { return int(owner(info)) == os.Geteuid() }

// SameOwner reports whether two files belong to one user.
func SameOwner(a, b fs.FileInfo) bool { return owner(a) == owner(b) }

func owner(info fs.FileInfo) uint32 { return info.Sys().(*syscall.Stat_t).Uid }

// FileNumber returns the number that a file or folder keeps when it is moved, and a copy does not. It is 0 if unknown.
func FileNumber(path string) uint64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Sys().(*syscall.Stat_t).Ino
}
