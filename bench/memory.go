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
func processorSeconds(pid int) float64 { return ticks(pid, "utime", "stime") }

// familySeconds adds that of its descendants that have ended.
func familySeconds(pid int) float64 { return ticks(pid, "utime", "stime", "cutime", "cstime") }

// ticks adds up some of a process's times, which Linux gives in hundredths of a second.
func ticks(pid int, names ...string) (seconds float64) {
	places := map[string]int{"utime": 11, "stime": 12, "cutime": 13, "cstime": 14}
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, rest, found := strings.Cut(string(stat), ") ")
	if !found {
		return 0
	}
	for _, name := range names {
		seconds += float64(must(strconv.Atoi(strings.Fields(rest)[places[name]]))) / 100
	}
	return seconds
}

// load returns the machine's load average over the last minute.
func load() (average float64) {
	text, _ := os.ReadFile("/proc/loadavg")
	_, _ = fmt.Sscan(string(text), &average)
	return average
}
