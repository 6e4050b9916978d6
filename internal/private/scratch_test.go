package private

import (
	"os"
	"testing"
)

func TestASweepTakesOnlyWhatIsDead(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	alive, err := NewTemp()
	if err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	dead, err := NewTemp()
	if err != nil {
		t.Fatal(err)
	}
	// That is all that the end of its process does.
	if err := dead.lock.Unlock(); err != nil {
		t.Fatal(err)
	}
	// Its maker is about to take the lock.
	starting, err := os.MkdirTemp("", tempPrefixes[0])
	if err != nil {
		t.Fatal(err)
	}
	SweepTemp()
	for dir, want := range map[string]bool{alive.Dir: true, dead.top: false, starting: true} {
		if _, err := os.Stat(dir); (err == nil) != want {
			t.Errorf("%s is there: %t, want %t", dir, err == nil, want)
		}
	}
}
