package workspace

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/tfconf"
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

func readsOf(config *tfconf.Config) Reads {
	reads := Reads{Files: config.DataFiles(), dir: config.Dir}
	for _, m := range config.Modules {
		if !m.Remote {
			reads.Modules = append(reads.Modules, m.Dir)
		}
	}
	for _, v := range config.Vars {
		if v.File != "" {
			reads.Files = append(reads.Files, v.File)
		}
	}
	return reads
}

// Written reports whether a file is the apply's own work: some object has both its path and its content.
func (r Reads) Written(path string) bool {
	namesFile := func(value string) bool { return filepath.Clean(project.Abs(r.dir, value)) == path }
	return r.state != nil && slices.ContainsFunc(r.state.Objects, func(o *tfstate.Object) bool {
		values := tfstate.Leaves(o.Attributes)
		if !slices.ContainsFunc(values, namesFile) {
			return false
		}
		content, err := os.ReadFile(path)
		return err == nil && slices.Contains(values, string(content))
	})
}
