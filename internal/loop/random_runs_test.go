package loop

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tfdev/tfdev/internal/e2e"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/status"
)

func (w *walk) program(name string, args ...string) *e2e.Process {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = w.root, w.env
	p, err := e2e.Start(cmd, false)
	w.check(err)
	return p
}

func (w *walk) tfdev(args ...string) *e2e.Process {
	return w.program(e2e.Tfdev(w), append([]string{"--json", "--verbose"}, args...)...)
}

// ends waits for a program, which must end with one of the codes.
func (w *walk) ends(p *e2e.Process, codes ...int) (output string) {
	output, code, err := p.Wait()
	w.check(err)
	w.read(output)
	if !slices.Contains(codes, code) {
		w.check(fmt.Errorf("%s ended with code %d", p.Cmd, code))
	}
	return output
}

func (w *walk) start() {
	w.watch = w.tfdev("watch")
	w.await(-1)
}

// anyName stands for an object that tfdev warned of, and could not name.
const anyName = "*"

// read takes in some output, and returns the cycle that it ends, if any.
func (w *walk) read(output string) (cycle *report.Cycle) {
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, `{"type":"trace","text":"/`) {
			w.history.WriteString(line)
		}
		if strings.HasPrefix(line, `{"type":"cycle"`) && strings.HasSuffix(line, "\n") {
			w.check(json.Unmarshal([]byte(line), &cycle))
		}
		var problem report.Problem
		if json.Unmarshal([]byte(line), &problem) != nil || !strings.Contains(problem.What, "that no state holds") {
			continue
		}
		for _, object := range problem.Objects {
			w.named[nameAt(object)] = true
		}
	}
	return cycle
}

// nameAt returns the name of the object in a text that starts with its address.
func nameAt(text string) string {
	address, _, _ := strings.Cut(text, " ")
	if !strings.Contains(address, ".") {
		return anyName
	}
	return strings.Trim(filepath.Ext(address), "._")
}

// finish reads until the cycle ends, or for so many lines if that is not negative.
func (w *walk) finish(lines int) (cycle *report.Cycle) {
	for ; lines != 0 && cycle == nil; lines-- {
		line, err := w.watch.Await(`.*\n`)
		w.check(err)
		cycle = w.read(line)
	}
	return cycle
}

// await is finish, and checks the cycle if it ends.
func (w *walk) await(lines int) *report.Cycle {
	cycle := w.finish(lines)
	if cycle == nil {
		return nil
	}
	held := w.audit()
	switch {
	case !cycle.OK && !w.broken && w.failing == "" && len(w.unproven()) == 0:
		w.check(fmt.Errorf("the cycle failed for no reason"))
	case cycle.OK && !slices.Equal(held, w.wanted()):
		w.check(fmt.Errorf("the service holds %q, want %q", held, w.wanted()))
	}
	return cycle
}

// unproven names the objects that a kill has cost tfdev its claim to, and those that they need.
func (w *walk) unproven() map[string]bool {
	var s status.Status
	w.check(json.Unmarshal([]byte(w.ends(w.tfdev("status"), 0)), &s))
	names := map[string]bool{}
	for _, o := range s.Objects {
		if o.Origin == ledger.Unproven {
			w.note("unproven object")
			names[nameAt(o.Address)], names["a"] = true, true
		}
	}
	return names
}

func (w *walk) interrupt() {
	w.await(w.random.IntN(30))
	signal := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, os.Kill, os.Kill, os.Kill}[w.random.IntN(6)]
	w.note(signal.String())
	w.stop(signal)
	if signal != os.Kill {
		w.audit()
	}
	if w.random.IntN(4) == 0 && w.failing == "" {
		w.reset()
	}
	w.start()
}

func (w *walk) stop(signal os.Signal) {
	w.check(w.watch.Cmd.Process.Signal(signal))
	if signal == os.Kill {
		w.ends(w.watch, -1)
		w.check(e2e.KillAllIn(w.dir))
		return
	}
	w.ends(w.watch, 130)
	if left := e2e.ProcessesIn(w.dir); len(left) > 0 {
		w.check(fmt.Errorf("it left the processes %v", left))
	}
}

func (w *walk) reset() {
	w.note("reset")
	w.ends(w.tfdev("reset"), 0)
	w.audit()
}
