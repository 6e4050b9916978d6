//go:build linux || darwin

package proc

import (
	"bufio"
	"os/exec"
	"testing"
	"time"
)

// launch starts a script, and waits for its first line.
func launch(t *testing.T, script string) ID {
	cmd := exec.Command("sh", "-c", script)
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	id, err := Launch(cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		id.Stop(0)
		_ = cmd.Wait()
	})
	bufio.NewScanner(out).Scan()
	return id
}

func TestStopSparesAProcessThatOnlyHasTheNumber(t *testing.T) {
	id := launch(t, "echo; sleep 600")
	earlier := ID{PID: id.PID, Birth: "earlier"}
	if earlier.Alive() || !earlier.Stop(0) || !id.Alive() {
		t.Error("a process was taken for an earlier one with its number")
	}
}

func TestStopTakesAChildThatWillNotEnd(t *testing.T) {
	id := launch(t, `(trap "" TERM; echo; sleep 600) & wait`)
	// Nobody has collected the exit code yet, which must not count as running.
	if !id.Stop(50*time.Millisecond) || id.Alive() || groupRuns(id.PID) {
		t.Error("something still runs")
	}
}
