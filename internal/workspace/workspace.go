// Package workspace runs the engine in one workspace. It asks the ledger before anything is
// destroyed, and tells the store what each command did.
package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/example"
	"github.com/tfdev/tfdev/internal/secret"
	"github.com/tfdev/tfdev/internal/store"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/toolset"
)

// A Workspace is the project's workspace, between sessions.
type Workspace struct {
	tools    *toolset.Tools
	attached *Attached
	// gate is the Reporter that the engine's output goes through.
	gate   *secret.Gate
	runner *engine.Runner
	// store and reads are the last session's.
	store *store.Store
	reads Reads
	// askedGit says that git has been asked whether it ignores the state.
	askedGit bool
}

// Attached is a running provider that stands in for its build, as under a debugger.
type Attached struct {
	Build    build.Build
	Provider tfexec.ReattachConfig
}

// New returns the workspace of the tools' project. attached may be nil.
func New(tools *toolset.Tools, attached *Attached) *Workspace {
	return &Workspace{tools: tools, attached: attached, gate: secret.NewGate(tools.Reporter)}
}

// Reads returns what the last session read, even if it failed to open.
func (w *Workspace) Reads() Reads { return w.reads }

// Access says what a session does with a state that tfdev did not make.
type Access int

// The kinds of access.
const (
	// Own refuses it, and a remote one.
	Own Access = iota
	// Adopt takes it on for good, and keeps its objects.
	Adopt
	// Visit allows it this once.
	Visit
	// Pass is Visit for an engine command of the user's, which may be the one to mend a broken workspace.
	Pass
)

// Open waits for the workspace, reads it, and recovers from a run that was killed.
func (w *Workspace) Open(ctx context.Context, access Access) (*Session, error) {
	dir, err := filepath.EvalSymlinks(w.tools.Project.Workspace)
	if err != nil || access != Pass && !tfconf.HasFiles(dir) {
		examples := example.Find(w.tools.Project, w.tools.Engine.Kind)
		return nil, missing(w.tools.Project, starters(examples, w.tools.Engine))
	}
	s := &Session{Workspace: w, dir: dir, access: access}
	// Where tfdev has never been, a refusal must not leave so much as a lock file.
	if access == Own && !store.Known(dir) {
		if err := s.refuseUnseen(); err != nil {
			return nil, err
		}
	}
	if s.unlock, err = store.Lock(ctx, dir, w.tools.Command, w.tools.Reporter); err != nil {
		return nil, err
	}
	if err := s.start(ctx); err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.Scratch()), s.unlock())
	}
	return s, nil
}

// refuseUnseen gives the refusal that a session would, and writes nothing.
func (s *Session) refuseUnseen() error {
	if err := s.readConfig(Variation{}); err != nil {
		return err
	}
	unseen, err := store.Open(s.locate(), nil)
	if err != nil {
		return err
	}
	view, err := unseen.Peek(store.Evidence{Config: s.config})
	if err != nil {
		return err
	}
	return refusal(view)
}

// start reads the workspace, once it is locked.
func (s *Session) start(ctx context.Context) error {
	// A killed run may have left a plan there, which holds the state in clear.
	if err := os.RemoveAll(s.Scratch()); err != nil {
		return err
	}
	if s.runner == nil || s.runner.Engine != s.tools.Engine || s.runner.Dir != s.dir {
		s.runner = s.tools.Engine.In(s.dir, s.Scratch(), s.tools.Env, s.gate)
	}
	if err := s.readConfig(Variation{}); err != nil && s.access != Pass {
		return err
	}
	if err := s.openStore(); err != nil {
		return err
	}
	if err := s.store.AwaitEngine(ctx, s.tools.Reporter); err != nil {
		return err
	}
	err := s.readState(ctx)
	if s.access == Pass {
		s.stateUnread = err != nil
		return nil
	}
	if err != nil {
		return err
	}
	for _, warning := range s.unmatchedProtection() {
		s.tools.Reporter.Report(warning)
	}
	return nil
}
