package build

import (
	"os"
	"strconv"
	"strings"

	"github.com/pbnjay/memory"

	"github.com/tfdev/tfdev/internal/project"
)

// Memory is the machine's in bytes, or its container's if that is less.
func Memory() int64 {
	total := int64(memory.TotalMemory())
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
	if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
		return min(total, limit)
	}
	return total
}

// roomyHeap makes the compiler and the linker collect less often, until they have half the memory.
// Both are short-lived, and keep most of what they allocate.
func roomyHeap() project.Env { return CollectLess(800, Memory()/2) }

// CollectLess lets a Go program's heap grow by some percent between collections, up to a limit in bytes.
// The limit is never under 1 GiB.
func CollectLess(percent int, limit int64) project.Env {
	return project.Env{"GOGC": strconv.Itoa(percent), "GOMEMLIMIT": strconv.FormatInt(max(limit, 1<<30), 10)}
}
