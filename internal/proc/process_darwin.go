package proc

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func inspect(pid int) (process, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return process{}, err
	}
	return processOf(info), nil
}

func processes() (all []process) {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range infos {
		all = append(all, processOf(&infos[i]))
	}
	return all
}

func processOf(info *unix.KinfoProc) process {
	const zombie = 5 // SZOMB in sys/proc.h
	return process{
		ID:     ID{PID: int(info.Proc.P_pid), Birth: fmt.Sprint(info.Proc.P_starttime.Nano())},
		parent: int(info.Eproc.Ppid),
		group:  int(info.Eproc.Pgid),
		ended:  info.Proc.P_stat == zombie,
	}
}

func executable(pid int) string {
	// The path follows the number of arguments.
	const count = 4
	args, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(args) < count {
		return ""
	}
	return unix.ByteSliceToString(args[count:])
}
