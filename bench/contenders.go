package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

func watching(l *lab, lines int) contender {
	root := l.provider("watched", lines)
	watch := l.start(root, "tfdev", "watch", "--json")
	finish := func(goChanged bool) []timing {
		var cycle struct {
			Phases             []timing
			Destroyed, Changes []json.RawMessage
		}
		line := watch.await(`"type":"cycle"`)
		check(json.Unmarshal([]byte(line), &cycle))
		destroyedOne := len(cycle.Destroyed) == 1
		if len(cycle.Changes) != 1 || destroyedOne != goChanged {
			panic("the cycle did not do its work: " + line)
		}
		return cycle.Phases
	}
	finish(false)
	return contender{name: "tfdev watch", root: root, pid: watch.pid, finish: finish}
}

var apply = []string{"terraform", "apply", "-auto-approve", "-no-color"}

// byHand is the usual Makefile. It leaves the last build's objects behind, where tfdev destroys them.
func byHand(l *lab, lines int) contender {
	const binary = "terraform-provider-manual"
	root := l.provider("manual", lines)
	workspace := filepath.Join(root, "testenv")
	platform := runtime.GOOS + "_" + runtime.GOARCH
	plugins := filepath.Join(l.dir, ".terraform.d", "plugins", "terraform.local", "local", "manual", "0.0.1", platform)
	finish := func(goChanged bool) (phases []timing) {
		if goChanged {
			phases = append(phases, timing{"build", l.time(root, "go", "build", "-o", binary)})
			check(os.MkdirAll(plugins, 0o755))
			check(os.Rename(filepath.Join(root, binary), filepath.Join(plugins, binary)))
			check(os.RemoveAll(filepath.Join(workspace, ".terraform.lock.hcl")))
			check(os.RemoveAll(filepath.Join(workspace, "terraform.tfstate")))
			phases = append(phases, timing{"init", l.time(workspace, "terraform", "init")})
		}
		return append(phases, timing{"apply", l.time(workspace, apply...)})
	}
	finish(true)
	return contender{name: "hand recipe", root: root, finish: finish}
}

const devOverrides = `provider_installation {
  dev_overrides {
    "terraform.local/local/%s" = %q
  }
}
`

// overridden returns a provider, and the variable that makes the engine run the build in its bin/.
func overridden(l *lab, name string, lines int) (root, variable string) {
	root = l.provider(name, lines)
	config := filepath.Join(root, "dev.tfrc")
	write(config, fmt.Sprintf(devOverrides, name, filepath.Join(root, "bin")))
	return root, "TF_CLI_CONFIG_FILE=" + config
}

// overriding applies over the old state, so an edit to Create shows nothing.
func overriding(l *lab, lines int) contender {
	root, variable := overridden(l, "overridden", lines)
	finish := func(goChanged bool) (phases []timing) {
		if goChanged {
			phases = append(phases, timing{"build", l.time(root, "go", "build", "-o", "bin/")})
		}
		return append(phases, timing{"apply", l.withEnv(variable).time(filepath.Join(root, "testenv"), apply...)})
	}
	finish(true)
	return contender{name: "dev_overrides", root: root, finish: finish}
}

const airConfig = `[build]
cmd = %q
entrypoint = ["true"]
include_ext = ["go", "tf"]
`

// withAir runs the dev_overrides script on every save, with air's own default delay.
func withAir(l *lab, lines int) contender {
	l.run(l.dir, "go", "install", "github.com/air-verse/air@v1.67.4")
	root, variable := overridden(l, "aired", lines)
	script := fmt.Sprintf("go build -o bin/ && cd testenv && %s %s", variable, strings.Join(apply, " "))
	write(filepath.Join(root, ".air.toml"), fmt.Sprintf(airConfig, script))
	air := l.start(root, "air")
	finish := func(bool) []timing {
		air.await("Apply complete!")
		return nil
	}
	finish(true)
	return contender{name: "air", root: root, pid: air.pid, finish: finish}
}
