package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/diagnose"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/toolset"
)

// Setup examines this machine, and the provider that load finds.
// Outside a provider, settings say which engine is meant.
func Setup(
	ctx context.Context, load func() (*project.Project, error), settings project.Settings, opts toolset.Options,
) error {
	c := &checklist{reporter: opts.Reporter}
	hasGo := c.goProgram(ctx)
	p, err := load()
	if err != nil {
		found, engineErr := engine.Find(ctx, settings, "", c.reporter)
		if !c.failed("engine", engineErr) {
			c.engine(found)
		}
		if errors.Is(err, project.ErrNone) {
			c.note("provider", Skip, "there is none here or above; in a provider's folder, doctor checks more")
		} else {
			c.failed("provider", err)
		}
		return c.verdict()
	}
	c.note("provider", Pass, "%s, from %s", p, filepath.Join(p.Root, p.Main))
	tools, err := toolset.New(ctx, p, opts)
	if c.failed("engine", err) {
		return c.verdict()
	}
	defer tools.Close()
	c.engine(tools.Engine)
	c.cliConfig(tools)
	c.workspace(tools)
	if hasGo {
		c.build(ctx, tools)
	}
	return errors.Join(ctx.Err(), c.verdict())
}

func (c *checklist) goProgram(ctx context.Context) bool {
	out, err := exec.CommandContext(ctx, "go", "version").CombinedOutput()
	if err != nil {
		c.say(Finding{
			Check:  "go",
			Status: Fault,
			Text:   "go does not run: " + err.Error(),
			Detail: string(out),
			Fix:    "Install Go, and put it on PATH.",
		})
		return false
	}
	c.note("go", Pass, "%s", strings.TrimPrefix(strings.TrimSpace(string(out)), "go version "))
	return true
}

func (c *checklist) engine(found *engine.Engine) {
	text := fmt.Sprintf("%s for %s, at %s", found, found.Platform, found.Path)
	if found.Platform != plugin.Host {
		text += "; that is not this machine's platform, and tfdev builds for the engine's"
	}
	c.note("engine", Pass, "%s", text)
}

func (c *checklist) cliConfig(tools *toolset.Tools) {
	p, faultsBefore := tools.Project, c.faults
	config, err := engine.ReadCLIConfig(tools.Engine.Kind, tools.Env)
	if c.failed("cli config", err) {
		return
	}
	hidden, err := tools.Hidden()
	if hidden != nil {
		c.failed("cli config", hidden)
	} else {
		c.failed("cli config", err)
	}
	for _, public := range p.Addresses()[1:] {
		c.hidesPublished(config, public, p.Workspace)
	}
	if c.faults == faultsBefore {
		root, _ := plugin.Root()
		c.note("cli config", Pass, "a plain init finds the plugin path, %s", root)
	}
	if public := p.Public; !public.IsZero() && config.Offline(public) {
		c.say(Finding{
			Check:  "cli config",
			Status: Doubt,
			Text:   "a plain init asks no registry for " + p.String(),
			Fix: "To use its published versions, add `direct {}` to provider_installation in " +
				config.InstallationFile + ".",
		})
	}
}

// hidesPublished finds what would give other folders a local build in place of the published provider.
func (c *checklist) hidesPublished(config *engine.CLIConfig, public tfaddr.Provider, workspace string) {
	if dir := config.Override(public); dir != "" {
		c.fault("cli config", fmt.Sprintf("dev_overrides sends %s to %s, in every folder of yours", public, dir),
			"Remove that line from "+config.InstallationFile+". tfdev needs no override.")
	}
	// A provider_installation block turns the implied mirrors off.
	if config.InstallationFile != "" {
		return
	}
	for _, mirror := range append(plugin.Implied(), filepath.Join(workspace, "terraform.d", "plugins")) {
		dir := filepath.Join(mirror, public.String())
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
			c.fault("cli config", fmt.Sprintf("a local install hides every published version of %s", public),
				"Remove "+dir+". `tfdev install` uses the local address, which hides nothing.")
		}
	}
}

func (c *checklist) workspace(tools *toolset.Tools) {
	p := tools.Project
	if !tfconf.HasFiles(p.Workspace) {
		c.note("workspace", Skip, "there is none in %s; `tfdev up` says how to start one", p.Workspace)
		return
	}
	config, err := tools.ReadConfig()
	if err == nil {
		err = diagnose.Explainer{Project: p, Config: config}.CheckProviderSources().Err()
	}
	if c.failed("workspace", err) {
		return
	}
	var used []string
	for _, required := range config.Requirements() {
		if required.Address == p.Local() && !required.Admits(p.Settings.Version) {
			c.failed("workspace", &report.Problem{
				What: fmt.Sprintf("the constraint %q refuses the installed version, %s, so a plain init would fail",
					required.Constraint, p.Settings.Version),
				Fix:   "Change the constraint, or set `version:` in tfdev.yaml.",
				Place: required.Place,
			})
			return
		}
		if slices.Contains(p.Addresses(), required.Address) && !slices.Contains(used, required.Address.String()) {
			used = append(used, required.Address.String())
		}
	}
	if len(used) == 0 {
		fix := fmt.Sprintf("Add %s = { source = %q } to its required_providers.", p.Name, p.Local())
		c.fault("workspace", p.Workspace+" does not use this provider", fix)
		return
	}
	c.note("workspace", Pass, "%s asks for %s", p.Workspace, strings.Join(used, " and "))
}

func (c *checklist) build(ctx context.Context, tools *toolset.Tools) {
	p := tools.Project
	b, err := tools.Build(ctx)
	if ctx.Err() != nil || c.failed("build", err) {
		return
	}
	s, err := tools.Schema(ctx, b)
	if c.failed("build", err) {
		return
	}
	c.note("build", Pass, "it starts, and serves a schema with %s and %s",
		report.Count(len(s.ResourceSchemas), "resource"), report.Count(len(s.DataSourceSchemas), "data source"))
	if _, err := schema.Load(ctx, tools.Engine, p.Name, b.Path, tools.Env.Bare(), c.reporter); err != nil {
		problems := report.ProblemsOf(diagnose.Explainer{Project: p}.Error(err))
		problems[0].What = "it loads only with your environment variables; without them, " + problems[0].What
		c.failed("build", problems)
	}
	if header, err := plugin.ReadHeader(b.Path); err == nil && header.Loader != "" {
		c.say(Finding{
			Check:  "build",
			Status: Doubt,
			Text:   "with cgo on, it needs " + header.Loader + ", which Alpine images lack",
			Fix:    "For a container, use `tfdev mirror`, whose builds are static.",
		})
	}
}
