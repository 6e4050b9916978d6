package proc

import "os"

// An Orphan is a process that has outlived the one that started it.
type Orphan struct {
	ID
	// Program is the path of its executable, even if that has been deleted.
	Program string
	// Group is shared with the others that the same command started. It is 0 on Windows.
	Group int
}

// Orphans lists those whose program tfdev may know.
func Orphans() (found []Orphan) {
	for _, p := range orphansAmong(processes()) {
		if program := executable(p.PID); program != "" {
			found = append(found, Orphan{ID: p.ID, Program: program, Group: p.group})
		}
	}
	return found
}

// orphansAmong knows one by its parent, which on Windows is gone. Elsewhere a parent from another
// process group has adopted it. One that leads a group was set apart on purpose, and does not count.
func orphansAmong(all []process) (orphans []process) {
	running := map[int]process{}
	for _, p := range all {
		if !p.ended {
			running[p.PID] = p
		}
	}
	for _, p := range all {
		parent, parentRuns := running[p.parent]
		withItsStarter := parentRuns && parent.group == p.group
		if !p.ended && !withItsStarter && p.group != p.PID {
			orphans = append(orphans, p)
		}
	}
	return orphans
}

// Kill ends this one process at once, and reports whether it did.
func (id ID) Kill() bool {
	p, err := os.FindProcess(id.PID)
	if err != nil {
		return false
	}
	defer p.Release() //nolint:errcheck // It only frees a handle.
	return id.Alive() && p.Kill() == nil
}
