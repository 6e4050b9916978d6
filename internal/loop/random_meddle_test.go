package loop

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/e2e"
)

// meddle stops watch after a good cycle, does something to the state by hand, and starts it again.
func (w *walk) meddle() {
	w.stop(os.Interrupt)
	present := w.state().Raw
	switch n := w.random.IntN(6); {
	case n == 0:
		w.copyWorkspace()
	case n == 1 && w.older != nil && !bytes.Equal(w.older, present):
		w.swapState()
		present = nil
	case n == 2:
		w.note("import of an id that is in the state")
		w.importAs(keptObject{w.state().Find(w.address("steady")).ID(), "steady"})
	default:
		name := fmt.Sprint("x", w.stamp)
		w.save("api/"+name+"-1.json", fmt.Sprintf(`{"name":%q}`, name))
		w.importAs(keptObject{name + "-1", name})
	}
	w.older = present
	w.start()
}

func (w *walk) importAs(o keptObject) {
	block := fmt.Sprint("k", w.stamp)
	w.kept[block] = o
	w.saveConfig()
	if w.random.IntN(2) == 0 {
		w.note("import by tfdev")
		w.ends(w.tfdev("tf", "import", w.address(block), o.id), 0)
	} else {
		w.note("import by the plain engine")
		w.ends(w.program(e2e.EnginePath(w.engine), "-chdir=testenv", "import", w.address(block), o.id), 0)
	}
}

// resetInVain runs a reset that must destroy nothing.
func (w *walk) resetInVain(dir string) {
	before := e2e.Objects(w.api)
	w.ends(w.tfdev("reset", "--workspace", dir), 1)
	if after := e2e.Objects(w.api); !maps.Equal(before, after) {
		w.check(fmt.Errorf("a reset in %s left %v of %v", dir, after, before))
	}
}

func (w *walk) copyWorkspace() {
	w.note("copied workspace")
	dir := filepath.Join(w.root, "copy")
	w.ends(w.program("cp", "-R", w.dir, dir), 0)
	w.resetInVain(dir)
	w.check(os.RemoveAll(dir))
}

// swapState puts an older state in place. Once tfdev has named all that it lacks, the walk starts afresh.
func (w *walk) swapState() {
	w.note("older state")
	w.save("testenv/terraform.tfstate", string(w.older))
	w.resetInVain(w.dir)
	for block, o := range w.kept {
		w.named[o.name] = w.named[o.name] || w.named[block]
	}
	clear(w.kept)
	w.audit()
	w.ends(w.tfdev("reset", "--forget", "--yes"), 0)
	for id := range e2e.Objects(w.api) {
		if id != "old-1" {
			w.check(os.Remove(filepath.Join(w.api, id+".json")))
		}
	}
	w.saveConfig()
}
