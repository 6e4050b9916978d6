package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// Windows has no interrupt to send, so a cancelled program is killed.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	cmd.Cancel = func() error {
		if killTree(cmd.Process.Pid) == nil {
			return nil
		}
		return cmd.Process.Kill()
	}
}

// killTree takes a program's children too. The compilers of a killed go would run on, and hold its output open.
func killTree(pid int) error {
	taskkill := filepath.Join(os.Getenv("SystemRoot"), "System32", "taskkill.exe")
	cmd := exec.Command(taskkill, "/T", "/F", "/PID", strconv.Itoa(pid))
	cmd.SysProcAttr = independent()
	return cmd.Run()
}

// independent gives a program a hidden console of its own, since closing a console ends all that share it.
func independent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// The caller of these sees for itself whether the processes have ended.
func askToEnd(pid int) { killAll(pid) }
func killAll(pid int)  { _ = killTree(pid) }

// Foreground reports whether tfdev may read its terminal, which on Windows it always may.
func Foreground() bool { return true }
