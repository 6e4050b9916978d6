package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

func requirementBlock(name string, p *project.Project) string {
	return fmt.Sprintf("terraform {\n  required_providers {\n    %s = { source = %q }\n  }\n}\n", name, p.Local())
}

func providerBlock(name string) string { return fmt.Sprintf("provider %q {}\n", name) }

// missing says how to start a workspace. An example may make something costly, so tfdev never picks one itself.
func missing(p *project.Project) *report.Problem {
	blocks := requirementBlock(p.Name, p) + providerBlock(p.Name)
	problem := &report.Problem{
		What: "there is no workspace: " + p.Workspace + " holds no .tf files",
		Fix: "Write a main.tf there with your resources, after these blocks (or name another folder with --workspace):\n" +
			blocks,
	}
	if examples := p.Examples(); len(examples) > 0 {
		ofResource := func(dir string) bool { return filepath.Base(filepath.Dir(dir)) == "resources" }
		example, _ := filepath.Rel(p.Root, examples[max(slices.IndexFunc(examples, ofResource), 0)])
		problem.Fix = "Start it from one example, which is then applied: tfdev up --example " + filepath.ToSlash(example) +
			"\nThat copies the example, and adds what examples lack:\n" + blocks
	}
	return problem
}

// Start makes the project's workspace from an example's folder, and adds the blocks that it lacks.
func Start(p *project.Project, example string) error {
	if entries, _ := os.ReadDir(p.Workspace); len(entries) > 0 {
		return &report.Problem{
			What: p.Workspace + " is not empty",
			Fix:  "Leave out --example, or name a new folder with --workspace.",
		}
	}
	if !tfconf.HasFiles(example) {
		return &report.Problem{
			What: example + " is not a folder of .tf files",
			Fix:  "Name one of the folders under examples/.",
		}
	}
	config, err := tfconf.Load(example, tfconf.Options{Tofu: true})
	if err != nil {
		return err
	}
	files := lackingBlocks(p, config)
	entries, err := os.ReadDir(example)
	for _, entry := range entries {
		name := entry.Name()
		if entry.Type().IsRegular() && !strings.HasPrefix(name, ".") && !strings.Contains(name, ".tfstate") {
			content, readErr := os.ReadFile(filepath.Join(example, name))
			files[name], err = string(content), errors.Join(err, readErr)
		}
	}
	if err != nil {
		return err
	}
	err = os.MkdirAll(p.Workspace, 0o755)
	for file, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(p.Workspace, file), []byte(content), 0o644))
	}
	return err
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
