package build

import (
	"bytes"
	"debug/macho"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

func TestAStaticBuildForMacOSHasAUUIDAndNoTraceOfItsFolder(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the runtime for another system")
	}
	compile := func() []byte {
		dir := t.TempDir()
		target := Target{
			Source:   project.Source{Root: dir, Main: "."},
			Platform: plugin.Platform{OS: "darwin", Arch: "arm64"},
			Env:      project.Environ(),
		}
		out := filepath.Join(dir, "out")
		err := errors.Join(
			os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/p\n\ngo 1.24\n"), 0o644),
			os.WriteFile(filepath.Join(dir, "main.go"), []byte("package main\nfunc main() {}\n"), 0o644),
			target.Static(t.Context(), report.Discard, out, ""),
		)
		binary, readErr := os.ReadFile(out)
		if err := errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		return binary
	}
	binary := compile()
	if !bytes.Equal(binary, compile()) {
		t.Error("two folders give different bytes")
	}
	file, err := macho.NewFile(bytes.NewReader(binary))
	if err != nil {
		t.Fatal(err)
	}
	const uuidCommand = 0x1b
	if !slices.ContainsFunc(file.Loads, func(l macho.Load) bool { return file.ByteOrder.Uint32(l.Raw()) == uuidCommand }) {
		t.Error("it has no LC_UUID")
	}
}
