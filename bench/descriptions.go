package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
)

var descriptionGlob = flag.String("descriptions", "", "a glob for the OpenAPI files that describe and serve read")

func descriptions() (paths []string) {
	for _, path := range must(filepath.Glob(*descriptionGlob)) {
		paths = append(paths, must(filepath.Abs(path)))
	}
	if len(paths) == 0 {
		log.Print("-descriptions names no file")
	}
	return paths
}

// found gives how many resources tfdev new has found, and how many paths it has skipped.
func found(output string) (resources, skipped int) {
	for line := range strings.Lines(output) {
		var event struct{ Resources, Skipped []json.RawMessage }
		if strings.Contains(line, `"type":"found"`) {
			check(json.Unmarshal([]byte(line), &event))
			return len(event.Resources), len(event.Skipped)
		}
	}
	panic(output)
}

// describe measures how long tfdev new takes to read a description and list its resources.
func describe(l *lab) {
	for _, path := range descriptions() {
		var wall, processor []float64
		var output []byte
		most := 0.0
		for range fewRounds() {
			// No resource has this name, so it stops after the list.
			cmd := l.command(l.dir, "tfdev", "new", "api", "--json", "--openapi", path, "--resources", "0")
			start := time.Now()
			list := func() { output, _ = cmd.Output() }
			most = max(most, peak(func() float64 { return descendantsMegabytes(os.Getpid()) }, list))
			wall = append(wall, time.Since(start).Seconds())
			processor = append(processor, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
		}
		resources, skipped := found(string(output))
		fmt.Printf("%s: %.2f s, %.2f s of processor time, %.0f MB; %d resources, %d paths skipped\n",
			filepath.Base(path), median(wall), median(processor), most, resources, skipped)
	}
}

// serve generates every resource of a description, and counts what the build then serves to the engine.
func serve(l *lab) {
	for _, path := range descriptions() {
		root := filepath.Join(must(os.MkdirTemp(l.dir, "")), "api")
		output := l.run(l.dir, "tfdev", "new", "api", "--json", "--dir", root, "--openapi", path, "--resources", "*")
		resources, _ := found(output)
		var answer struct {
			Providers map[string]struct {
				Resources   map[string]json.RawMessage `json:"resource_schemas"`
				DataSources map[string]json.RawMessage `json:"data_source_schemas"`
				Lists       map[string]json.RawMessage `json:"list_resource_schemas"`
			} `json:"provider_schemas"`
		}
		check(json.Unmarshal(must(l.command(root, "tfdev", "tf", "providers", "schema", "-json").Output()), &answer))
		for _, served := range answer.Providers {
			fmt.Printf("%s: %d resources found; it serves %d resources, %d data sources and %d list resources\n",
				filepath.Base(path), resources, len(served.Resources), len(served.DataSources), len(served.Lists))
		}
	}
}
