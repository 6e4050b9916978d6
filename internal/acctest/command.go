package acctest

import (
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
)

const allPackages = "./..."

func (j Job) args(g gate, env project.Env, b batch) []string {
	args := []string{"test", "-json", "-count=1", "-timeout=2h", "-fullpath"}
	// go takes one overlay, and the user's own matters more. An interrupt then waits for a package's every test.
	if !strings.Contains(env["GOFLAGS"], "-overlay") {
		args = append(args, "-overlay="+g.path(overlayFile))
	}
	args = append(args, j.tagFlags()...)
	if b.run != "" {
		args = append(args, "-run="+b.run)
	}
	if len(readGoArgs(j.Args).packages) == 0 {
		args = append(args, b.packages...)
	}
	return append(args, j.Args...)
}

func (j Job) tagFlags() []string {
	tags := slices.Concat(j.Project.Settings.Build.Tags, j.Project.Settings.Test.Tags)
	if len(tags) == 0 {
		return nil
	}
	return []string{"-tags=" + strings.Join(tags, ",")}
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
