package pulumi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/toolset"
)

// A projectFile is the part of Pulumi.yaml that tfdev reads.
type projectFile struct {
	Runtime yaml.Node
	Backend struct{ URL string }
}

// readProject returns nil if there is no project yet.
func readProject(dir string) (*projectFile, error) {
	for _, name := range []string{"Pulumi.yaml", "Pulumi.yml"} {
		if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			var file projectFile
			if err := yaml.Unmarshal(data, &file); err != nil {
				return nil, &report.Problem{
					What:   "the Pulumi project does not parse",
					Detail: err.Error(),
					Fix:    "Correct the file.",
					Place:  report.Place{File: filepath.Join(dir, name)},
				}
			}
			return &file, nil
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return nil, &report.Problem{
			What: dir + " is not empty, and holds no Pulumi.yaml",
			Fix:  "Move it away; tfdev writes its project there.",
		}
	}
	return nil, nil
}

func (o Options) language(existing *projectFile, dir string) (Language, error) {
	asked := Language(strings.ToLower(string(o.Language)))
	if _, known := runtimes[asked]; !known && asked != "" {
		return "", &report.Problem{
			What:  fmt.Sprintf("unknown language %q", o.Language),
			Fix:   "Use yaml, python, typescript or go.",
			Usage: true,
		}
	}
	if existing == nil {
		if o.Destroy {
			return "", &report.Problem{
				What: "there is no Pulumi project in " + dir + " to destroy",
				Fix:  "`tfdev pulumi --up` makes one.",
			}
		}
		return cmp.Or(asked, YAML), nil
	}
	var runtime struct{ Name string }
	// The runtime is an object with a name, or only the name.
	if err := existing.Runtime.Decode(&runtime); err != nil {
		runtime.Name = existing.Runtime.Value
	}
	has := Language(strings.Replace(runtime.Name, runtimes[TypeScript], string(TypeScript), 1))
	if asked != "" && asked != has {
		return "", &report.Problem{
			What: fmt.Sprintf("the project in %s is in %s, and tfdev keeps your program", dir, has),
			Fix:  "To start one in " + string(asked) + ", run `tfdev pulumi --destroy`, and move that folder away.",
		}
	}
	return has, nil
}

// refresh gives the project the current build. A first run that fails leaves no project behind.
func refresh(ctx context.Context, tools *toolset.Tools, cli *cli, result *Packaged, first bool) (err error) {
	b, err := tools.Build(ctx)
	if err != nil {
		return err
	}
	// The bridge says little about a provider that does not load.
	s, err := tools.Schema(ctx, b)
	if err != nil {
		return err
	}
	defer report.Busy(tools.Reporter, "making the Pulumi package")()
	err = errors.Join(plugin.Copy(b.Path, cli.binary), cli.forgetSchemas(), os.MkdirAll(cli.dir, 0o755))
	if err != nil {
		return err
	}
	if first {
		defer func() {
			if err != nil {
				err = errors.Join(err, os.RemoveAll(cli.dir))
			}
		}()
		if err := writeProgram(ctx, tools, cli, s, result); err != nil {
			return err
		}
	}
	_, err = cli.output(ctx, nil, "package", "add", bridge, cli.parameter)
	return errors.Join(err, cli.forgetSchemas())
}

// writeProgram translates the workspace into a new project, and notes in result what it took.
func writeProgram(ctx context.Context, tools *toolset.Tools, cli *cli, s *schema.Schema, result *Packaged) error {
	pkg, err := cli.schema(ctx)
	if err != nil {
		return err
	}
	config, err := tools.ReadConfig()
	if err != nil {
		return err
	}
	program := translate(tools, config, s, pkg, result.Language)
	files, err := program.files()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := os.WriteFile(filepath.Join(cli.dir, name), files[name], 0o644); err != nil {
			return err
		}
	}
	result.Created, result.LeftOut, result.Unset = true, program.leftOut, program.unset
	for _, r := range program.resources {
		result.Resources = append(result.Resources, r.address)
	}
	return nil
}
