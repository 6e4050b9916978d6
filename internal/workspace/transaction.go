package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// transact runs a command that may write the state. All that the next run
// needs to recover is on disk first, so a kill at any moment loses no record.
func (s *Session) transact(ctx context.Context, p pending, run func(watch func(engine.Message)) *engine.Outcome) (*engine.Outcome, error) {
	journal, err := os.OpenFile(s.store.path("journal"), os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	defer journal.Close()
	s.record.Pending = &p
	if err := s.store.save(s.record); err != nil {
		s.record.Pending = nil
		return nil, err
	}
	var messages []engine.Message
	encoder := json.NewEncoder(journal)
	outcome := run(func(m engine.Message) {
		if m.Change != nil || m.Hook != nil && strings.HasPrefix(string(m.Type), "apply_") && m.Type != "apply_progress" {
			m.Text = ""
			messages = append(messages, m)
			_ = encoder.Encode(m) // It only serves after a kill, and must not stop the apply.
		}
	})
	if p.Maker.Config != "" {
		_ = s.reload() // Files that no longer parse differ too.
		p.Maker.Unsure = p.Maker.Unsure || s.snapshot().digest() != p.Maker.Config
	}
	return outcome, s.settle(ctx, messages, outcome)
}

// recover reads the state, and finishes the accounts of a run that was killed.
func (s *Session) recover(ctx context.Context) error {
	if s.remote && s.broken == nil {
		if _, err := s.Init(ctx); err != nil {
			return err
		}
	}
	var messages []engine.Message
	if s.record.Pending != nil {
		// An engine can outlive the tfdev that started it.
		if engineHolds(s.Files.StatePath) {
			report.Notef(s.Reporter, "waiting for the engine of a killed run to finish")
		}
		for engineHolds(s.Files.StatePath) {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(50 * time.Millisecond):
			}
		}
		journal, _ := os.ReadFile(s.store.path("journal"))
		for line := range bytes.Lines(journal) {
			if m := (engine.Message{}); json.Unmarshal(line, &m) == nil {
				messages = append(messages, m)
			}
		}
	}
	return s.settle(ctx, messages, nil)
}

// settle reads the state and accounts for it. outcome is nil unless the pending command was this process's.
func (s *Session) settle(ctx context.Context, messages []engine.Message, outcome *engine.Outcome) error {
	before, _ := os.ReadFile(s.store.path("last.tfstate"))
	state, err := s.readState(ctx, before)
	if err != nil {
		return err
	}
	s.State = state
	s.hideSecrets()
	changed := !bytes.Equal(before, state.Raw)
	p := s.record.Pending
	s.record.account(state, messages)
	if p != nil {
		s.warnOfStrays(p, messages, outcome)
		if p.Maker.Build != "" && (changed || outcome != nil && outcome.Err == nil) {
			s.record.Made = p.Maker
		}
		s.record.Pending = nil
	}
	if len(state.Objects) == 0 && len(state.Raw) == 0 {
		s.record.Made = maker{}
	}
	s.guard()
	if changed {
		if err := private.Write(s.store.path("last.tfstate"), state.Raw); err != nil {
			return err
		}
	}
	return s.store.save(s.record)
}

func (s *Session) warnOfStrays(p *pending, messages []engine.Message, outcome *engine.Outcome) {
	killed := outcome == nil
	crashed := killed || slices.ContainsFunc(outcome.Diagnostics, func(d engine.Diagnostic) bool {
		return strings.HasPrefix(d.Summary, "Plugin ") || d.Summary == "Request cancelled"
	})
	warning := &report.Problem{
		Warning: true,
		What:    "the apply was cut off, so an object may exist that no state holds",
		Objects: unaccounted(s.State, messages, killed, crashed),
		Fix:     "Look for it in the service. Delete it there, or take it back with `tfdev tf import ADDRESS ID`.",
	}
	switch {
	case killed && p.Maker.Build == "":
		report.Notef(s.Reporter, "the last run was killed during a destroy; going on from its state")
	case killed:
		warning.What = "the last run was killed during an apply, so an object may exist that no state holds"
		s.Reporter.Report(warning)
	case len(warning.Objects) > 0:
		s.Reporter.Report(warning)
	}
}

// readState returns the state. If the file was emptied or deleted while it
// held objects, it puts back the last copy: the engine would take it for "no objects", and strand them all.
func (s *Session) readState(ctx context.Context, last []byte) (*tfstate.State, error) {
	if s.remote {
		s.runner.Skip(s.addresses())
		raw, err := s.runner.Output(ctx, "state", "pull", "-no-color")
		if err != nil {
			return nil, err
		}
		return tfstate.Parse(raw)
	}
	path := s.Files.StatePath
	raw, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	state, err := tfstate.Parse(raw)
	switch {
	case errors.Is(err, tfstate.ErrEncrypted):
		s.remote = true
		return s.readState(ctx, last)
	case err != nil && s.record.Pending == nil:
		return nil, &report.Problem{
			What: "the state cannot be read", Detail: err.Error(), Place: report.Place{File: path},
			Fix: "Repair the file, or move it away: tfdev then puts back the last state that it saw, if that held objects.",
		}
	case err == nil && (len(state.Raw) > 0 || len(s.record.Objects) == 0):
		return state, nil
	case err != nil:
		// Half a file may still name an object.
		if err := private.Write(s.store.path("damaged.tfstate"), raw); err != nil {
			return nil, err
		}
	}
	if state, err = tfstate.Parse(last); err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), private.Write(path, last)); err != nil {
		return nil, err
	}
	if len(state.Objects) > 0 {
		report.Notef(s.Reporter, "the state file was empty, missing or cut short, so tfdev put back its last copy, with %s; `tfdev reset --forget` drops them for good", report.Count(len(state.Objects), "object"))
	}
	return state, nil
}
