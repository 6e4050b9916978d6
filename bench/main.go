// Command bench measures tfdev against what it replaces. docs/performance.md has the method and the figures.
//
//	go run ./bench [-rounds N] [loop|large|watcher|many|import|release]...
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

var rounds = flag.Int("rounds", 9,
	"how many timed turns each contender gets in loop and large; the others take a third")

var benchmarks = map[string]func(*lab){
	"loop":    func(l *lab) { loop(l, 0) },
	"large":   func(l *lab) { loop(l, 75_000) },
	"watcher": watcher,
	"many":    many,
	"import":  importing,
	"release": release,
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"loop", "large"}
	}
	for _, name := range names {
		if benchmarks[name] == nil {
			log.Fatalf("unknown benchmark %q; there are %s", name, slices.Sorted(maps.Keys(benchmarks)))
		}
	}
	l := newLab()
	defer l.close()
	engine, _, _ := strings.Cut(l.run(l.dir, "terraform", "version"), "\n")
	fmt.Printf("%s, %s, %s/%s, %d cores\n", runtime.Version(), engine, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, name := range names {
		fmt.Printf("\n## %s\n\n", name)
		benchmarks[name](l)
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func write(path, content string) {
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

func fewRounds() int { return max(1, *rounds/3) }
