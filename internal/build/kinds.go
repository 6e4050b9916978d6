package build

import (
	"context"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// developmentFlags are those of a Builder's builds.
func (t Target) developmentFlags() []string {
	return []string{
		"-buildvcs=false",
		// Optimisation is off for the provider's own packages only: for its dependencies that would need a second cache.
		"-gcflags=" + t.Module + "/...=-N -l -dwarf=false",
		// The fixed build id makes the binary depend on the code alone. Stripping keeps the line numbers of panics.
		"-ldflags=-s -w -buildid=tfdev " + t.Ldflags,
	}
}

// Debuggable makes a build with debug information and real paths, and the provider's own packages unoptimised.
func (t Target) Debuggable(ctx context.Context, r report.Reporter, out string) error {
	return t.Compile(ctx, r, out,
		"-trimpath=false",
		"-buildvcs=false",
		"-gcflags="+t.Module+"/...=-N -l",
		"-ldflags="+t.Ldflags+" -s=false -w=false",
	)
}

// Static makes a build to hand to others: stripped, with no need of a C library, and the same bytes
// from the same source on any machine. flags are further ones for go build.
func (t Target) Static(ctx context.Context, r report.Reporter, out, ldflags string, flags ...string) error {
	// The build id stays: it depends on no path, and the linker makes from it the UUID that macOS looks for.
	static := []string{"-trimpath", "-buildvcs=false", "-ldflags=-s -w " + ldflags}
	return t.Portable().Compile(ctx, r, out, append(static, flags...)...)
}

// Portable is the target as Static builds it.
func (t Target) Portable() Target {
	t.Cgo = false
	// The oldest processors of each kind, whatever this machine's go is set to. The registries' arm is version 6.
	t.Env = t.Env.With(project.Env{"GOAMD64": "v1", "GOARM": "6", "GOARM64": "v8.0", "GO386": "sse2"})
	return t
}
