package release

import (
	"os"
	"strconv"
	"strings"

	"github.com/pbnjay/memory"

	"github.com/tfdev/tfdev/internal/build"
)

// What one compiler or linker is allowed: a base, and a multiple of the largest package's source.
const (
	baseMemory      = 600 << 20
	memoryPerSource = 400
)

func largestSource(packages []build.Package) (largest int64) {
	for _, p := range packages {
		var size int64
		for _, path := range p.Files {
			if info, err := os.Stat(path); err == nil {
				size += info.Size()
			}
		}
		largest = max(largest, size)
	}
	return largest
}

// machineMemory is the machine's, or its container's if that is less.
func machineMemory() int64 {
	total := int64(memory.TotalMemory())
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
	if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
		return min(total, limit)
	}
	return total
}

// parallelism returns how many builds may run at once, and how many compilers each may start.
func parallelism(memory, largest int64, processors, platforms int) (builds, each int) {
	// A quarter is left for the system and for go itself.
	slots := max(1, int(memory*3/4/(baseMemory+memoryPerSource*largest)))
	builds = max(1, min(slots, processors, platforms))
	return builds, min(processors, slots/builds)
}
