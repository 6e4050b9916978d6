//go:build unix

package proc

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = independent()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
}

// independent gives a program a session of its own, and so a process group that has its number.
func independent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// The caller of these sees for itself whether the processes have ended.
func askToEnd(group int) { _ = syscall.Kill(-group, syscall.SIGTERM) }
func killAll(group int)  { _ = syscall.Kill(-group, syscall.SIGKILL) }

// Foreground reports whether tfdev may read its terminal. In the background, a read would suspend it.
func Foreground() bool {
	owner, err := unix.IoctlGetInt(0, unix.TIOCGPGRP)
	ours, _ := unix.Getpgid(0)
	return err != nil || int(int32(owner)) == ours
}
