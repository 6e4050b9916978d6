// Package debug runs a cycle against the provider under Delve.
package debug

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/workspace"
)

// Listening says where a debugger can attach.
type Listening struct {
	Address string `json:"address"`
}

func (Listening) Type() string { return "listening" }

func (l Listening) Lines() []report.Line {
	return []report.Line{
		report.Good.Linef("Delve is listening at %s", l.Address),
		report.Plain.Linef("  Attach your editor there, or run: dlv connect %s", l.Address),
		report.Plain.Linef("  Set breakpoints and continue; the cycle starts then."),
	}
}

// Run builds the provider, waits for a debugger at listen to let it start, and then calls run.
func Run(ctx context.Context, c *cycle.Cycle, listen string, run func(*workspace.Attached) error) (err error) {
	tools := c.Tools()
	host, _, err := net.SplitHostPort(listen)
	if err != nil {
		return &report.Problem{
			What:  "--listen takes HOST:PORT, not " + listen,
			Fix:   "Write it as in 127.0.0.1:2345.",
			Usage: true,
		}
	}
	dlv, err := findDelve(ctx)
	if err != nil {
		return err
	}
	if host != "localhost" && !net.ParseIP(host).IsLoopback() {
		tools.Reporter.Report(&report.Problem{
			Warning: true,
			What:    "whoever can reach " + listen + " can run any program as you, since Delve asks for no password",
			Fix:     "Keep to 127.0.0.1, and reach it through ssh -L.",
		})
	}
	if err := inspect(ctx, c); err != nil {
		return err
	}
	scratch, err := private.NewScratch(tools.Project.Root)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	target := build.For(tools.Project, tools.Engine.Platform)
	// Every session counts as a new build, or a second one would find nothing to create.
	b := build.Build{
		Path: filepath.Join(scratch.Dir, filepath.Base(target.Path())),
		ID:   "debug-" + strings.ToLower(rand.Text()),
	}
	done := report.Building(tools.Reporter, "%s", target.Name)
	err = target.Debuggable(ctx, tools.Reporter, b.Path)
	done()
	if err != nil {
		return err
	}
	return serve(ctx, tools, dlv, listen, b.Path, func(provider tfexec.ReattachConfig) error {
		return run(&workspace.Attached{Build: b, Provider: provider})
	})
}

// inspect finds what is wrong with the workspace before anyone has set a breakpoint.
func inspect(ctx context.Context, c *cycle.Cycle) error {
	session, err := c.Open(ctx)
	if err != nil {
		return err
	}
	blocks := providerInstances(session.Config(), c.Tools().Project)
	if len(blocks) > 1 {
		c.Tools().Reporter.Report(&report.Problem{
			Warning: true,
			Place:   blocks[1],
			What:    "under a debugger, aliased provider blocks share one process, and so one configuration",
			Detail: "The last to be configured wins, so an object may be created in another block's account, " +
				"where no later destroy looks.",
			Fix: "Debug in a workspace with one provider block.",
		})
	}
	return errors.Join(session.Explainer().CheckProviderSources().Err(), session.Close())
}

// providerInstances lists the provider's blocks. One with for_each counts twice, as it may stand for any number.
func providerInstances(config *tfconf.Config, p *project.Project) (places []report.Place) {
	for _, required := range config.Requirements() {
		if !slices.Contains(p.Addresses(), required.Address) {
			continue
		}
		for _, block := range required.Module.Find("provider", required.Name) {
			places = append(places, config.Place(block.Range))
			if block.Attribute("for_each") != nil {
				places = append(places, config.Place(block.Range))
			}
		}
	}
	return places
}
