package service_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfdev/tfdev/internal/e2e"
)

// The stories have testdata/server on PATH, and a free address of their own in $ADDRESS.
func TestStories(t *testing.T) {
	e2e.Tfdev(t)
	bin := t.TempDir()
	build := exec.Command("go", "build", "-buildvcs=false", "-o", bin, "./testdata/server")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	e2e.Run(t, e2e.Options{
		Setup: func(env *testscript.Env) error {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				return err
			}
			env.Setenv("ADDRESS", listener.Addr().String())
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			// A story that fails must not leave its service running.
			env.Defer(func() { e2e.Kill(e2e.ProcessesIn(filepath.Join(env.WorkDir, "data"))...) })
			return listener.Close()
		},
	})
}
