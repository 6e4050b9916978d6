package release

import (
	"os"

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

// parallelism returns how many builds may run at once, and how many compilers each may start.
func parallelism(memory, largest int64, processors, platforms int) (builds, each int) {
	// A quarter is left for the system and for go itself.
	slots := max(1, int(memory*3/4/(baseMemory+memoryPerSource*largest)))
	builds = max(1, min(slots, processors, platforms))
	return builds, min(processors, slots/builds)
}
