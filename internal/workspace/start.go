package workspace

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// started is what Start last wrote in a workspace, so that it can tell its own files from the user's edits.
type started struct {
	private.Format
	Files digests `json:"files"`
}

// digests stand for the files of a folder, by name.
type digests map[string]string

const startedFile = "example.json"

const gitignore = `# A state holds its objects' secrets in clear.
*.tfstate
*.tfstate.*
.terraform/
`

// Start makes the project's workspace from an example, which is a folder or one file, and adds the blocks that
// it lacks. In a workspace that it has started before, it replaces its own files, and never an edit of the user's.
func Start(p *project.Project, example string) error {
	files, err := exampleFiles(p, example)
	if err != nil {
		return err
	}
	record := filepath.Join(p.Workspace, private.Name, startedFile)
	last, _ := private.Load[started](record) // Without one, every file is the user's.
	wanted := digests{}
	for name, content := range files {
		wanted[name] = private.Digest(content)
	}
	present, err := presentFiles(p.Workspace, last.Files, wanted)
	if err != nil {
		return err
	}
	stale, inTheWay := reconcile(last.Files, present, wanted)
	if len(inTheWay) > 0 {
		return &report.Problem{
			What:    p.Workspace + " has files of your own, which are in the example's way",
			Objects: inTheWay,
			Fix:     "Leave out --example to use them, move them away, or name a new folder with --workspace.",
		}
	}
	if err := os.MkdirAll(p.Workspace, 0o755); err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(p.Workspace, ".gitignore")); err != nil {
		files[".gitignore"], stale = []byte(gitignore), append(stale, ".gitignore")
	}
	for _, name := range stale {
		path := filepath.Join(p.Workspace, name)
		if content, keep := files[name]; keep {
			err = errors.Join(err, os.WriteFile(path, content, 0o644))
		} else {
			err = errors.Join(err, os.Remove(path))
		}
	}
	if err != nil {
		return err
	}
	if _, err := private.Dir(p.Workspace); err != nil {
		return err
	}
	return private.Save(record, started{private.Current, wanted})
}

// presentFiles digests a workspace's configuration, and the other files that Start wrote or will write.
func presentFiles(dir string, last, wanted digests) (digests, error) {
	present := digests{}
	entries, _ := os.ReadDir(dir) // It need not exist yet.
	for _, entry := range entries {
		name := entry.Name()
		if tfconf.IsConfigFile(name) || last[name] != "" || wanted[name] != "" {
			content, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			present[name] = private.Digest(content)
		}
	}
	return present, nil
}

// reconcile returns the files to write or remove, and those for which that would lose the user's work.
// last is nil in a workspace that Start did not make.
func reconcile(last, present, wanted digests) (stale, inTheWay []string) {
	all := maps.Clone(present)
	maps.Copy(all, wanted)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch {
		case present[name] == wanted[name]:
		case present[name] == "" || present[name] == last[name]:
			stale = append(stale, name)
		case last != nil && wanted[name] == last[name]:
			// The user has edited or added it since, and the example has nothing new for it.
		default:
			inTheWay = append(inTheWay, name)
		}
	}
	return stale, inTheWay
}
