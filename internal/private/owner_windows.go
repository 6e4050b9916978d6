package private

import (
	"io/fs"
	"os"
	"syscall"
)

// Mine reports true: on Windows a user's files often belong to a group, so the owner says little.
func Mine(fs.FileInfo) bool { return true }

// SameOwner reports true, for the same reason.
func SameOwner(_, _ fs.FileInfo) bool { return true }

// FileNumber returns the number that a file or folder keeps when it is moved, and a copy does not. It is 0 if unknown.
func FileNumber(path string) uint64 {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) != nil {
		return 0
	}
	return uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)
}
