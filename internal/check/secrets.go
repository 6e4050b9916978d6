package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// hear keeps what the provider has logged, while the checks of the author's own objects run.
func (k *checker) hear(lines []report.Log) {
	if k.Listen != nil {
		k.log = append(k.log, lines...)
	}
}

// subjects lists the resources, the data sources and the provider block, as far as --type leaves them in.
func (k *checker) subjects() []string {
	subjects := k.types()
	for _, name := range slices.Sorted(maps.Keys(k.Schema.DataSourceSchemas)) {
		if k.opts.wants(name) {
			subjects = append(subjects, lab.Data+name)
		}
	}
	if len(k.opts.Types) == 0 {
		subjects = append(subjects, lab.Provider)
	}
	return subjects
}

// checkSecrets looks for secrets that the schema does not mark, and for marked ones in the provider's log.
func (k *checker) checkSecrets() {
	for _, subject := range k.subjects() {
		if names := unmarkedSecrets(k.Fields(subject), ""); len(names) > 0 {
			f := &finding.Finding{Cause: finding.NotSensitive, Warning: true, Method: locate.Schema}
			f.Place = k.Code(subject).Attribute(names[0])
			f.Setting = finding.Setting("If it is none", strings.TrimPrefix(subject, lab.Data), "skip", "[secrets]")
			k.failSecrets(subject, f, names...)
		}
	}
	for _, o := range k.applied.Objects {
		if k.table.has(o.Address) {
			k.findLogged(o.Type, o.Attributes)
		}
	}
	if requirement, found := k.Session.Config().Requirement(k.Tools.Project.Addresses()); found {
		arguments := map[string]any{}
		for name, written := range k.Session.Config().WrittenProvider(requirement.Name, "").Fields {
			if v := written.Value; v.IsKnown() && !v.IsNull() && v.Type() == cty.String {
				arguments[name] = v.AsString()
			}
		}
		k.findLogged(lab.Provider, arguments)
	}
}

// unmarkedSecrets lists the strings that are named like secrets, and are not sensitive.
func unmarkedSecrets(f *probe.Field, prefix string) (names []string) {
	for _, inner := range f.Fields {
		switch {
		case inner.Secret:
		case inner.Type == cty.String && tfconf.IsSecretName(inner.Name) && !isPageToken(inner.Name):
			names = append(names, prefix+inner.Name)
		default:
			names = append(names, unmarkedSecrets(inner, prefix+inner.Name+".")...)
		}
	}
	return names
}

func isPageToken(name string) bool {
	return slices.ContainsFunc([]string{"page", "next", "idempotency", "continuation"}, func(word string) bool {
		return strings.Contains(name, word)
	})
}

// shortestTelling is the length below which a secret may be in a log by chance.
const shortestTelling = 8

func (k *checker) findLogged(subject string, attributes map[string]any) {
	secrets, open := map[string]string{}, ""
	tfstate.Walk(attributes, func(name string, value any) {
		text, isText := value.(string)
		if isText && k.isMarked(subject, name) {
			secrets[name] = text
		} else if isText {
			open += "\n" + text
		}
	})
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		secret := strings.TrimSpace(secrets[name])
		i := slices.IndexFunc(k.log, func(line report.Log) bool { return strings.Contains(line.Text, secret) })
		if i < 0 || len(secret) < shortestTelling || strings.Contains(open, secret) {
			continue
		}
		line := k.log[i]
		firstLine, _, _ := strings.Cut(strings.ReplaceAll(line.Text, secret, report.Masked), "\n")
		f := &finding.Finding{Cause: finding.Logged, Detail: "At level " + string(line.Level) + ": " + firstLine}
		// A call of Go's own log has the level in its text.
		for _, text := range []string{firstLine, "[" + strings.ToUpper(string(line.Level)) + "] " + firstLine} {
			if f.File == "" {
				f.Method, f.Place = locate.Saying(k.Tools.Project.Root, text)
			}
		}
		k.failSecrets(subject, f, name)
	}
}

func (k *checker) isMarked(subject, name string) bool {
	if subject == lab.Provider {
		return k.Fields(subject).Field(name) != nil && k.Fields(subject).Field(name).Secret
	}
	return schema.Sensitive(k.Schema.Of("resource", subject), name)
}

func (k *checker) failSecrets(subject string, f *finding.Finding, attributes ...string) {
	if k.isSkipped(strings.TrimPrefix(subject, lab.Data)+".any", finding.Secrets) {
		return
	}
	f.Subject, f.Check, f.Reason, f.Fix = subject, finding.Secrets, f.Cause.Reason(), f.Cause.Fix()
	for _, name := range attributes {
		f.Evidence = append(f.Evidence, finding.Evidence{Attribute: name})
	}
	k.record(f)
}
