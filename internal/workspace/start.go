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

func preamble(name, source string) (requirement, provider string) {
	return fmt.Sprintf("terraform {\n  required_providers {\n    %s = { source = %q }\n  }\n}\n", name, source), fmt.Sprintf("provider %q {}\n", name)
}

// missing says how to start a workspace. An example may make something costly, so tfdev never picks one itself.
func missing(p *project.Project) *report.Problem {
	requirement, provider := preamble(p.Name, p.Local().String())
	problem := &report.Problem{
		What: "there is no workspace: " + p.Workspace + " holds no .tf files",
		Fix:  "Write a main.tf there with your resources, after these blocks (or name another folder with --workspace):\n" + requirement + provider,
	}
	if examples := p.Examples(); len(examples) > 0 {
		resource := slices.IndexFunc(examples, func(dir string) bool { return filepath.Base(filepath.Dir(dir)) == "resources" })
		example, _ := filepath.Rel(p.Root, examples[max(resource, 0)])
		problem.Fix = fmt.Sprintf("Start it from one example, which is then applied: tfdev up --example %s\nThat copies the example, and adds what examples lack:\n%s%s",
			filepath.ToSlash(example), requirement, provider)
	}
	return problem
}

// Start makes the project's workspace from an example's folder, and adds the blocks that it lacks.
func Start(p *project.Project, example string) error {
	if entries, _ := os.ReadDir(p.Workspace); len(entries) > 0 {
		return &report.Problem{What: p.Workspace + " is not empty", Fix: "Leave out --example, or name a new folder with --workspace."}
	}
	if !tfconf.HasFiles(example) {
		return &report.Problem{What: example + " is not a folder of .tf files", Fix: "Name one of the folders under examples/."}
	}
	config, err := tfconf.Load(example, tfconf.Options{Tofu: true})
	if err != nil {
		return err
	}
	name, declared := p.Name, false
	for _, r := range config.Requirements() {
		if r.Module == config.Root() && r.Address.Type == p.Name {
			name, declared = r.Name, !r.Implied
		}
	}
	requirement, provider := preamble(name, p.Local().String())
	files := map[string]string{}
	if !declared {
		// A module may have one required_providers block, but an override file may add to it.
		hasBlock := slices.ContainsFunc(config.Root().Find("terraform"), func(b *tfconf.Block) bool { return len(b.Nested("required_providers", 0)) > 0 })
		files[map[bool]string{false: "tfdev.tf", true: "tfdev_override.tf"}[hasBlock]] = requirement
	}
	if len(config.Root().Find("provider", name)) == 0 {
		files["tfdev.tf"] = strings.TrimPrefix(files["tfdev.tf"]+"\n"+provider, "\n")
	}
	entries, err := os.ReadDir(example)
	for _, entry := range entries {
		if entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") && !strings.Contains(entry.Name(), ".tfstate") {
			content, readErr := os.ReadFile(filepath.Join(example, entry.Name()))
			files[entry.Name()], err = string(content), errors.Join(err, readErr)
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
