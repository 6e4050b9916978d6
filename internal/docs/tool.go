package docs

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// The pages of a new provider are this version's output, so change them together.
const (
	toolPackage = "github.com/hashicorp/terraform-plugin-docs/cmd/tfplugindocs"
	toolVersion = "v0.25.0"
)

// installTool builds tfplugindocs into the user's cache, once. Its code is all internal, so it cannot be linked in.
func installTool(ctx context.Context, r report.Reporter) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "tfdev", "tfplugindocs", toolVersion)
	name := plugin.Platform{OS: runtime.GOOS, Arch: runtime.GOARCH}.Exe("tfplugindocs")
	tool := filepath.Join(dir, name)
	if _, err := os.Stat(tool); err == nil {
		return tool, nil
	}

	defer report.Busy(r, "building tfplugindocs %s, once", toolVersion)()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	stage, err := os.MkdirTemp(dir, "stage-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(stage) }()
	env := project.Env{"GOBIN": stage, "GOFLAGS": "", "GOWORK": "off", "CGO_ENABLED": "0", "GOOS": runtime.GOOS, "GOARCH": runtime.GOARCH}
	install := func() (string, error) {
		return run(ctx, r, stage, env, "go", "install", "-ldflags=-s -w", toolPackage+"@"+toolVersion)
	}
	output, err := install()
	if err != nil {
		// Even with every module at hand, go asks the network whether the tool is deprecated.
		modules, _ := run(ctx, r, stage, env, "go", "env", "GOMODCACHE")
		env["GOPROXY"] = "file:///" + strings.TrimPrefix(filepath.ToSlash(strings.TrimSpace(modules)), "/") + "/cache/download"
		if _, offlineErr := install(); offlineErr != nil {
			return "", failure(ctx, "cannot build tfplugindocs "+toolVersion, output, err, "It is fetched once, like any Go module: check the network and GOPROXY.")
		}
	}
	return tool, os.Rename(filepath.Join(stage, name), tool)
}

func run(ctx context.Context, r report.Reporter, dir string, env project.Env, program string, args ...string) (string, error) {
	r.Report(report.Trace{Text: program + " " + strings.Join(args, " ")})
	cmd := proc.Command(ctx, program, args...)
	cmd.Dir, cmd.Env = dir, project.Environ().With(env).With(project.Env{"PWD": dir}).List()
	output, err := cmd.CombinedOutput()
	r.Report(report.Trace{Text: string(output)})
	return string(output), err
}

// failure shows the end of a tool's output, which is where its error is.
func failure(ctx context.Context, what, output string, cause error, fix string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	const shown = 6
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return &report.Problem{What: what, Detail: cmp.Or(strings.Join(lines[max(0, len(lines)-shown):], "\n"), cause.Error()), Fix: fix}
}
