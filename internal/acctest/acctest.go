// Package acctest runs a provider's acceptance tests on either engine.
package acctest

import (
	"bufio"
	"context"
	"runtime"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A Job is one run of go test.
type Job struct {
	Project  *project.Project
	Engine   *engine.Engine
	Env      project.Env
	Reporter report.Reporter
	// Pattern is for -run; empty means every test.
	Pattern string
	// Args go to go test after tfdev's own, so they win.
	Args []string
}

// Run runs the tests and reports each. It fails if one fails, or if none ran.
// When ctx ends, the tests that are running get to destroy their objects first.
func (j Job) Run(ctx context.Context) error {
	patient, stop := context.WithCancel(proc.Patient(ctx))
	defer stop()
	args := j.args()
	j.Reporter.Report(report.Trace{Text: "go " + strings.Join(args, " ")})
	cmd := proc.Command(patient, "go", args...)
	cmd.Dir, cmd.Env = j.Project.Root, j.environment().List()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return &report.Problem{What: "cannot start go test", Detail: err.Error(), Fix: "Install Go, and put it on PATH."}
	}

	lines := make(chan []byte)
	go func() {
		defer close(lines)
		// Not a Scanner: a test may print a line of any length.
		for reader := bufio.NewReader(stdout); ; {
			line, err := reader.ReadBytes('\n')
			if lines <- line; err != nil {
				return
			}
		}
	}()

	t := newTally(j)
	for interrupt, open := ctx.Done(), true; open; {
		var line []byte
		select {
		case line, open = <-lines:
			t.read(line)
		case <-interrupt:
			if interrupt = nil; len(t.running) > 0 {
				report.Notef(j.Reporter, "waiting for %s to clean up; interrupt again to stop now", strings.Join(t.running, ", "))
			}
			if t.paused > 0 && len(t.running) > 0 {
				report.Notef(j.Reporter, "go test cannot be kept from starting the %s in its queue, so those are waited for too", report.Count(t.paused, "parallel test"))
			}
		}
		if ctx.Err() != nil && len(t.running) == 0 {
			t.stopped = true
			stop()
		}
	}
	err = cmd.Wait()
	return t.finish(ctx, j, stderr.String(), err)
}

func (j Job) args() []string {
	args := []string{"test", "-json", "-count=1", "-timeout=2h", "-fullpath"}
	if tags := slices.Concat(j.Project.Settings.Build.Tags, j.Project.Settings.Test.Tags); len(tags) > 0 {
		args = append(args, "-tags="+strings.Join(tags, ","))
	}
	if j.Pattern != "" {
		args = append(args, "-run="+j.Pattern)
	}
	if !namesPackages(j.Args) {
		args = append(args, "./...")
	}
	return append(args, j.Args...)
}

// namesPackages tells ./internal/x from a flag's value, as in -coverprofile ./c.out.
func namesPackages(args []string) bool {
	switches := []string{"-v", "-race", "-short", "-failfast", "-cover", "-x"}
	for i, arg := range args {
		if arg == "-args" {
			break
		}
		isValue := i > 0 && strings.HasPrefix(args[i-1], "-") && !strings.Contains(args[i-1], "=") && !slices.Contains(switches, args[i-1])
		if !strings.HasPrefix(arg, "-") && !isValue {
			return true
		}
	}
	return false
}

func (j Job) environment() project.Env {
	defaults := project.Env{"CHECKPOINT_DISABLE": "1"}
	if j.Engine.Kind == engine.Tofu {
		// The test libraries offer the provider at Terraform's default address, which OpenTofu never asks for.
		defaults["TF_ACC_PROVIDER_HOST"], defaults["TF_ACC_PROVIDER_NAMESPACE"] = j.Engine.Kind.Host(), "hashicorp"
	}
	target := build.For(j.Project, plugin.Platform{OS: runtime.GOOS, Arch: runtime.GOARCH})
	target.Cgo = target.Cgo || slices.Contains(j.Args, "-race")
	// Each test has a folder of its own, which these would send elsewhere.
	target.Env = defaults.With(j.Env.Without("TF_WORKSPACE", "TF_DATA_DIR", "TF_ACC_TERRAFORM_VERSION"))
	return target.Environment().With(project.Env{"TF_ACC": "1", "TF_ACC_TERRAFORM_PATH": j.Engine.Path})
}
