package workspace

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/sandbox"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A Site is a folder to plan in: the workspace, or a sandbox with another configuration. Close it after use.
type Site struct {
	Runner *engine.Runner
	Vars   []tfconf.Var
	// Unlinked says that relative paths lead nowhere here, so a refresh would find nothing.
	Unlinked bool

	// box is nil for the workspace itself.
	box *sandbox.Sandbox
	// applyVars are for the apply of a plan from here.
	applyVars []tfconf.Var
}

// Close removes a sandbox.
func (site *Site) Close() {
	if site.box != nil {
		site.box.Close()
	}
}

// ApplyOf returns the apply of the plan that op wrote.
func (site *Site) ApplyOf(op engine.Op) engine.Op {
	return engine.Op{PlanFile: op.PlanFile, State: op.State, Vars: site.applyVars}
}

// Site returns where to plan a variation, with b as the provider. The record is kept only
// by Apply and Destroy, so nothing may be applied there to the real state.
func (s *Session) Site(ctx context.Context, b build.Build, v Variation) (*Site, error) {
	if err := s.readConfig(v); err != nil {
		return nil, err
	}
	return s.site(ctx, b, v.Files)
}

// site returns where to plan the configuration as last read, with the overlay's files in it.
func (s *Session) site(ctx context.Context, b build.Build, overlay map[string][]byte) (*Site, error) {
	vars, err := s.pipesCopied(s.config.EffectiveVars())
	if err != nil {
		return nil, err
	}
	if overlay == nil {
		return s.served(ctx, b, &Site{Runner: s.runner, Vars: vars, applyVars: vars})
	}
	box, err := sandbox.WithOverlay(s.store.Files(), s.config, overlay)
	if err != nil {
		return nil, err
	}
	return s.served(ctx, b, s.siteIn(box, vars))
}

// siteAsApplied returns where to plan the configuration of the last apply.
func (s *Session) siteAsApplied(ctx context.Context, b build.Build, snapshot sandbox.Snapshot) (*Site, error) {
	box, err := sandbox.FromSnapshot(s.store.Files(), s.config, snapshot)
	if err != nil {
		return nil, err
	}
	s.asApplied = box.Config(s.config.Tofu)
	s.hideSecrets()
	site := s.siteIn(box, box.Vars)
	if site.applyVars, err = box.Pin(s.asApplied, s.config); err != nil {
		site.Close()
		return nil, err
	}
	return s.served(ctx, b, site)
}

func (s *Session) siteIn(box *sandbox.Sandbox, vars []tfconf.Var) *Site {
	runner := s.tools.Engine.BrieflyIn(box.Dir, box.Scratch, box.Env, s.gate)
	return &Site{Runner: runner, Vars: vars, applyVars: vars, Unlinked: !box.Linked, box: box}
}

func (s *Session) served(ctx context.Context, b build.Build, site *Site) (*Site, error) {
	if !s.savedPlanTakesVars() {
		site.applyVars = nil
	}
	if err := s.serve(ctx, site.Runner, b); err != nil {
		site.Close()
		return nil, err
	}
	return site, nil
}

// savedPlanTakesVars reports whether the apply of a saved plan must be given the variables again. A plan does not
// hold ephemeral ones, and OpenTofu 1.11 refuses to go on if it finds another value for any. Older engines take none.
func (s *Session) savedPlanTakesVars() bool {
	comparesValues := s.tools.Engine.Kind == engine.Tofu && s.tools.Engine.AtLeast("1.11")
	return comparesValues || slices.ContainsFunc(s.config.Variables(), func(v tfconf.Variable) bool { return v.Ephemeral })
}

// serve makes b the provider of the runner's next commands.
func (s *Session) serve(ctx context.Context, runner *engine.Runner, b build.Build) error {
	if _, err := private.Dir(s.dir, "run"); err != nil {
		return err
	}
	if err := s.equip(runner); err != nil {
		return err
	}
	inSandbox := runner != s.runner
	runner.ShowLogs(s.tools.Project.Settings.Logs)
	s.guardOutput(ctx, b, inSandbox)
	binary, err := s.store.KeepBuild(b)
	if err != nil {
		return err
	}
	if s.attached != nil && s.attached.Build.ID == b.ID {
		runner.Attach(s.attached.Provider, s.providerSources())
		return nil
	}
	return runner.Serve(binary, s.providerSources())
}

// equip gives a runner what the configuration, as last read, means for every command.
// A sandbox has its own environment.
func (s *Session) equip(runner *engine.Runner) error {
	if runner == s.runner {
		runner.UseEnv(s.config.Env)
	}
	early, err := s.pipesCopied(s.config.EarlyVars())
	runner.UseEarlyVars(early)
	return err
}

// pipesCopied returns the variables with a file in place of each pipe, which tfdev has emptied by reading it.
func (s *Session) pipesCopied(vars []tfconf.Var) ([]tfconf.Var, error) {
	vars = slices.Clone(vars)
	for i, v := range vars {
		if !v.IsPipe() {
			continue
		}
		content, ending, err := v.Piped()
		if err != nil {
			return nil, err
		}
		vars[i].File = s.Scratch(fmt.Sprint("pipe-", private.Digest(v.File), ending))
		if err := os.WriteFile(vars[i].File, content, 0o600); err != nil {
			return nil, err
		}
	}
	return vars, nil
}
