package e2e

import (
	"os"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// Golden fails unless a file has this content. Under -update, it writes the file.
func Golden(t testing.TB, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("%s is stale; run this test with -update:\n%s", path, udiff.Unified("file", "code", string(got), want))
	}
}
