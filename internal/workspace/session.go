package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/diagnose"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/store"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/testenv"
)

// A Session is one turn at a workspace. No other tfdev runs there until Close, but
// an editor or a plain engine may. So each step reads the files and the state again.
type Session struct {
	*Workspace
	dir    string
	access Access
	unlock func() error

	config *tfconf.Config
	// asApplied is the configuration of the last apply, once a destroy has gone back to it.
	asApplied *tfconf.Config
	// unparsed is what was wrong with the configuration, if anything.
	unparsed   error
	protection project.Protection
	// stateUnread says that the state could not be read, which only Pass allows.
	stateUnread bool
}

// A Variation changes the configuration for one step, and leaves the workspace's files as they are.
type Variation struct {
	// Files stand in for, or join, those of the configuration, by absolute path.
	Files map[string][]byte
	// Vars outrank all others.
	Vars []tfconf.Var
	// Env adds to the engine's environment.
	Env project.Env
}

// Close removes what is no longer needed, and lets the next session in.
func (s *Session) Close() error {
	s.gate.Release()
	s.reads.state = s.State()
	s.store.Tidy()
	return errors.Join(os.RemoveAll(s.Scratch()), s.unlock())
}

// Dir is the workspace's folder, with no link in its path.
func (s *Session) Dir() string { return s.dir }

// Config returns the configuration, as the last step read it.
func (s *Session) Config() *tfconf.Config { return s.config }

// State returns the state, as the last step left it.
func (s *Session) State() *tfstate.State { return s.store.State() }

// Scratch returns a path in a folder that is the owner's alone, and is emptied by Close.
func (s *Session) Scratch(name ...string) string {
	return filepath.Join(append([]string{s.dir, private.Name, "run"}, name...)...)
}

// Explainer explains the outcomes of commands run in this workspace.
func (s *Session) Explainer() diagnose.Explainer {
	return diagnose.Explainer{Project: s.tools.Project, Config: s.config}
}

// read takes in the configuration and the state as they are now.
func (s *Session) read(ctx context.Context, v Variation) error {
	if err := s.readConfig(v); err != nil {
		return err
	}
	return s.readState(ctx)
}

func (s *Session) readConfig(v Variation) error {
	opts := s.tools.ConfigOptions()
	opts.Env, opts.Vars = s.tools.Env.With(v.Env), slices.Concat(opts.Vars, v.Vars)
	return s.loadConfig(opts)
}

// Reread takes in files that the caller has just written, ahead of the next step.
func (s *Session) Reread() error { return s.readConfig(Variation{}) }

// rereadConfig keeps the last reading's variation.
func (s *Session) rereadConfig() error { return s.loadConfig(s.config.Options) }

func (s *Session) loadConfig(opts tfconf.Options) error {
	s.config, s.unparsed = tfconf.Load(s.dir, opts)
	s.reads = readsOf(s.config)
	s.hideSecrets()
	return s.unparsed
}

// locate works out where the engine keeps the state.
func (s *Session) locate() testenv.Workspace {
	// Its errors are those of the configuration, which has been read.
	files, _ := testenv.Inspect(s.dir, testenv.Options{Tofu: s.config.Tofu, Env: s.config.Env})
	return *files
}

func (s *Session) openStore() error {
	opened, err := store.Open(s.locate(), s.store)
	if err != nil {
		return err
	}
	s.store = opened
	_, err = private.Dir(s.dir, "run")
	return err
}

// readState brings the record up to date, and fails if the state has become one that this session may not work in.
func (s *Session) readState(ctx context.Context) error {
	if s.locate() != *s.store.Files() {
		// The backend block or the selected workspace has changed since the last step.
		if err := s.openStore(); err != nil {
			return err
		}
	}
	remote := s.store.Files().StatePath == ""
	if remote && s.access == Own {
		return refusal(s.store)
	}
	if err := s.sync(ctx, store.Evidence{}); err != nil {
		return err
	}
	if err := s.readProtection(); err != nil {
		return err
	}
	switch s.access {
	case Own:
		return refusal(s.store)
	case Adopt:
		return s.store.Accept()
	}
	return nil
}

func (s *Session) readProtection() (err error) {
	if s.protection, err = s.tools.Project.Protection(s.store.Record().ProtectFiles); err != nil {
		return err
	}
	return s.store.RememberProtectFiles(s.protection.Files)
}

// sync reads the state, after any command that e tells of, and says what the user must know of it.
func (s *Session) sync(ctx context.Context, e store.Evidence) error {
	e.Config, e.Unparsed = s.config, s.unparsed != nil
	e.Pull = func() ([]byte, error) { return s.pull(ctx) }
	news, err := s.store.Sync(e)
	if err != nil {
		return err
	}
	s.hideSecrets()
	tell(s.tools.Reporter, news, s.State())
	return nil
}

// pull asks the engine for a remote or encrypted state.
func (s *Session) pull(ctx context.Context) ([]byte, error) {
	if s.unparsed == nil {
		if _, err := s.Init(ctx); err != nil {
			return nil, err
		}
	}
	if err := s.equip(s.runner); err != nil {
		return nil, err
	}
	s.runner.Skip(s.providerSources())
	return s.runner.State(ctx, "pull")
}
