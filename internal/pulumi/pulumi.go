// Package pulumi runs the current build in Pulumi, through Pulumi's dynamic bridge.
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

	"github.com/gofrs/flock"
	"go.yaml.in/yaml/v3"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/toolset"
)

// Options are the flags of tfdev pulumi.
type Options struct {
	// Language is empty for that of an existing project, else YAML.
	Language    Language
	Up, Destroy bool
}

// The stack that --up and --destroy use.
const stack = "dev"

// Packaged says that the project has the current build.
type Packaged struct {
	Dir      string   `json:"dir"`
	Package  string   `json:"package"`
	Language Language `json:"language"`
	// Created says that this run wrote the program, with these of the workspace's resources and without those.
	Created   bool          `json:"created"`
	Resources []string      `json:"resources,omitempty"`
	LeftOut   []report.Kept `json:"left_out,omitempty"`
	// Unset are the provider block's arguments that the project lacks.
	Unset []string `json:"unset,omitempty"`
}

func (Packaged) Type() string { return "pulumi" }

func (p Packaged) Lines() []report.Line {
	if !p.Created {
		return []report.Line{report.Good.Linef("refreshed the package %s in %s; the program is as you left it", p.Package, p.Dir)}
	}
	lines := []report.Line{report.Good.Linef("wrote a %s project with the package %s and %s in %s", p.Language, p.Package, report.Count(len(p.Resources), "resource"), p.Dir)}
	for _, left := range p.LeftOut {
		lines = append(lines, report.Dim.Linef("  left out %s", left))
	}
	return lines
}

// Run makes or refreshes the project, and then runs it if asked.
func Run(ctx context.Context, tools *toolset.Tools, opts Options) error {
	p := tools.Project
	result := Packaged{Dir: filepath.Join(p.Root, "pulumi"), Package: p.Name}
	existing, err := readProject(result.Dir)
	if err != nil {
		return err
	}
	if result.Language, err = opts.language(existing, result.Dir); err != nil {
		return err
	}
	cli, err := newCLI(tools, result.Dir, existing)
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(cli.private, "lock"))
	if locked, err := lock.TryLock(); !locked {
		return errors.Join(&report.Problem{What: "another tfdev pulumi is running for this provider", Fix: "Let it finish."}, err)
	}
	defer lock.Close()
	// A destroy keeps the build that made the objects, which knows their types.
	if _, missing := os.Stat(cli.binary); !opts.Destroy || missing != nil {
		if err := refresh(ctx, tools, cli, &result, existing == nil); err != nil {
			return err
		}
		tools.Reporter.Report(result)
	}
	if len(result.Unset) > 0 {
		problem := &report.Problem{
			Warning: !opts.Up, What: "the project lacks these arguments of the provider block, so it may reach another account than the workspace does", Objects: result.Unset,
			Fix: "Add each under config in Pulumi.yaml, as " + p.Name + ":NAME, or give it through the provider's environment variables. Then run `tfdev pulumi --up`.",
		}
		if opts.Up {
			return problem
		}
		tools.Reporter.Report(problem)
	}
	if !opts.Up && !opts.Destroy {
		report.Notef(tools.Reporter, "Next: tfdev pulumi --up")
		return nil
	}
	return operate(ctx, tools, cli, result.Language, opts.Up)
}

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
				return nil, &report.Problem{What: "the Pulumi project does not parse", Detail: err.Error(), Fix: "Correct the file.", Place: report.Place{File: filepath.Join(dir, name)}}
			}
			return &file, nil
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return nil, &report.Problem{What: dir + " is not empty, and holds no Pulumi.yaml", Fix: "Move it away; tfdev writes its project there."}
	}
	return nil, nil
}

func (o Options) language(existing *projectFile, dir string) (Language, error) {
	asked := Language(strings.ToLower(string(o.Language)))
	if _, known := runtimes[asked]; !known && asked != "" {
		return "", &report.Problem{What: fmt.Sprintf("unknown language %q", o.Language), Fix: "Use yaml, python, typescript or go.", Usage: true}
	}
	if existing == nil {
		if o.Destroy {
			return "", &report.Problem{What: "there is no Pulumi project in " + dir + " to destroy", Fix: "`tfdev pulumi --up` makes one."}
		}
		return cmp.Or(asked, YAML), nil
	}
	var runtime struct{ Name string }
	if existing.Runtime.Decode(&runtime) != nil {
		runtime.Name = existing.Runtime.Value
	}
	has := Language(strings.Replace(runtime.Name, runtimes[TypeScript], string(TypeScript), 1))
	if asked != "" && asked != has {
		return "", &report.Problem{What: fmt.Sprintf("the project in %s is in %s, and tfdev keeps your program", dir, has), Fix: "To start one in " + string(asked) + ", run `tfdev pulumi --destroy`, and move that folder away."}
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
	if err := errors.Join(plugin.Copy(b.Path, cli.binary), cli.forgetSchemas(), os.MkdirAll(cli.dir, 0o755)); err != nil {
		return err
	}
	if first {
		defer func() {
			if err != nil {
				err = errors.Join(err, os.RemoveAll(cli.dir))
			}
		}()
		pkg, err := cli.schema(ctx)
		if err != nil {
			return err
		}
		config, err := tools.ReadConfig()
		if err != nil {
			return err
		}
		program := translate(tools, config, s, pkg)
		files, err := program.files(result.Language)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			err = errors.Join(err, os.WriteFile(filepath.Join(cli.dir, name), files[name], 0o644))
		}
		if err != nil {
			return err
		}
		result.Created, result.LeftOut, result.Unset = true, program.leftOut, program.unset
		for _, r := range program.resources {
			result.Resources = append(result.Resources, r.address)
		}
	}
	_, err = cli.quietly(ctx, nil, "package", "add", bridge, cli.parameter)
	return errors.Join(err, cli.forgetSchemas())
}

func operate(ctx context.Context, tools *toolset.Tools, cli *cli, language Language, up bool) error {
	if _, err := cli.quietly(ctx, nil, "stack", "select", stack, fmt.Sprint("--create=", up)); err != nil {
		return err
	}
	if !up {
		return cli.aloud(ctx, "destroy", "--yes", "--skip-preview", "--stack", stack)
	}
	if err := passSecrets(ctx, tools, cli); err != nil {
		return err
	}
	if language != YAML {
		if _, err := cli.quietly(ctx, nil, "install", "--no-plugins"); err != nil {
			return err
		}
	}
	return cli.aloud(ctx, "up", "--yes", "--skip-preview", "--stack", stack)
}

// passSecrets gives the provider block's secrets to the stack, whose settings git ignores.
func passSecrets(ctx context.Context, tools *toolset.Tools, cli *cli) error {
	config, err := tools.ReadConfig()
	if err != nil {
		return nil //nolint:nilerr // The program is the user's now, and may need no workspace.
	}
	_, secret, _ := providerArguments(tools, config)
	for name, value := range secret {
		if _, err := cli.quietly(ctx, strings.NewReader(text(value)), "config", "set", "--secret", "--stack", stack, tools.Project.Name+":"+camel(name)); err != nil {
			return err
		}
	}
	return nil
}
