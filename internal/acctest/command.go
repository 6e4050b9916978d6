package acctest

import (
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
)

func (j Job) args(g gate, env project.Env) []string {
	args := []string{"test", "-json", "-count=1", "-timeout=2h", "-fullpath"}
	// go takes one overlay, and the user's own matters more. An interrupt then waits for a package's every test.
	if !strings.Contains(env["GOFLAGS"], "-overlay") {
		args = append(args, "-overlay="+g.path(overlayFile))
	}
	if tags := slices.Concat(j.Project.Settings.Build.Tags, j.Project.Settings.Test.Tags); len(tags) > 0 {
		args = append(args, "-tags="+strings.Join(tags, ","))
	}
	if j.Pattern != "" {
		args = append(args, "-run="+j.Pattern)
	}
	if !namesPackages(j.Args) {
		args = append(args, "./...")
	}
	return append(args, j.Args...)
}

// namesPackages tells ./internal/x from a flag's value, as in -coverprofile ./c.out.
func namesPackages(args []string) bool {
	for i, arg := range args {
		if arg == "-args" {
			break
		}
		isValue := i > 0 && awaitsValue(args[i-1])
		if !strings.HasPrefix(arg, "-") && !isValue {
			return true
		}
	}
	return false
}

// awaitsValue reports whether an argument of go test is a flag that takes the next one as its value.
func awaitsValue(arg string) bool {
	switches := []string{"-v", "-race", "-short", "-failfast", "-cover", "-x"}
	return strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && !slices.Contains(switches, arg)
}

func (j Job) environment() project.Env {
	defaults := project.Env{"CHECKPOINT_DISABLE": "1"}
	if j.Engine.Kind == engine.Tofu {
		// The test libraries offer the provider at Terraform's default address, which OpenTofu never asks for.
		defaults["TF_ACC_PROVIDER_HOST"] = j.Engine.Kind.Host()
		defaults["TF_ACC_PROVIDER_NAMESPACE"] = "hashicorp"
	}
	target := build.For(j.Project, plugin.Host)
	target.Cgo = target.Cgo || slices.Contains(j.Args, "-race")
	// Each test has a folder of its own, which these would send elsewhere.
	target.Env = defaults.With(j.Env.Without("TF_WORKSPACE", "TF_DATA_DIR", "TF_ACC_TERRAFORM_VERSION"))
	return target.Environment().With(project.Env{"TF_ACC": "1", "TF_ACC_TERRAFORM_PATH": j.Engine.Path})
}
