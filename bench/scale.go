package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// watcher measures the watcher on a tree of 20,000 Go files.
func watcher(l *lab) {
	defer l.stop()
	p := shape{}.create(l, "wide")
	root := p.root
	source := "package p\n" + strings.Repeat("// Some forty characters of a comment.\n", 100)
	for i := range 20_000 {
		write(filepath.Join(root, "internal", fmt.Sprint("p", i/20), fmt.Sprint("f", i, ".go")), source)
	}
	start := time.Now()
	watch := l.start(root, "tfdev", "watch", "--json")
	watch.await(`"type":"watching"`)
	ready := time.Since(start)
	watch.await(`"type":"cycle"`)
	const idle = time.Minute
	before := processorSeconds(watch.pid)
	most := peak(func() float64 { return megabytes(watch.pid) }, func() { time.Sleep(idle) })
	percent := 100 * (processorSeconds(watch.pid) - before) / idle.Seconds()
	fmt.Printf("watching after %.2f s; over an idle minute, %.1f%% of a core and at most %.0f MB\n",
		ready.Seconds(), percent, most)
}

const manyObjects = 1000

const manyResources = `resource "many_example" "all" {
  count = %d
  configurable_attribute = "hello"
}
`

// timingWrapper runs an engine, and adds the times of its start and its end to a log.
const timingWrapper = `#!/bin/bash
start=$EPOCHREALTIME
%q "$@"
code=$?
echo $start $EPOCHREALTIME >> %q
exit $code
`

// many measures what tfdev adds to the engine commands that it runs, which a wrapper times.
func many(l *lab) {
	defer l.stop()
	p := shape{}.create(l, "many")
	root := p.root
	config := p.config()
	write(config, read(config)+fmt.Sprintf(manyResources, manyObjects))
	log, wrapper := filepath.Join(l.dir, "engine.times"), filepath.Join(l.dir, "timed-terraform")
	write(wrapper, fmt.Sprintf(timingWrapper, must(exec.LookPath("terraform")), log))
	check(os.Chmod(wrapper, 0o755))
	watch := l.start(root, "tfdev", "watch", "--json", "--engine", wrapper)
	watch.await(`"type":"cycle"`)
	c := contender{provider: p, finish: func(bool) []timing {
		watch.await(`"type":"cycle"`)
		return nil
	}}
	for _, e := range edits {
		var totals, shares []float64
		for range fewRounds() {
			write(log, "")
			total := e.turn(c).seconds
			engine := 0.0
			for pair := range slices.Chunk(strings.Fields(read(log)), 2) {
				engine += must(strconv.ParseFloat(pair[1], 64)) - must(strconv.ParseFloat(pair[0], 64))
			}
			totals, shares = append(totals, total), append(shares, 100*(total-engine)/engine)
		}
		fmt.Printf("%s with %d objects: %.1f s, of which all but the engine's commands add %.1f%%\n",
			e.name, manyObjects+1, median(totals), median(shares))
	}
}

const importedProvider = `terraform {
  required_providers {
    imported = { source = "terraform.local/local/imported" }
  }
}
provider "imported" {}
`

// importing times tfdev import --apply against the engine's generating plan, second plan and apply.
func importing(l *lab) {
	p, variable := overridden(l, "imported", shape{})
	root := p.root
	var list, blocks strings.Builder
	for i := range manyObjects {
		object := fmt.Sprintf(`{"configurable_attribute": "id%d"}`, i/2)
		write(filepath.Join(root, ".objects", fmt.Sprintf("example-id%d.json", i)), object)
		fmt.Fprintf(&list, "imported_example,id%d\n", i)
		fmt.Fprintf(&blocks, "import {\n  to = imported_example.n%d\n  id = \"id%[1]d\"\n}\n", i)
	}
	write(filepath.Join(root, "list.csv"), list.String())
	l.run(root, "go", "build", "-o", "bin/")
	l.run(root, "tfdev", "build")
	var ours, theirs []float64
	for round := range fewRounds() {
		out := fmt.Sprint("ours", round)
		ours = append(ours, l.time(root, "tfdev", "import", "--from", "list.csv", "--apply", "--out", out))

		dir, engine := filepath.Join(root, fmt.Sprint("theirs", round)), l.withEnv(variable)
		write(filepath.Join(dir, "main.tf"), importedProvider+blocks.String())
		seconds := engine.time(dir, "terraform", "plan", "-generate-config-out=generated.tf")
		seconds += engine.time(dir, "terraform", "plan", "-out=plan")
		seconds += engine.time(dir, "terraform", "apply", "plan")
		theirs = append(theirs, seconds)
	}
	fmt.Printf("%d objects: tfdev %.1f s, the engine alone %.1f s, a ratio of %.2f\n",
		manyObjects, median(ours), median(theirs), median(ours)/median(theirs))
}
