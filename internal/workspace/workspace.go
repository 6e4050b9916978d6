// Package workspace does the engine's work in one workspace, and remembers what tfdev created there.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/hashicorp/terraform-exec/tfexec"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/diagnose"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/testenv"
)

// A Workspace is the project's workspace, between sessions. Its fields may change between them.
type Workspace struct {
	Project  *project.Project
	Engine   *engine.Engine
	Env      project.Env
	Vars     []tfconf.Var
	Reporter report.Reporter
	// Verbose says that raw output is shown, so secrets must be known before the engine speaks.
	Verbose bool
	// Attached, if set, is a running provider that stands in for the build with its ID.
	Attached *Attached
	// Reads is what the last session read, even if it failed to open.
	Reads Reads

	runner   *engine.Runner
	schema   *schema.Schema
	schemaOf string
}

// Attached is a running provider, as under a debugger.
type Attached struct {
	Build    string
	Provider tfexec.ReattachConfig
}

// Read reads the configuration, without taking a turn at the workspace. It is empty if there is no workspace.
func (w *Workspace) Read() (*tfconf.Config, error) {
	config, err := tfconf.Load(w.Project.Workspace, tfconf.Options{Tofu: w.Engine.Kind == engine.Tofu, Env: w.Env, Vars: w.Vars})
	w.Reporter.Hide(w.Secrets(config)...)
	return config, err
}

// Access says what a session does with a state that tfdev did not make.
type Access int

// The kinds of access.
const (
	// Own refuses it, and a remote one.
	Own Access = iota
	// Adopt takes it on for good, with its objects protected.
	Adopt
	// Visit allows it this once.
	Visit
	// Pass is Visit for an engine command of the user's, which may be the one to mend a broken workspace.
	Pass
)

// ErrRefused marks a workspace that tfdev will not work in as asked.
var ErrRefused = fmt.Errorf("refused: %w", report.ErrReported)

// A Session is one turn at a workspace. No other tfdev runs there until Close.
type Session struct {
	*Workspace
	Files  *testenv.Workspace
	Config *tfconf.Config
	// State is read again after each command that may write it.
	State *tfstate.State
	// Trial, if set, makes the applies those of a check.
	Trial *Trial

	// remote says that only the engine can read the state, so tfdev cannot back it up or clear it.
	remote bool
	broken error
	record record
	store  store
	lock   *flock.Flock
}

// Open waits for the workspace, reads it, and recovers from a run that was killed.
// why is what another tfdev is told while it waits.
func (w *Workspace) Open(ctx context.Context, access Access, why string) (_ *Session, err error) {
	dir, err := filepath.EvalSymlinks(w.Project.Workspace)
	if err != nil || access != Pass && !tfconf.HasFiles(dir) {
		return nil, errors.Join(ErrRefused, missing(w.Project))
	}
	s := &Session{Workspace: w, Files: &testenv.Workspace{Dir: dir}}
	// Where tfdev has never been, a refusal must not leave so much as a lock file.
	if _, err := os.Stat(filepath.Join(dir, private.Name)); err != nil && access == Own {
		if err := s.locate(); err != nil {
			return nil, err
		}
		if err := s.refusal(); err != nil {
			return nil, err
		}
	}
	if err := s.acquire(ctx, why); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = s.lock.Unlock()
		}
	}()
	if err := s.locate(); err != nil && access != Pass {
		return nil, err
	}
	if s.record, err = s.store.load(); err != nil {
		return nil, err
	}
	if s.remote && access == Own {
		return nil, s.refusal()
	}
	if err := s.recover(ctx); err != nil {
		if s.State = nil; access != Pass {
			return nil, err
		}
		return s, nil
	}
	if err := s.refusal(); err != nil && access == Own {
		return nil, err
	}
	s.record.Accepted = s.record.Accepted || access == Adopt
	return s, nil
}

