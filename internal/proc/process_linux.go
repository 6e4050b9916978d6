package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
)

// bootID tells apart the start times of different boots, which all count from zero.
var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})

func inspect(pid int) (process, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return process{}, err
	}
	// These count from after the program's name, which may hold spaces and brackets.
	const state, parent, group, threads, started = 0, 1, 2, 17, 19
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= started {
		return process{}, fmt.Errorf("/proc/%d/stat is cut short", pid)
	}
	number := func(field int) int {
		n, _ := strconv.Atoi(fields[field])
		return n
	}
	return process{
		ID:     ID{PID: pid, Birth: bootID() + "/" + fields[started]},
		parent: number(parent),
		group:  number(group),
		// The state is the first thread's. Its ports stay open until the last one has ended.
		ended: fields[state] == "Z" && number(threads) <= 1,
	}, nil
}

func processes() (all []process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, err := inspect(pid); err == nil {
				all = append(all, p)
			}
		}
	}
	return all
}

func executable(pid int) string {
	path, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	return strings.TrimSuffix(path, " (deleted)")
}
