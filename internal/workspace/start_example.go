package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/example"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

func requirementBlock(name string, p *project.Project) string {
	return fmt.Sprintf("terraform {\n  required_providers {\n    %s = { source = %q }\n  }\n}\n", name, p.Local())
}

func providerBlock(name string) string { return fmt.Sprintf("provider %q {}\n", name) }

// exampleFiles returns, by name, those of a workspace made from the example at path:
// its configuration, the data files beside that, and the blocks that it lacks.
func exampleFiles(p *project.Project, path string) (map[string][]byte, error) {
	dir, chosen, err := configurationOf(p, path)
	if err != nil {
		return nil, err
	}
	if dir == p.Workspace {
		return nil, &report.Problem{
			What: "the example is in the workspace itself, " + dir,
			Fix:  "Run this from the provider's root, or name another folder with --workspace.",
		}
	}
	files := map[string][]byte{}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		isData := entry.Type().IsRegular() && !tfconf.IsConfigFile(name) &&
			!strings.HasPrefix(name, ".") && !strings.Contains(name, ".tfstate")
		if isData || slices.Contains(chosen, name) {
			content, readErr := os.ReadFile(filepath.Join(dir, name))
			files[name], err = content, errors.Join(err, readErr)
		}
	}
	if err != nil {
		return nil, err
	}
	config, err := loadAlone(dir, chosen, files)
	if err != nil {
		return nil, err
	}
	for name, text := range lackingBlocks(p, config) {
		files[name] = append(files[name], text...)
	}
	return files, nil
}

// configurationOf returns an example's folder, and the names of the files of configuration there that belong to it.
func configurationOf(p *project.Project, path string) (dir string, names []string, err error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() && tfconf.IsConfigFile(info.Name()) {
		return filepath.Dir(path), []string{filepath.Base(path)}, nil
	}
	if !tfconf.HasFiles(path) {
		return "", nil, &report.Problem{
			What: path + " is neither a .tf file nor a folder of them",
			Fix:  "Name one under examples/.",
		}
	}
	var alternatives []string
	for _, e := range example.Find(p, engine.LikelyKind(p.Settings, path)) {
		if e.Dir == path && tfconf.IsConfigFile(filepath.Base(e.Name)) {
			alternatives = append(alternatives, e.Name)
		}
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		isEntry := func(name string) bool { return filepath.Base(name) == entry.Name() }
		standsAlone := slices.ContainsFunc(alternatives, isEntry)
		if !entry.IsDir() && tfconf.IsConfigFile(entry.Name()) && !standsAlone {
			names = append(names, entry.Name())
		}
	}
	if err == nil && len(names) == 0 {
		return "", nil, &report.Problem{
			What:    "each file in " + path + " is an example of its own",
			Objects: alternatives,
			Fix:     "Give --example one of them.",
		}
	}
	return path, names, err
}

// loadAlone reads some of a folder's files as if it had no others.
func loadAlone(dir string, names []string, files map[string][]byte) (*tfconf.Config, error) {
	temp, err := private.NewTemp()
	if err != nil {
		return nil, err
	}
	defer temp.Close()
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(temp.Dir, name), files[name], 0o600); err != nil {
			return nil, err
		}
	}
	config, err := tfconf.Load(temp.Dir, tfconf.Options{Tofu: true})
	for _, problem := range report.ProblemsOf(err) {
		problem.File = strings.Replace(problem.File, temp.Dir, dir, 1)
	}
	return config, err
}

// lackingBlocks returns the files that make an example a workspace for this provider, by name.
func lackingBlocks(p *project.Project, example *tfconf.Config) map[string]string {
	name, declared := p.Name, false
	for _, r := range example.Requirements() {
		if r.Module == example.Root() && r.Address.Type == p.Name {
			name, declared = r.Name, !r.Implied
		}
	}
	files := map[string]string{}
	requiresOthers := slices.ContainsFunc(example.Root().Find("terraform"), func(b *tfconf.Block) bool {
		return len(b.Nested("required_providers", 0)) > 0
	})
	switch {
	case declared:
	case requiresOthers:
		// A module may have one required_providers block, but an override file may add to it.
		files["tfdev_override.tf"] = requirementBlock(name, p)
	default:
		files["tfdev.tf"] = requirementBlock(name, p)
	}
	if len(example.Root().Find("provider", name)) == 0 {
		files["tfdev.tf"] = strings.TrimPrefix(files["tfdev.tf"]+"\n"+providerBlock(name), "\n")
	}
	return files
}
