package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// These read /proc, so they give zero on other systems than Linux.

var resident = regexp.MustCompile(`VmRSS:\s+(\d+)`)

// megabytes returns a process's resident memory.
func megabytes(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if match := resident.FindSubmatch(status); match != nil {
		return must(strconv.ParseFloat(string(match[1]), 64)) / 1024
	}
	return 0
}

// descendantsMegabytes returns the resident memory of all that descends from a process.
func descendantsMegabytes(pid int) (total float64) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			childPID := must(strconv.Atoi(child))
			total += megabytes(childPID) + descendantsMegabytes(childPID)
		}
	}
	return total
}

// peak returns the most that measure gives while work runs.
func peak(measure func() float64, work func()) (most float64) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	for {
		select {
		case <-done:
			return most
		case <-time.After(10 * time.Millisecond):
			most = max(most, measure())
		}
	}
}

// processorSeconds returns how much processor time a process has used itself.
func processorSeconds(pid int) float64 {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, rest, found := strings.Cut(string(stat), ") ")
	if !found {
		return 0
	}
	fields := strings.Fields(rest)
	// These are utime and stime, in hundredths of a second.
	user, system := must(strconv.Atoi(fields[11])), must(strconv.Atoi(fields[12]))
	return float64(user+system) / 100
}
