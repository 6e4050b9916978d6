package store

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
)

func TestALockThatFailsIsNotHeld(t *testing.T) {
	dir := t.TempDir()
	inTheWay := filepath.Join(dir, private.Name, "holder")
	if err := os.MkdirAll(inTheWay, 0o700); err != nil {
		t.Fatal(err)
	}
	if _, err := Lock(t.Context(), dir, "watch", report.Discard); err == nil {
		t.Fatal("the holder's name was written over a folder")
	}
	if err := os.Remove(inTheWay); err != nil {
		t.Fatal(err)
	}

	// With this context, a wait fails at once.
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	unlock, err := Lock(impatient, dir, "watch", report.Discard)
	if err != nil {
		t.Fatalf("the next cycle waits for the failed one: %v", err)
	}
	if err := unlock(); err != nil {
		t.Error(err)
	}
}