// locate reads the configuration, and finds the state. It writes nothing.
func (s *Session) locate() error {
	s.Files, _ = testenv.Inspect(s.Files.Dir, testenv.Options{Tofu: s.Engine.Kind == engine.Tofu, Env: s.Env}) // reload gives the same errors.
	s.store = store{dir: s.Files.Dir, name: s.Files.Name}
	raw, _ := os.ReadFile(s.Files.StatePath)
	state, err := tfstate.Parse(raw)
	s.State, s.remote = state, s.Files.StatePath == "" || errors.Is(err, tfstate.ErrEncrypted)
	return s.reload()
}

// reload reads the configuration again, so that a save since the last reading counts.
func (s *Session) reload() error {
	s.Config, s.broken = tfconf.Load(s.Files.Dir, tfconf.Options{Tofu: s.Engine.Kind == engine.Tofu, Env: s.Env, Vars: s.Vars})
	s.hideSecrets()
	s.noteReads()
	return s.broken
}

func (s *Session) refusal() error {
	switch {
	case s.remote:
		return errors.Join(ErrRefused, &report.Problem{
			What: "the state of " + s.Files.Dir + " is in a remote backend, or encrypted, and tfdev never resets such a state",
			Fix:  "Use --state keep to apply over it, or try the provider in a workspace with a local state.",
		})
	case s.State != nil && len(s.State.Objects) > 0 && !s.record.Accepted:
		return errors.Join(ErrRefused, &report.Problem{
			What:    "the state in " + s.Files.Dir + " holds objects that tfdev did not create, so nothing was touched",
			Objects: tfstate.Addresses(s.State.Objects),
			Fix:     "To keep them, protected, and work around them: tfdev up --state keep\nTo destroy them and start afresh: tfdev reset --yes",
		})
	}
	return nil
}

func (s *Session) acquire(ctx context.Context, why string) error {
	top, err := private.Dir(s.Files.Dir)
	if err != nil {
		return err
	}
	holder := filepath.Join(top, "holder")
	s.lock = flock.New(filepath.Join(top, "lock"))
	locked, err := s.lock.TryLock()
	if err == nil && !locked {
		who, _ := os.ReadFile(holder)
		report.Notef(s.Reporter, "waiting for %s, which is using %s", cmp.Or(strings.TrimSpace(string(who)), "another tfdev"), s.Files.Dir)
		_, err = s.lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return err
	}
	scratch, err := private.Dir(s.Files.Dir, "run")
	if s.runner == nil || s.runner.Engine != s.Engine || s.runner.Dir != s.Files.Dir {
		s.runner = s.Engine.In(s.Files.Dir, scratch, s.Env, s.Reporter)
	}
	s.runner.Env, s.runner.Logs = s.Env, s.Project.Settings.Logs
	return errors.Join(err, os.WriteFile(holder, fmt.Appendf(nil, "tfdev %s (process %d)\n", why, os.Getpid()), 0o600))
}

// Close saves what the session learned, removes what is no longer needed, and lets the next one in.
func (s *Session) Close() error {
	s.Reads.state = s.State
	err := s.store.save(s.record)
	s.store.collect(s.Files.Backups())
	return errors.Join(err, os.RemoveAll(s.Scratch()), s.lock.Unlock())
}

// Scratch returns a path in a folder that is the owner's alone, and is emptied by Close.
func (s *Session) Scratch(name ...string) string {
	return filepath.Join(append([]string{s.Files.Dir, private.Name, "run"}, name...)...)
}

// Explainer explains the outcomes of commands run in this workspace.
func (s *Session) Explainer() diagnose.Explainer { return diagnose.Explainer{Project: s.Project, Config: s.Config} }

// addresses lists the addresses that mean this provider, or did when the state was written.
func (s *Session) addresses() []tfaddr.Provider {
	all := s.Project.Addresses()
	for _, text := range s.record.Made.Addresses {
		if a, err := tfaddr.ParseProviderSource(text); err == nil && !slices.Contains(all, a) {
			all = append(all, a)
		}
	}
	return all
}

// Ours lists the objects in the state that belong to this provider.
func (s *Session) Ours() []*tfstate.Object {
	addresses := s.addresses()
	return slices.DeleteFunc(slices.Clone(s.State.Objects), func(o *tfstate.Object) bool { return !slices.Contains(addresses, o.Provider) })
}
