package workspace

import (
	"context"
	"regexp"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/diagnose"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Schema returns b's schema, which takes one engine command per build.
func (w *Workspace) Schema(ctx context.Context, b build.Build) (*schema.Schema, error) {
	if err := w.loadSchema(ctx, b); err != nil {
		return nil, diagnose.Explainer{Project: w.Project}.Error(err)
	}
	return w.schema, nil
}

func (w *Workspace) loadSchema(ctx context.Context, b build.Build) error {
	if w.schemaOf == b.ID {
		return nil
	}
	loaded, err := schema.Load(ctx, w.Engine, w.Project.Name, b.Path, w.Env, report.Discard)
	if err == nil {
		w.schema, w.schemaOf = loaded, b.ID
	}
	return err
}

// learnSecrets hides the values that only the schema marks as sensitive.
func (s *Session) learnSecrets(ctx context.Context, b build.Build) {
	_ = s.loadSchema(ctx, b) // A build that does not start says nothing secret.
	s.hideSecrets()
}

// secretName stands in for the schemas that tfdev does not have: other providers', and a backend's.
var secretName = regexp.MustCompile(`(^|_)(password|passphrase|secret|token|(api|access|secret|private)_key)$`)

func (w *Workspace) sensitive(blockType, label, name string) bool {
	return w.schema != nil && schema.Sensitive(w.schema.Of(blockType, label), name) || secretName.MatchString(name)
}

// Secrets returns the secret values in a configuration, as far as the last schema that was loaded tells.
func (w *Workspace) Secrets(config *tfconf.Config) []string {
	return config.Secrets(func(b *tfconf.Block, name string) bool { return w.sensitive(b.Type, append(b.Labels, "")[0], name) })
}

func (s *Session) hideSecrets() {
	s.Reporter.Hide(s.Secrets(s.Config)...)
	if s.State == nil {
		return
	}
	secrets := s.State.Secrets()
	var walk func(blockType, label string, value any)
	walk = func(blockType, label string, value any) {
		items, _ := value.([]any)
		attributes, _ := value.(map[string]any)
		for name, item := range attributes {
			if item != nil && s.sensitive(blockType, label, name) {
				secrets = append(secrets, tfstate.Leaves(item)...)
			}
			items = append(items, item)
		}
		for _, item := range items {
			walk(blockType, label, item)
		}
	}
	for blockType, objects := range map[string][]*tfstate.Object{"resource": s.State.Objects, "data": s.State.Data} {
		for _, o := range objects {
			walk(blockType, o.Type, o.Attributes)
		}
	}
	s.Reporter.Hide(secrets...)
}

// Explain returns the errors and warnings of a command that ran b, having first learned what in them is secret.
func (s *Session) Explain(ctx context.Context, b build.Build, outcome *engine.Outcome) report.Problems {
	problems := s.Explainer().Explain(outcome)
	if len(problems) > 0 {
		s.learnSecrets(ctx, b)
	}
	return problems
}
