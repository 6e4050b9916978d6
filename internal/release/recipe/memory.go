package recipe

import (
	"os"
	"runtime"

	"github.com/tfdev/tfdev/internal/build"
)

// What one compiler or linker is allowed: a base, and a multiple of the largest package's source.
const (
	baseMemory          = 600 << 20
	memoryPerSourceByte = 400
)

// Parallelism returns how many of these builds may run at once here, and how many compilers each may start.
func (r Recipe) Parallelism(platforms int) (builds, compilers int) {
	return parallelism(build.Memory(), largestSource(r.packages), runtime.GOMAXPROCS(0), platforms)
}

func parallelism(memory, largestSource int64, processors, platforms int) (builds, compilers int) {
	// A quarter is left for the system and for go itself.
	usable := memory * 3 / 4
	slots := max(1, int(usable/(baseMemory+memoryPerSourceByte*largestSource)))
	builds = max(1, min(slots, processors, platforms))
	return builds, min(processors, slots/builds)
}

// largestSource returns the size of the largest package's files, which decides the compiler's memory.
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
