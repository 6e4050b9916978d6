// Command bench measures tfdev against what it replaces. docs/performance.md has the method and the figures.
//
//	go run ./bench [-rounds N] [loop|large|packages|sdk|scaling|watcher|many|import|deep|release]...
//	go run ./bench -dir DIR -name NAME -file FILE yours
//	go run ./bench -descriptions GLOB [describe|serve]...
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
	"how many timed turns each contender gets from a save to its result; other benchmarks take a third")

// These describe the provider of the benchmark yours.
var (
	yourDir  = flag.String("dir", "", "a provider's folder, whose testenv/ makes some objects, under the local address")
	yourName = flag.String("name", "", "that provider's name")
	yourFile = flag.String("file", "", `a file of their code, within the folder, with a string "Cannot create" to edit`)
)

var benchmarks = map[string]func(*lab){
	"loop":     small,
	"large":    func(l *lab) { large(l, shape{lines: 75_000}, edits...) },
	"packages": func(l *lab) { large(l, shape{lines: 300_000, services: 30}, edits...) },
	"sdk":      func(l *lab) { large(l, shape{lines: 75_000, sdk: true}, edits...) },
	"yours":    func(l *lab) { large(l, yours{*yourDir, *yourName, *yourFile}, goEdit) },
	"scaling":  scaling,
	"watcher":  watcher,
	"many":     many,
	"import":   importing,
	"deep":     deepCheck,
	"release":  release,
	"describe": describe,
	"serve":    serve,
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
