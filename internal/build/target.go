// Package build compiles a provider.
package build

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A Target is what to compile, and for which platform.
type Target struct {
	project.Source
	project.Build
	Name     string
	Platform plugin.Platform
	// Env is the environment that go starts from.
	Env project.Env
}

// For returns the project's target for a platform.
func For(p *project.Project, platform plugin.Platform) Target {
	return Target{Source: p.Source, Build: p.Settings.Build, Name: p.Name, Platform: platform, Env: project.Environ()}
}

// Environment returns the environment of go for this target.
func (t Target) Environment() project.Env {
	cgo := "0"
	if t.Cgo {
		cgo = "1"
	}
	return t.Env.With(project.Env{"GOOS": t.Platform.OS, "GOARCH": t.Platform.Arch, "CGO_ENABLED": cgo, "PWD": t.Root})
}

// TagFlags returns the flag for the target's build tags. With none, GOFLAGS may still give some.
func (t Target) TagFlags() []string {
	if len(t.Tags) == 0 {
		return nil
	}
	return []string{"-tags=" + strings.Join(t.Tags, ",")}
}

// Compile runs go build with these flags. Compile errors come back as report.Problems.
func (t Target) Compile(ctx context.Context, r report.Reporter, out string, flags ...string) error {
	_, _, err := t.goCommand(ctx, r, "build", append(flags, "-o", out)...)
	return err
}

// goCommand runs a command of go's, such as build, on the provider's main package.
func (t Target) goCommand(
	ctx context.Context, r report.Reporter, verb string, flags ...string,
) (stdout, stderr []byte, err error) {
	return run(ctx, r, t.Root, t.Environment(), t.goArguments(verb, flags))
}

func (t Target) goArguments(verb string, flags []string) []string {
	return slices.Concat([]string{"go", verb}, t.TagFlags(), flags, []string{t.Main})
}

// run runs go or one of its tools in dir, and turns a failure's output into problems.
func run(
	ctx context.Context, r report.Reporter, dir string, env project.Env, argv []string,
) (stdout, stderr []byte, err error) {
	return runWith(ctx, r, dir, env, argv, new(bytes.Buffer))
}

// An errorOutput takes a program's standard error.
type errorOutput interface {
	io.Writer
	Bytes() []byte
}

func runWith(
	ctx context.Context, r report.Reporter, dir string, env project.Env, argv []string, errOut errorOutput,
) (stdout, stderr []byte, err error) {
	r.Report(report.Trace{Text: strings.Join(argv, " ")})
	var out bytes.Buffer
	cmd := proc.Command(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, env.List()
	cmd.Stdout, cmd.Stderr = &out, errOut
	err = cmd.Run()
	switch {
	case ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, nil, &report.Problem{What: "cannot find the go program", Fix: "Install Go, and put it on PATH."}
	case err != nil && argv[0] == "go":
		return nil, nil, Problems(dir, string(errOut.Bytes()), err)
	case err != nil:
		// The compiler itself writes its errors to standard output.
		return nil, nil, Problems(dir, out.String()+string(errOut.Bytes()), err)
	}
	return out.Bytes(), errOut.Bytes(), nil
}
