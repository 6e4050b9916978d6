package workspace

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/secret"
	"github.com/tfdev/tfdev/internal/store"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/testenv"
)

// A Survey is what the next cycle would make of a workspace, found with no build and no engine.
type Survey struct {
	Dir      string
	Verdicts ledger.Verdicts
	// Doomed are the objects that a rebuild would destroy, if the state mode and Refusal let it.
	Doomed []*tfstate.Object
	// Undeclared are those that are not kept and have lost their block, so that any apply destroys them.
	Undeclared []*tfstate.Object
	Strays     []ledger.Stray
	// Hidden says that the state is remote or encrypted, so that the verdicts are from tfdev's last run.
	Hidden bool
	// Refusal is the error of a cycle that is to reset the state, or nil.
	Refusal  error
	Warnings report.Problems
}

// SurveyOptions say how to take a Survey.
type SurveyOptions struct {
	Config   tfconf.Options
	Reporter report.Reporter
	// Dismiss forgets the strays, once they are in the Survey. Without it, the state and the record stay as they are.
	Dismiss bool
}

// TakeSurvey looks at the project's workspace.
func TakeSurvey(ctx context.Context, p *project.Project, opts SurveyOptions) (_ Survey, err error) {
	dir, err := filepath.EvalSymlinks(p.Workspace)
	if err != nil || !tfconf.HasFiles(dir) && !store.Known(dir) {
		return Survey{}, missing(p, nil)
	}
	if store.Known(dir) {
		// A command that is under way would look like a killed one.
		unlock, lockErr := store.Lock(ctx, dir, "status", opts.Reporter)
		if lockErr != nil {
			return Survey{}, lockErr
		}
		defer func() { err = errors.Join(err, unlock()) }()
	}
	config, unparsed := tfconf.Load(dir, opts.Config)
	files, _ := testenv.Inspect(dir, testenv.Options{Tofu: opts.Config.Tofu, Env: opts.Config.Env})
	st, err := store.Open(*files, nil)
	if err != nil {
		return Survey{}, err
	}
	seen := store.Evidence{Config: config, Unparsed: unparsed != nil}
	view, err := st.Peek(seen)
	if err != nil {
		return Survey{}, err
	}
	opts.Reporter.Hide(secret.Finder{}.InState(view.State())...)
	opts.Reporter.Hide(secret.Finder{}.InConfig(config, view.State()).Values...)
	survey, err := surveyOf(p, view, config)
	if err != nil {
		return Survey{}, err
	}
	for _, problem := range report.ProblemsOf(unparsed) {
		problem.Warning = true
		survey.Warnings = append(survey.Warnings, problem)
	}
	if opts.Dismiss && len(survey.Strays) > 0 {
		return survey, st.Dismiss(seen)
	}
	return survey, nil
}

func surveyOf(p *project.Project, view *store.Store, config *tfconf.Config) (Survey, error) {
	record := view.Record()
	protection, err := p.Protection(record.ProtectFiles)
	if err != nil {
		return Survey{}, err
	}
	survey := Survey{
		Dir: config.Dir, Strays: record.Strays, Hidden: view.Hidden(), Refusal: refusal(view),
		Warnings: unmatchedProtection(record, config, protection),
	}
	rules := rulesOf(config, protection)
	if survey.Hidden {
		survey.Verdicts = record.Recall(rules)
	} else {
		survey.Verdicts = record.Judge(view.State(), rules)
		survey.Doomed = Rebuild.doomed(survey.Verdicts, providerSourcesOf(p, record))
	}
	if !config.Incomplete() {
		survey.Undeclared = survey.Verdicts.Undeclared(rules.Lifecycle)
	}
	return survey, nil
}
