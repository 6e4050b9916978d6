package workspace

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/textfile"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/toolset"
)

// StartBeside makes a workspace of tfdev's own in dir from an example, and returns the Tools for it. It reaches the API
// as the author's workspace does, if there is one: an example's provider block seldom holds real values.
func StartBeside(tools *toolset.Tools, example, dir string) (*toolset.Tools, error) {
	files, err := exampleFiles(tools.Project, example)
	if err != nil {
		return nil, err
	}
	var vars []tfconf.Var
	if tfconf.HasFiles(tools.Project.Workspace) {
		config, err := tools.ReadConfig()
		if err != nil {
			return nil, err
		}
		for name, content := range files {
			files[name] = withoutSetUp(name, content, config)
		}
		files["tfdev-workspace.tf"], vars = config.Excerpt(nil, dir), slices.Concat(autoVarFiles(config), tools.Vars)
	}
	stale, err := os.ReadDir(dir)
	for _, entry := range stale {
		if tfconf.IsConfigFile(entry.Name()) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	for name, content := range files {
		err = errors.Join(err, private.Write(filepath.Join(dir, name), content))
	}
	return tools.ForNewWorkspace(dir, vars...), err
}

// withoutSetUp returns an example's file without the blocks that the author's workspace supplies.
func withoutSetUp(name string, content []byte, author *tfconf.Config) []byte {
	file, diags := hclwrite.ParseConfig(textfile.Decode(content), name, hcl.InitialPos)
	if !tfconf.IsConfigFile(name) || diags.HasErrors() {
		return content
	}
	for _, b := range file.Body().Blocks() {
		isRedeclared := b.Type() == "variable" && len(author.Root().Find("variable", b.Labels()...)) > 0
		if b.Type() == "terraform" || b.Type() == "provider" || isRedeclared {
			file.Body().RemoveBlock(b)
		}
	}
	return file.Bytes()
}

// autoVarFiles lists the files of values that the engine reads by itself in a workspace, the weakest first.
func autoVarFiles(config *tfconf.Config) (vars []tfconf.Var) {
	for _, path := range slices.Sorted(maps.Keys(config.Files)) {
		name := filepath.Base(path)
		switch {
		case filepath.Dir(path) != config.Dir || !tfconf.IsAutoVarFile(name):
		case name == "terraform.tfvars" || name == "terraform.tfvars.json":
			vars = slices.Insert(vars, 0, tfconf.Var{File: path})
		default:
			vars = append(vars, tfconf.Var{File: path})
		}
	}
	return vars
}
