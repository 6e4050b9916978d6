//go:build unix

package proc

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
}

// Foreground reports whether tfdev may read its terminal. In the background, a read would suspend it.
func Foreground() bool {
	owner, err := unix.IoctlGetInt(0, unix.TIOCGPGRP)
	ours, _ := unix.Getpgid(0)
	return err != nil || int(int32(owner)) == ours
}
