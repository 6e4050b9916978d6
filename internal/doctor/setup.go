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

	"github.com/tfdev/tfdev/internal/diagnose"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/toolset"
)

// Setup examines this machine, and the provider that load finds. Outside a provider, settings say which engine is meant.
func Setup(ctx context.Context, load func() (*project.Project, error), settings project.Settings, opts toolset.Options) error {
	e := &exam{r: opts.Reporter}
	hasGo := e.goProgram(ctx)
	p, err := load()
	if err != nil {
		found, engineErr := engine.Find(ctx, settings, "", e.r)
		if !e.failed("engine", engineErr) {
			e.engine(found)
		}
		if errors.Is(err, project.ErrNone) {
			e.note("provider", Skip, "there is none here or above; in a provider's folder, doctor checks more")
		} else {
			e.failed("provider", err)
		}
		return e.verdict()
	}
	e.note("provider", Pass, "%s, from %s", p, filepath.Join(p.Root, p.Main))
	tools, err := toolset.New(ctx, p, opts)
	if e.failed("engine", err) {
		return e.verdict()
	}
	defer tools.Close()
	e.engine(tools.Engine)
	e.cliConfig(tools)
	e.workspace(tools)
	if hasGo {
		e.build(ctx, tools)
	}
	return errors.Join(ctx.Err(), e.verdict())
}

func (e *exam) goProgram(ctx context.Context) bool {
	out, err := exec.CommandContext(ctx, "go", "version").CombinedOutput()
	if err != nil {
		e.say(Finding{"go", Fault, "go does not run: " + err.Error(), string(out), "Install Go, and put it on PATH."})
		return false
	}
	e.note("go", Pass, "%s", strings.TrimPrefix(strings.TrimSpace(string(out)), "go version "))
	return true
}

func (e *exam) engine(found *engine.Engine) {
	text := fmt.Sprintf("%s for %s, at %s", found, found.Platform, found.Path)
	if found.Platform != plugin.Host {
		text += "; that is not this machine's platform, and tfdev builds for the engine's"
	}
	e.note("engine", Pass, "%s", text)
}

func (e *exam) cliConfig(tools *toolset.Tools) {
	p, before := tools.Project, e.faults
	config, err := engine.ReadCLIConfig(tools.Engine.Kind, tools.Env)
	if e.failed("cli config", err) {
		return
	}
	if hidden, err := tools.Hidden(); hidden != nil {
		e.failed("cli config", hidden)
	} else {
		e.failed("cli config", err)
	}
	for _, public := range p.Addresses()[1:] {
		if dir := config.Override(public); dir != "" {
			e.fault("cli config", fmt.Sprintf("dev_overrides sends %s to %s, in every folder of yours", public, dir), "Remove that line from "+config.InstallationFile+". tfdev needs no override.")
		}
		for _, mirror := range append(plugin.Implied(), filepath.Join(p.Workspace, "terraform.d", "plugins")) {
			dir := filepath.Join(mirror, public.String())
			if entries, _ := os.ReadDir(dir); len(entries) > 0 && config.InstallationFile == "" {
				e.fault("cli config", fmt.Sprintf("a local install hides every published version of %s", public), "Remove "+dir+". `tfdev install` uses the local address, which hides nothing.")
			}
		}
	}
	if root, _ := plugin.Root(); e.faults == before {
		e.note("cli config", Pass, "a plain init finds the plugin path, %s", root)
	}
	if public := p.Public; !public.IsZero() && config.Offline(public) {
		e.say(Finding{Check: "cli config", Status: Doubt, Text: "a plain init asks no registry for " + p.String(), Fix: "To use its published versions, add `direct {}` to provider_installation in " + config.InstallationFile + "."})
	}
}

func (e *exam) workspace(tools *toolset.Tools) {
	p := tools.Project
	if !tfconf.HasFiles(p.Workspace) {
		e.note("workspace", Skip, "there is none in %s; `tfdev up` says how to start one", p.Workspace)
		return
	}
	config, err := tools.ReadConfig()
	if e.failed("workspace", err) || e.failed("workspace", diagnose.Explainer{Project: p, Config: config}.Addresses().Err()) {
		return
	}
	var used []string
	for _, required := range config.Requirements() {
		if required.Address == p.Local() && !required.Admits(p.Settings.Version) {
			e.failed("workspace", &report.Problem{
				What: fmt.Sprintf("the constraint %q refuses the installed version, %s, so a plain init would fail", required.Constraint, p.Settings.Version),
				Fix:  "Change the constraint, or set `version:` in tfdev.yaml.", Place: required.Place,
			})
			return
		}
		if slices.Contains(p.Addresses(), required.Address) && !slices.Contains(used, required.Address.String()) {
			used = append(used, required.Address.String())
		}
	}
	if len(used) == 0 {
		e.fault("workspace", p.Workspace+" does not use this provider", fmt.Sprintf("Add %s = { source = %q } to its required_providers.", p.Name, p.Local()))
		return
	}
	e.note("workspace", Pass, "%s asks for %s", p.Workspace, strings.Join(used, " and "))
}

func (e *exam) build(ctx context.Context, tools *toolset.Tools) {
	p := tools.Project
	b, err := tools.Build(ctx)
	if ctx.Err() != nil || e.failed("build", err) {
		return
	}
	s, err := tools.Schema(ctx, b)
	if e.failed("build", err) {
		return
	}
	e.note("build", Pass, "it starts, and serves a schema with %s and %s", report.Count(len(s.ResourceSchemas), "resource"), report.Count(len(s.DataSourceSchemas), "data source"))
	if _, err := schema.Load(ctx, tools.Engine, p.Name, b.Path, tools.Env.Bare(), e.r); err != nil {
		problems := report.ProblemsOf(diagnose.Explainer{Project: p}.Error(err))
		problems[0].What = "it loads only with your environment variables; without them, " + problems[0].What
		e.failed("build", problems)
	}
	if header, err := plugin.ReadHeader(b.Path); err == nil && header.Loader != "" {
		e.say(Finding{Check: "build", Status: Doubt, Text: "with cgo on, it needs " + header.Loader + ", which Alpine images lack", Fix: "For a container, use `tfdev mirror`, whose builds are static."})
	}
}
