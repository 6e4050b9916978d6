package engine

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestOnlyASetupActionsWrapperIsPassedOver(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a wrapper has no .exe there, so it is never found")
	}
	dir := t.TempDir()
	tofu, terraform := filepath.Join(dir, "tofu"), filepath.Join(dir, "terraform")
	if err := os.WriteFile(tofu+"-bin", nil, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TERRAFORM_CLI_PATH", "")
	for _, c := range []struct{ variable, path, want string }{
		{dir + "/", tofu, tofu + "-bin"},
		{dir, terraform, terraform},
		{"", tofu, tofu},
	} {
		t.Setenv("TOFU_CLI_PATH", c.variable)
		if got := unwrapped(c.path); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
