package proc

import (
	"os/exec"
	"syscall"
)

// Windows has no interrupt to send, so a cancelled program is killed.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Foreground reports whether tfdev may read its terminal, which on Windows it always may.
func Foreground() bool { return true }
