// Package migrate moves an SDKv2 provider to terraform-plugin-framework, one type at a time, behind a mux.
// It only plans: nothing is written in the provider's folder until the caller applies the plan.
package migrate

import (
	"context"
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/gocode"
	"github.com/tfdev/tfdev/internal/migrate/gotool"
	"github.com/tfdev/tfdev/internal/migrate/port"
	"github.com/tfdev/tfdev/internal/migrate/sdk"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// Types plans the move of some resources, or of some data sources. The names may lack the provider's prefix.
// The plan is known to compile, and its doubts are what is left to the author.
func Types(
	ctx context.Context, p *project.Project, kind spec.Kind, names []string, r report.Reporter,
) (*edit.Plan, error) {
	tool, scratch, err := newTool(p, r)
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	m := migration{tool: tool, kind: kind, fallbacks: map[string]*port.Fallback{}}
	if err := m.read(ctx, names); err != nil {
		return nil, err
	}

	defer report.Building(r, "the ported code")()
	for {
		plan, results, err := m.plan(ctx)
		if err != nil {
			return nil, err
		}
		err = tool.Compile(ctx, plan)
		if err == nil {
			for _, result := range slices.Backward(results) {
				plan.Doubts = append(gocode.Marks(plan.File(result.Path)), plan.Doubts...)
			}
			return plan, plan.Check()
		}
		if !m.fallBack(plan, results, gotool.Faults(err)) {
			return nil, doesNotCompile(ctx, err)
		}
	}
}

func newTool(p *project.Project, r report.Reporter) (tool gotool.Tool, scratch *private.Scratch, err error) {
	scratch, err = private.NewTemp()
	if err != nil {
		return tool, nil, err
	}
	here := plugin.Platform{OS: runtime.GOOS, Arch: runtime.GOARCH}
	return gotool.Tool{Target: build.For(p, here), Scratch: scratch.Dir, Reporter: r}, scratch, nil
}

func doesNotCompile(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return &report.Problem{
		What:   "the provider would not compile after the change, so nothing was written",
		Detail: report.ProblemsOf(err)[0].Detail,
		Fix:    "If a module could not be fetched, try again online. Otherwise see to what the errors name.",
	}
}

type migration struct {
	tool       gotool.Tool
	kind       spec.Kind
	program    *sdk.Program
	components []sdk.Component
	// fallbacks grow with each try that does not compile.
	fallbacks map[string]*port.Fallback
}

// read finds the components.
func (m *migration) read(ctx context.Context, names []string) error {
	code, err := codebase.Open(m.tool.Root)
	if err != nil {
		return err
	}
	provider, err := code.Provider()
	if err != nil {
		return err
	}
	if provider.Module.Requires(sdk.Module) == "" {
		return &report.Problem{
			What: "go.mod does not require " + sdk.Module + ", so there is nothing to migrate",
			Fix:  "A provider on version 1 of the SDK has to move to version 2 first.",
		}
	}

	defer report.Building(m.tool.Reporter, "the provider, to read its schema")()
	if m.program, err = sdk.Load(ctx, m.tool, code.Plan); err != nil {
		return err
	}
	served, err := m.program.Probe(ctx, m.tool, m.kind)
	if err != nil {
		return err
	}
	for _, name := range names {
		if served[name] == nil {
			name = provider.Prefix + "_" + provider.Short(name)
		}
		if served[name] == nil {
			return m.notServed(provider, name, slices.Sorted(maps.Keys(served)))
		}
		if slices.ContainsFunc(m.components, func(c sdk.Component) bool { return c.Name == name }) {
			continue
		}
		c, err := m.program.Locate(m.kind, name, served[name])
		if err != nil {
			return err
		}
		m.components = append(m.components, c)
	}
	return nil
}

func (m *migration) notServed(provider *source.Provider, name string, served []string) error {
	problem := &report.Problem{
		What: fmt.Sprintf("SDKv2 serves no %s %s", m.kind.Label(), name),
		Fix:  "It serves none any more.",
	}
	for _, c := range provider.WithTypeName(name) {
		if c.Kind == m.kind && c.IsFramework() {
			problem.What = fmt.Sprintf("the %s %s is on the framework already", m.kind.Label(), name)
		}
	}
	if len(served) > 0 {
		problem.Objects, problem.Fix = served, "Name one of these, which are still on SDKv2."
	}
	return problem
}

// plan makes one try, from the files as they are on disk.
func (m *migration) plan(ctx context.Context) (*edit.Plan, []port.Result, error) {
	code, err := codebase.Open(m.tool.Root)
	if err != nil {
		return nil, nil, err
	}
	provider, err := code.Provider()
	if err != nil {
		return nil, nil, err
	}
	isTyped := map[string]bool{}
	for _, f := range m.program.Files {
		isTyped[f.Path] = true
	}
	results, err := port.Write(code.Plan, m.program, m.components, port.Options{
		Prefix:     provider.Prefix,
		CompatPath: path.Join(provider.Module.Path, compatDir),
		Others:     slices.DeleteFunc(provider.Module.Files(), func(f *source.File) bool { return isTyped[f.Path] }),
		Fallbacks:  m.fallbacks,
	})
	if err != nil {
		return nil, nil, err
	}
	if len(provider.Types) == 0 {
		err = addMux(code)
	} else if provider.Types[0].GoType != muxProviderType {
		code.Plan.Warn("The ported code expects the framework provider's Configure to pass on what SDKv2's returns as meta.")
	}
	if err != nil {
		return nil, nil, err
	}
	for _, result := range results {
		if err := gocode.Register(code, m.kind, path.Dir(result.Path), result.Constructor); err != nil {
			return nil, nil, err
		}
	}
	if err := addCompat(code.Plan); err != nil {
		return nil, nil, err
	}
	return code.Plan, results, addModules(ctx, m.tool, code.Plan, provider.Module)
}

// fallBack makes the next try give up on what did not compile. It reports whether there was anything left to give up.
func (m *migration) fallBack(plan *edit.Plan, results []port.Result, faults []gotool.Fault) (hasChanged bool) {
	for _, result := range results {
		if m.fallbacks[result.Name] == nil {
			m.fallbacks[result.Name] = &port.Fallback{Abandoned: map[string]string{}}
		}
		fallback := m.fallbacks[result.Name]
		own := slices.DeleteFunc(slices.Clone(faults), func(f gotool.Fault) bool { return f.Path != result.Path })
		isAboutDiagnostics := func(f gotool.Fault) bool { return strings.Contains(f.Message, "diag.") }
		if !fallback.KeepsDiagnostics && slices.ContainsFunc(own, isAboutDiagnostics) {
			fallback.KeepsDiagnostics, hasChanged = true, true
			continue
		}
		for _, fault := range own {
			name := functionAt(source.Parse(result.Path, plan.File(result.Path).Text), fault.Line)
			if _, isAbandoned := fallback.Abandoned[name]; name != "" && !isAbandoned {
				fallback.Abandoned[name], hasChanged = fault.Message, true
			}
		}
	}
	return hasChanged
}

func functionAt(f *source.File, line int) string {
	for fn := range f.Functions() {
		if f.Positions.Position(fn.Pos()).Line <= line && line <= f.Positions.Position(fn.End()).Line {
			return fn.Name.Name
		}
	}
	return ""
}
