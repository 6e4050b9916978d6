package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

func watching(l *lab, s subject, label string, flags ...string) contender {
	p := s.create(l, "watched")
	// Each has a plugin path of its own, as their providers have one name.
	argv := []string{"env", "HOME=" + filepath.Dir(p.root), "tfdev", "watch", "--json"}
	watch := l.start(p.root, append(argv, flags...)...)
	var focused bool
	finish := func(goChanged bool) []timing {
		var cycle struct {
			Phases             []timing
			Destroyed, Changes []json.RawMessage
			Focused            bool
		}
		line := watch.await(`"type":"cycle"`)
		check(json.Unmarshal([]byte(line), &cycle))
		destroyedAll := len(cycle.Destroyed) == len(cycle.Changes)
		if len(cycle.Changes) == 0 || destroyedAll != goChanged {
			panic("the cycle did not do its work: " + line)
		}
		focused = cycle.Focused
		return cycle.Phases
	}
	rest := func() {
		if focused {
			watch.await(`"type":"installed"`)
		}
	}
	finish(false)
	return contender{provider: p, label: label, pid: watch.pid, finish: finish, rest: rest}
}

var apply = []string{"terraform", "apply", "-auto-approve", "-no-color"}

// byHand is the usual Makefile. It leaves the last build's objects behind, where tfdev destroys them.
func byHand(l *lab, s subject) contender {
	p := s.create(l, "manual")
	root, binary := p.root, "terraform-provider-"+p.name
	workspace := filepath.Join(root, "testenv")
	platform := runtime.GOOS + "_" + runtime.GOARCH
	plugins := filepath.Join(l.dir, ".terraform.d", "plugins", "terraform.local", "local", p.name, "0.0.1", platform)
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
	return contender{provider: p, label: "hand recipe", finish: finish}
}

const devOverrides = `provider_installation {
  dev_overrides {
    "terraform.local/local/%s" = %q
  }
}
`

// overridden returns a provider, and the variable that makes the engine run the build in its bin/.
func overridden(l *lab, name string, s subject) (p provider, variable string) {
	p = s.create(l, name)
	config := filepath.Join(p.root, "dev.tfrc")
	write(config, fmt.Sprintf(devOverrides, name, filepath.Join(p.root, "bin")))
	return p, "TF_CLI_CONFIG_FILE=" + config
}

// overriding applies over the old state, so an edit to Create shows nothing.
func overriding(l *lab, s subject) contender {
	p, variable := overridden(l, "overridden", s)
	root := p.root
	finish := func(goChanged bool) (phases []timing) {
		if goChanged {
			phases = append(phases, timing{"build", l.time(root, "go", "build", "-o", "bin/")})
		}
		return append(phases, timing{"apply", l.withEnv(variable).time(filepath.Join(root, "testenv"), apply...)})
	}
	finish(true)
	return contender{provider: p, label: "dev_overrides", finish: finish}
}

const airConfig = `[build]
cmd = %q
entrypoint = ["true"]
include_ext = ["go", "tf"]
`

// withAir runs the dev_overrides script on every save, with air's own default delay.
func withAir(l *lab, s subject) contender {
	l.run(l.dir, "go", "install", "github.com/air-verse/air@v1.67.4")
	p, variable := overridden(l, "aired", s)
	root := p.root
	script := fmt.Sprintf("go build -o bin/ && cd testenv && %s %s", variable, strings.Join(apply, " "))
	write(filepath.Join(root, ".air.toml"), fmt.Sprintf(airConfig, script))
	air := l.start(root, "air")
	finish := func(bool) []timing {
		air.await("Apply complete!")
		return nil
	}
	finish(true)
	return contender{provider: p, label: "air", pid: air.pid, finish: finish}
}
