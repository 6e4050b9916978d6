package workspace

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Reads is what an apply reads that a person may edit.
type Reads struct {
	// Modules are the folders of the workspace and its local modules.
	Modules []string
	// Files are the files of variable values and the data files.
	Files []string

	dir   string
	state *tfstate.State
}

func (s *Session) noteReads() {
	reads := Reads{Files: s.Config.DataFiles(), dir: s.Files.Dir, state: s.State}
	for _, m := range s.Config.Modules {
		if !m.Remote {
			reads.Modules = append(reads.Modules, m.Dir)
		}
	}
	for _, v := range s.Vars {
		if v.File != "" {
			reads.Files = append(reads.Files, v.File)
		}
	}
	s.Reads = reads
}

// Written reports whether a file is the apply's own work: some object has both its path and its content.
func (r Reads) Written(path string) bool {
	return r.state != nil && slices.ContainsFunc(r.state.Objects, func(o *tfstate.Object) bool {
		values := tfstate.Leaves(o.Attributes)
		if !slices.ContainsFunc(values, func(value string) bool { return filepath.Clean(project.Abs(r.dir, value)) == path }) {
			return false
		}
		content, err := os.ReadFile(path)
		return err == nil && slices.Contains(values, string(content))
	})
}
