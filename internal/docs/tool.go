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

// anyToolchain lets go fetch the version that the tool needs. The provider's may be older,
// and actions/setup-go sets GOTOOLCHAIN=local.
var anyToolchain = project.Env{"GOTOOLCHAIN": "auto"}

// installTool builds tfplugindocs into the user's cache, once. Its code is all internal, so it cannot be linked in.
func installTool(ctx context.Context, r report.Reporter) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "tfdev", "tfplugindocs", toolVersion)
	name := plugin.Host.Exe("tfplugindocs")
	tool := filepath.Join(dir, name)
	if _, err := os.Stat(tool); err == nil {
		return tool, nil
	}

	defer report.Building(r, "tfplugindocs %s, once", toolVersion)()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	stage, err := os.MkdirTemp(dir, "stage-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(stage) }()
	if err := goInstall(ctx, r, stage); err != nil {
		return "", err
	}
	return tool, os.Rename(filepath.Join(stage, name), tool)
}

// goInstall builds the tool into dir, for this machine, whatever the provider's own build is set to.
func goInstall(ctx context.Context, r report.Reporter, dir string) error {
	env := project.Env{
		"GOBIN":       dir,
		"GOFLAGS":     "",
		"GOWORK":      "off",
		"CGO_ENABLED": "0",
		"GOOS":        runtime.GOOS,
		"GOARCH":      runtime.GOARCH,
	}.With(anyToolchain)
	args := []string{"install", "-ldflags=-s -w", toolPackage + "@" + toolVersion}
	output, err := run(ctx, r, dir, env, "go", args...)
	if err == nil {
		return nil
	}
	// Even with every module at hand, go asks the network whether the tool is deprecated. Its cache can answer too.
	cache, _ := run(ctx, r, dir, env, "go", "env", "GOMODCACHE")
	env["GOPROXY"] = "file:///" + strings.TrimPrefix(filepath.ToSlash(strings.TrimSpace(cache)), "/") + "/cache/download"
	if _, offlineErr := run(ctx, r, dir, env, "go", args...); offlineErr != nil {
		const fix = "It is fetched once, like any Go module, with a newer Go if it needs one: " +
			"check the network and GOPROXY."
		return failure(ctx, "cannot build tfplugindocs "+toolVersion, output, err, fix)
	}
	return nil
}

// run returns all that a program printed. env adds to tfdev's own environment.
func run(
	ctx context.Context, r report.Reporter, dir string, env project.Env, program string, args ...string,
) (string, error) {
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
	tail := strings.Join(lines[max(0, len(lines)-shown):], "\n")
	return &report.Problem{What: what, Detail: cmp.Or(tail, cause.Error()), Fix: fix}
}
