package proc

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

// inspect leaves out the parent, which only the list of all processes has.
func inspect(pid int) (process, error) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return process{}, err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var created, unused windows.Filetime
	timesErr := windows.GetProcessTimes(handle, &created, &unused, &unused, &unused)
	event, waitErr := windows.WaitForSingleObject(handle, 0)
	id := ID{PID: pid, Birth: fmt.Sprint(created.Nanoseconds())}
	return process{ID: id, ended: event == windows.WAIT_OBJECT_0}, errors.Join(timesErr, waitErr)
}

func processes() (all []process) {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = windows.CloseHandle(snapshot) }()
	var entry windows.ProcessEntry32
	entry.Size = uint32(unsafe.Sizeof(entry))
	for err := windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		if p, err := inspect(int(entry.ProcessID)); err == nil {
			p.parent = int(entry.ParentProcessID)
			all = append(all, p)
		}
	}
	return all
}

func executable(pid int) string {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return ""
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	path := make([]uint16, windows.MAX_LONG_PATH)
	size := uint32(len(path))
	if windows.QueryFullProcessImageName(handle, 0, &path[0], &size) != nil {
		return ""
	}
	return windows.UTF16ToString(path[:size])
}
