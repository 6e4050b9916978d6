package workspace

import (
	"context"
	"errors"
	"os/exec"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// hideSecrets hides those in the configuration and the state, as last read. It returns the configuration's.
func (s *Session) hideSecrets() tfconf.Secrets {
	finder, state := s.tools.Secrets(), &tfstate.State{}
	if s.store != nil {
		state = s.State()
	}
	configured := finder.InConfig(s.config, state)
	s.gate.Hide(slices.Concat(configured.Values, finder.InState(state))...)
	s.gate.AddNames(finder.Names(s.config))
	if s.asApplied != nil {
		s.gate.Hide(finder.InConfig(s.asApplied, state).Values...)
		s.gate.AddNames(finder.Names(s.asApplied))
	}
	return configured
}

// learnSchema hides the values that only b's schema marks as sensitive. That costs an engine command for each build.
func (s *Session) learnSchema(ctx context.Context, b build.Build) tfconf.Secrets {
	_, _ = s.tools.Schema(ctx, b) // A build that does not start says nothing secret.
	return s.hideSecrets()
}

// guardOutput gets ready for b to speak. anyType says that it may do so of types that the configuration lacks.
func (s *Session) guardOutput(ctx context.Context, b build.Build, anyType bool) {
	shownAtOnce := s.tools.Verbose || s.tools.Project.Settings.Logs != ""
	// Older engines do not mark the schema's sensitive attributes in the state.
	if shownAtOnce || !s.tools.Engine.AtLeast("1.11") {
		s.learnSchema(ctx, b)
	}
	finder := s.tools.Secrets()
	if anyType {
		s.gate.AddNames(finder.AllNames())
	}
	mayImportSecrets := (anyType || len(s.config.Lifecycle().Imports) > 0) && len(finder.AllNames()) > 0
	if shownAtOnce && (mayImportSecrets || finder.Unforeseeable(s.config)) {
		s.gate.Hold()
	}
}

// learnUnsavedSecrets hides the secrets that an apply gave the provider and did not save, as
// after a failed Create. Where tfdev cannot evaluate them itself, a plan of what is left shows them.
func (s *Session) learnUnsavedSecrets(ctx context.Context, b build.Build, outcome *engine.Outcome, opts ApplyOptions) {
	if len(outcome.Errored) == 0 || !s.learnSchema(ctx, b).Partial {
		return
	}
	site, err := s.site(ctx, b, opts.Files)
	if err != nil {
		return // Masking by name is left.
	}
	defer site.Close()
	p := site.plan(ctx, engine.Op{NoRefresh: true, Targets: opts.Targets, PlanFile: s.Scratch("secrets.tfplan")})
	if shown, err := site.Runner.Show(ctx, p.op.PlanFile); err == nil {
		s.gate.Hide(s.tools.Secrets().InPlan(shown)...)
	}
}

// Explain returns the errors and warnings of a command that ran b, having first learned what in them is secret.
func (s *Session) Explain(ctx context.Context, b build.Build, outcome *engine.Outcome) report.Problems {
	problems := s.Explainer().Explain(outcome)
	if len(problems) > 0 {
		s.learnSchema(ctx, b)
	}
	for _, problem := range problems {
		problem.What, problem.Detail = s.gate.Screen(problem.What), s.gate.Screen(problem.Detail)
	}
	return problems
}

// WarnOfExposedState warns, once, of a state that holds secrets and that git does not ignore.
func (s *Session) WarnOfExposedState(ctx context.Context) {
	if s.askedGit || s.store.Hidden() || len(s.tools.Secrets().InState(s.State())) == 0 {
		return
	}
	s.askedGit = true
	path := s.store.Files().StatePath
	_, err := git.Repo(s.dir).Run(ctx, "check-ignore", "--quiet", "--", path)
	// Outside a repository, the code is another.
	const notIgnored = 1
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == notIgnored {
		s.tools.Reporter.Report(&report.Problem{
			Warning: true,
			What:    "the state holds secrets in clear, and git does not ignore it",
			Fix:     "Add the lines *.tfstate and *.tfstate.* to .gitignore. If it has been added already: git rm --cached",
			Place:   report.Place{File: path},
		})
	}
}
