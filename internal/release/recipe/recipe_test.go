package recipe

import (
	"math/rand/v2"
	"testing"
)

// However large the provider, the compilers that may run at once fit the memory, or there is just one.
func TestParallelismFitsTheMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		memory, largest, processors := random.Int64N(64<<30), random.Int64N(40<<20), 1+random.IntN(64)
		builds, each := parallelism(memory, largest, processors, 13)
		compilers := int64(builds * each)
		fits := compilers*(baseMemory+memoryPerSourceByte*largest) <= memory
		if compilers < 1 || compilers > 1 && !fits {
			t.Fatalf("%d bytes, %d of source, %d processors: %d builds of %d compilers",
				memory, largest, processors, builds, each)
		}
	}
	if builds, each := parallelism(16<<30, 1<<20, 4, 13); builds != 4 || each != 3 {
		t.Errorf("a usual provider on a usual runner gets %d builds of %d compilers", builds, each)
	}
}
