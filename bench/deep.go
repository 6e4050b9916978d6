package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

// deepKinds are the types that a resource's arguments take in turn.
var deepKinds = []string{"string", "bool", "int", "list", "string", "map", "string", "set", "bool", "string"}

// A deepSize is a provider to check, and what its runs have given.
type deepSize struct {
	resources, each int
	root            string
	objects, steps  int
	times           []float64
}

// deepCheck times tfdev check --deep on resources of the file client, with more and more arguments.
func deepCheck(l *lab) {
	// There are two ways to 200 arguments, as a wider resource also makes each step dearer for the engine.
	sizes := []*deepSize{
		{resources: 5, each: 10}, {resources: 10, each: 10}, {resources: 20, each: 10}, {resources: 10, each: 20},
	}
	for _, size := range sizes {
		size.create(l)
	}
	// They take turns, as a shared machine's speed drifts within minutes.
	for range fewRounds() {
		for _, size := range sizes {
			start := time.Now()
			output := l.run(size.root, "tfdev", "check", "--deep", "--yes", "--json", "--type", "deep_thing*")
			size.times = append(size.times, time.Since(start).Seconds())
			size.objects, size.steps = exploredIn(output)
		}
	}
	fmt.Println("| Resources | Arguments in each | Objects | Steps | Median s | Least to most | Per argument, s |")
	fmt.Println("|---|---|---|---|---|---|---|")
	for _, s := range sizes {
		fmt.Printf("| %d | %d | %d | %d | %.1f | %.1f to %.1f | %.2f |\n", s.resources, s.each, s.objects, s.steps,
			median(s.times), slices.Min(s.times), slices.Max(s.times), median(s.times)/float64(s.resources*s.each))
	}
}

func (s *deepSize) create(l *lab) {
	s.root = shape{}.create(l, "deep").root
	attributes := []string{"--attr", "name:string:required"}
	for i := range s.each - 1 {
		attributes = append(attributes, "--attr", fmt.Sprintf("value%d:%s", i, deepKinds[i%len(deepKinds)]))
	}
	for i := range s.resources {
		l.run(s.root, append([]string{"tfdev", "add", "resource", fmt.Sprint("thing", i)}, attributes...)...)
	}
	l.run(s.root, "tfdev", "build")
}

func exploredIn(output string) (objects, steps int) {
	for line := range strings.Lines(output) {
		var event struct{ Deep *struct{ Objects, Steps int } }
		if json.Unmarshal([]byte(line), &event) == nil && event.Deep != nil {
			return event.Deep.Objects, event.Deep.Steps
		}
	}
	panic("the check has no deep part:\n" + output)
}
