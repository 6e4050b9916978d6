package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// deepKinds are the types that a resource's arguments take in turn.
var deepKinds = []string{"string", "bool", "int", "list", "string", "map", "string", "set", "bool", "string"}

// deepSizes reach 200 arguments in two ways, as a wider resource also makes each step dearer for the engine.
var deepSizes = []struct{ resources, each int }{{5, 10}, {10, 10}, {20, 10}, {10, 20}}

// deepCheck times tfdev check --deep on resources of the file client, with more and more arguments.
func deepCheck(l *lab) {
	fmt.Println("| Resources | Arguments in each | Objects | Steps | Median s | Per argument, s |")
	fmt.Println("|---|---|---|---|---|---|")
	for _, size := range deepSizes {
		root := shape{}.create(l, "deep").root
		attributes := []string{"--attr", "name:string:required"}
		for i := range size.each - 1 {
			attributes = append(attributes, "--attr", fmt.Sprintf("value%d:%s", i, deepKinds[i%len(deepKinds)]))
		}
		for i := range size.resources {
			l.run(root, append([]string{"tfdev", "add", "resource", fmt.Sprint("thing", i)}, attributes...)...)
		}
		argv := []string{"tfdev", "check", "--deep", "--yes", "--json", "--type", "deep_thing*"}
		l.run(root, "tfdev", "build")
		var times []float64
		var objects, steps int
		for range fewRounds() {
			start := time.Now()
			objects, steps = exploredIn(l.run(root, argv...))
			times = append(times, time.Since(start).Seconds())
		}
		arguments := size.resources * size.each
		fmt.Printf("| %d | %d | %d | %d | %.1f | %.2f |\n",
			size.resources, size.each, objects, steps, median(times), median(times)/float64(arguments))
	}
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
