// Package engine is the only code that starts Terraform or OpenTofu.
package engine

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A Kind is one of the two engines, by its program's name.
type Kind string

// The kinds.
const (
	Terraform Kind = "terraform"
	Tofu      Kind = "tofu"
)

// Host is the registry that the engine gives a short address.
func (k Kind) Host() string {
	if k == Tofu {
		return tfconf.TofuHost
	}
	return tfconf.TerraformHost
}

var oldest = map[Kind]version.Constraints{
	Terraform: version.MustConstraints(version.NewConstraint(">= 1.5.0")),
	Tofu:      version.MustConstraints(version.NewConstraint(">= 1.6.0")),
}

// An Engine is a program that is ready to run.
type Engine struct {
	Kind    Kind
	Path    string
	Version *version.Version
	// Platform is what providers must be built for.
	Platform plugin.Platform
	// Defaults are variables for its commands, which the user's own outrank.
	Defaults project.Env
}

func (e *Engine) String() string { return fmt.Sprintf("%s %s", e.Kind, e.Version) }

// AtLeast reports whether the engine's version is v or later.
func (e *Engine) AtLeast(v string) bool {
	return e.Version.Core().GreaterThanOrEqual(version.Must(version.NewVersion(v)))
}

// Find returns the engine that the settings ask for, else terraform, else
// tofu, if it suits the workspace. Failing those, it downloads one.
// workspace may be empty.
func Find(ctx context.Context, s project.Settings, workspace string, r report.Reporter) (*Engine, error) {
	chosen, err := parseChoice(s.Engine)
	if err != nil {
		return nil, err
	}
	if chosen.program != "" {
		return findProgram(ctx, chosen.program, workspace)
	}
	if err := chosen.checkVersion(workspace); err != nil {
		return nil, err
	}
	kinds := chosen.kinds(workspace)
	var passedOver []string
	for _, kind := range kinds {
		path, err := exec.LookPath(string(kind))
		if err != nil {
			continue
		}
		e, err := probe(ctx, path, workspace)
		if err == nil {
			err = chosen.admit(e, workspace)
		}
		if err == nil {
			return e, nil
		}
		passedOver = append(passedOver, err.Error())
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for _, kind := range kinds {
		if e := cached(ctx, kind, chosen.wanted(kind, workspace)); e != nil {
			return e, nil
		}
	}
	for _, reason := range passedOver {
		report.Notef(r, "%s", reason)
	}
	return download(ctx, kinds[0], chosen.wanted(kinds[0], workspace), s.Download, r)
}

// LikelyKind returns the kind that Find would most likely give, and starts no program to be sure.
func LikelyKind(s project.Settings, workspace string) Kind {
	if s.Engine != "" {
		if strings.Contains(strings.ToLower(filepath.Base(s.Engine)), "tofu") {
			return Tofu
		}
		return Terraform
	}
	_, noTerraform := exec.LookPath(string(Terraform))
	_, noTofu := exec.LookPath(string(Tofu))
	if tfconf.NeedsTofu(workspace) || noTerraform != nil && noTofu == nil {
		return Tofu
	}
	return Terraform
}

func findProgram(ctx context.Context, name, workspace string) (*Engine, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return nil, &report.Problem{
			What:  fmt.Sprintf("cannot find the engine %q", name),
			Fix:   "Give terraform or tofu, either with a version as in tofu@1.8, or the path of either.",
			Usage: true,
		}
	}
	e, err := probe(ctx, path, workspace)
	if err == nil {
		err = e.Suits(workspace)
	}
	if err != nil {
		return nil, &report.Problem{
			What: err.Error(),
			Fix:  "Name another, or give terraform or tofu to let tfdev download one that fits.",
		}
	}
	return e, nil
}

func constraints(kind Kind, workspace string) (wanted tfconf.EngineVersions) {
	if workspace != "" {
		config, _ := tfconf.Load(workspace, tfconf.Options{Tofu: kind == Tofu}) // The cycle reports what does not parse.
		wanted = config.EngineVersions()
	}
	wanted.All = append(wanted.All, oldest[kind]...)
	return wanted
}

// Suits fails unless the engine is new enough for tfdev, and would run the workspace.
func (e *Engine) Suits(workspace string) error {
	if wanted := constraints(e.Kind, workspace); !wanted.Admit(e.Version.Core()) {
		return fmt.Errorf("%s is %s, but the workspace and tfdev need %s", e.Path, e, wanted)
	}
	return nil
}

// The JSON form would not tell the two engines apart.
var banner = regexp.MustCompile(`(?m)^(Terraform|OpenTofu) v(\S+)(?:\s+on (\w+))?`)

func probe(ctx context.Context, path, dir string) (*Engine, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	path = unwrapped(path)
	cmd := exec.CommandContext(ctx, path, "version")
	cmd.Env = project.Environ().Without("TF_LOG", "TF_CLI_ARGS").With(project.Env{"CHECKPOINT_DISABLE": "1"}).List()
	if _, err := os.Stat(dir); err == nil {
		cmd.Dir = dir // Version managers choose by folder.
	}
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s does not run: %w", path, err)
	}
	match := banner.FindStringSubmatch(string(out))
	if match == nil {
		return nil, fmt.Errorf("%s is neither Terraform nor OpenTofu", path)
	}
	e := &Engine{Kind: Terraform, Path: path}
	if match[1] == "OpenTofu" {
		e.Kind = Tofu
	}
	e.Platform, _ = plugin.ParsePlatform(match[3]) // Only versions that are too old leave it out.
	e.Version, err = version.NewVersion(match[2])
	return e, err
}
