package edit

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfdev/tfdev/internal/report"
)

// A change is the sum of what a plan's steps did to one file.
type change struct {
	from, to      string // from is empty for a new file, and to for a deleted one
	before, after []byte
	mode          fs.FileMode
}

func (c change) creates() bool      { return c.from == "" }
func (c change) deletes() bool      { return c.to == "" }
func (c change) staysInPlace() bool { return c.from == c.to }

// vacates reports whether the file leaves the path that it has on disk.
func (c change) vacates() bool { return !c.creates() && !c.staysInPlace() }

// changes leaves out a file that ends as it began.
func (p *Plan) changes() []change {
	var changes []change
	for _, e := range p.touched {
		var c change
		if e.before != nil {
			c.from, c.before, c.mode = e.before.Path, e.before.encode(), e.before.mode
		}
		if e.after != nil {
			c.to, c.after, c.mode = e.after.Path, e.after.encode(), e.after.mode
		}
		if !c.staysInPlace() || !bytes.Equal(c.before, c.after) {
			changes = append(changes, c)
		}
	}
	return changes
}

func vacatedPaths(changes []change) map[string]bool {
	vacated := map[string]bool{}
	for _, c := range changes {
		if c.vacates() {
			vacated[c.from] = true
		}
	}
	return vacated
}

// Paths lists, sorted, the files that Apply writes or deletes.
func (p *Plan) Paths() []string {
	paths := []string{}
	for _, c := range p.changes() {
		paths = append(paths, cmp.Or(c.to, c.from))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Diff shows the plan as a unified diff, with git's headers for new, deleted and moved files.
func (p *Plan) Diff() string {
	var b strings.Builder
	for _, c := range p.changes() {
		fmt.Fprintf(&b, "diff --git a/%s b/%s\n", cmp.Or(c.from, c.to), cmp.Or(c.to, c.from))
		oldLabel, newLabel := "a/"+c.from, "b/"+c.to
		switch {
		case c.creates():
			oldLabel = "/dev/null"
			b.WriteString("new file mode 100644\n")
		case c.deletes():
			newLabel = "/dev/null"
			b.WriteString("deleted file mode 100644\n")
		case !c.staysInPlace():
			fmt.Fprintf(&b, "rename from %s\nrename to %s\n", c.from, c.to)
		}
		b.WriteString(udiff.Unified(oldLabel, newLabel, string(c.before), string(c.after)))
	}
	return b.String()
}

// Check refuses a plan that would overwrite or delete anything that it has not read. Apply checks again.
func (p *Plan) Check() error { return p.check(p.changes()) }

func (p *Plan) check(changes []change) error {
	vacated := vacatedPaths(changes)
	for _, c := range changes {
		needsFreePath := !c.deletes() && !c.staysInPlace() && !vacated[c.to]
		if needsFreePath && Exists(p.onDisk(c.to)) {
			return alreadyExists(c.to)
		}
		if c.creates() {
			continue
		}
		now, err := os.ReadFile(p.onDisk(c.from))
		if err != nil || !bytes.Equal(now, c.before) {
			return &report.Problem{What: c.from + " changed while the edits were worked out", Fix: "run the command again"}
		}
	}
	return nil
}
