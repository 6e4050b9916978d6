package packaging

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// Flags are those of the provider's own build, since the plugin holds the same code.
type Flags struct {
	// Tags add to those of the settings. Go are further flags for go build.
	Tags, Go []string
	Ldflags  string
}

// target is one of the module's programs. The package and the release build it alike, and so share go's cache.
func (m module) target(program string, platform plugin.Platform) build.Target {
	return build.Target{
		Source:   project.Source{Root: m.dir, Module: m.path(), Main: "./" + program},
		Build:    project.Build{Tags: slices.Concat(m.project.Settings.Build.Tags, m.flags.Tags)},
		Platform: platform,
		// The bridge may need a newer Go than the provider does, and actions/setup-go sets GOTOOLCHAIN=local.
		// A go.work of the provider's would not list this module.
		Env: project.Environ().With(project.Env{"GOTOOLCHAIN": "auto", "GOWORK": "off"}),
	}.Portable()
}

// goCommand is go in a folder, with the environment of a target.
func (m module) goCommand(ctx context.Context, t build.Target, dir string, args ...string) *exec.Cmd {
	m.reporter.Report(report.Trace{Text: "go " + strings.Join(args, " ")})
	cmd := proc.Command(ctx, "go", args...)
	cmd.Dir, cmd.Env = dir, t.Environment().With(project.Env{"PWD": dir}).List()
	return cmd
}

// tidy fetches what the module in a folder needs, and completes its go.mod and go.sum.
func (m module) tidy(ctx context.Context, dir string) error {
	out, err := m.goCommand(ctx, m.target(pluginDir, plugin.Host), dir, "mod", "tidy").CombinedOutput()
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return &report.Problem{What: "cannot find the go program", Fix: "Install Go, and put it on PATH."}
	}
	problems := build.Problems(dir, string(out), err)
	if problems[0].File == "" {
		problems[0].What = "go mod tidy failed in " + dir
		problems[0].Fix = "It needs to reach Go's module proxy. Mend the cause, and run this again."
	}
	return problems
}

// build makes one of the module's programs.
func (m module) build(ctx context.Context, program string, platform plugin.Platform, out string) error {
	t := m.target(program, platform)
	m.compileWithProgress(ctx, t)
	ldflags := fmt.Sprintf("%s -X %s.Version=%s", m.flags.Ldflags, m.path(), m.version)
	err := t.Static(ctx, m.reporter, out, ldflags, m.flags.Go...)
	if err == nil || ctx.Err() != nil {
		return err
	}
	return errors.Join(&report.Problem{
		What: fmt.Sprintf("the Pulumi module's %s does not build for %s", program, platform),
		Fix:  "Correct the code. If the fault is in the bridge, upgrade that with `go get` in the module's folder.",
	}, err)
}

// compileWithProgress fills go's cache, and counts the packages as it goes: the bridge has well over a thousand.
// It leaves any error for the build to report.
func (m module) compileWithProgress(ctx context.Context, t build.Target) {
	list := func(more ...string) *exec.Cmd {
		// With -trimpath, these are the very packages that the static build needs.
		args := slices.Concat([]string{"list", "-deps", "-trimpath", "-buildvcs=false"}, t.TagFlags(), m.flags.Go, more)
		return m.goCommand(ctx, t, m.dir, append(args, t.Main)...)
	}
	stale, _ := list("-f={{if .Stale}}.{{end}}").Output()
	total := bytes.Count(stale, []byte("."))
	const worthCounting = 20
	if total < worthCounting {
		return
	}
	cmd := list("-export", "-v")
	names, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		return
	}
	done := func() {}
	for count, lines := 0, bufio.NewScanner(names); lines.Scan(); count++ {
		if count%worthCounting == 0 {
			next := report.Building(m.reporter, "Pulumi's bridge for %s (%d of %d packages)", t.Platform, count, total)
			done()
			done = next
		}
	}
	_ = cmd.Wait()
	done()
}
