package proc

import (
	"os/exec"
	"time"
)

// An ID names one process for good. A number alone does not, as the system gives it out again.
type ID struct {
	PID int `json:"pid"`
	// Birth is when the process started, in the system's own terms.
	Birth string `json:"birth"`
}

// A process is what the system says of one.
type process struct {
	ID
	// group is 0 on Windows, which does not tell.
	parent, group int
	// ended says that only its exit code is left, for its parent to collect.
	ended bool
}

// Alive reports whether the process still runs.
func (id ID) Alive() bool {
	p, err := inspect(id.PID)
	return err == nil && p.ID == id && !p.ended
}

// Launch starts a program that neither Ctrl+C nor the end of tfdev or of its terminal will stop. Wait for cmd.
func Launch(cmd *exec.Cmd) (ID, error) {
	cmd.SysProcAttr = independent()
	if err := cmd.Start(); err != nil {
		return ID{}, err
	}
	p, err := inspect(cmd.Process.Pid)
	if err != nil {
		_ = cmd.Process.Kill() // Nobody could find it again.
		_ = cmd.Wait()
	}
	return p.ID, err
}

// Stop ends a program from Launch and all that it started, by force once the grace is over. It reports whether
// they are gone. The program must be alive, or have been a moment ago: only then are those under its number its own.
func (id ID) Stop(grace time.Duration) (gone bool) {
	const afterKill = 5 * time.Second
	p, err := inspect(id.PID)
	numberIsReused := err == nil && p.ID != id
	// To kill, the groups 0 and 1 mean tfdev's own, and everyone's.
	if numberIsReused || id.PID <= 1 {
		return true
	}
	askToEnd(id.PID)
	if id.awaitEnd(grace) {
		return true
	}
	killAll(id.PID)
	return id.awaitEnd(afterKill)
}

func (id ID) awaitEnd(limit time.Duration) bool {
	for deadline := time.Now().Add(limit); id.Alive() || groupRuns(id.PID); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func groupRuns(group int) bool {
	for _, p := range processes() {
		if p.group == group && !p.ended {
			return true
		}
	}
	return false
}
