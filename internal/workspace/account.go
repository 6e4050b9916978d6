package workspace

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/sandbox"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// terminalVariable matches variables that differ from terminal to terminal and pick no account.
var terminalVariable = regexp.MustCompile(`^(` +
	`_.*|PWD|OLDPWD|SHLVL|PATH|SHELL|PS\d|COLUMNS|LINES|LANG|DISPLAY|WINDOWID|NO_COLOR|COLORTERM|` +
	`CHECKPOINT_DISABLE|CGO_ENABLED|GO(FLAGS|CACHE|PATH|ROOT|TOOLCHAIN)|` +
	`(TF|TFDEV|TERM|TMUX|LC|SSH|XDG_SESSION|VSCODE|ITERM|KITTY|WT|DBUS)(_.*)?)$`)

// describeApply says what an apply of b would use, with the snapshot of the configuration as last read.
func (s *Session) describeApply(b build.Build, snapshot sandbox.Snapshot) ledger.Apply {
	connection := s.config.Connection(s.providerSources())
	apply := ledger.Apply{
		Build: b.ID, Source: b.Source, Focus: b.Focus,
		Snapshot: snapshot.Name(), Connection: private.Digest(connection.Texts),
		Parts: map[string]string{}, Environment: map[string]string{},
		Files: map[string]string{}, Variables: map[string]string{},
	}
	for name, texts := range connection.Parts {
		apply.Parts[name] = private.Digest(texts)
	}
	ours := s.ProviderObjects()
	for _, a := range s.providerSources() {
		// An earlier name counts for as long as objects carry it.
		carried := slices.ContainsFunc(ours, func(o *tfstate.Object) bool { return o.Provider == a })
		if carried || slices.Contains(s.tools.Project.Addresses(), a) {
			apply.Addresses = append(apply.Addresses, a.String())
		}
	}
	for name, value := range s.config.Env {
		if !terminalVariable.MatchString(name) || strings.HasPrefix(name, "TF_CLI_ARGS") {
			apply.Environment[name] = private.Digest(value)
		}
	}
	for path, content := range connection.Files {
		apply.Files[filepath.Base(path)] = private.Digest(content)
	}
	for _, variable := range snapshot.Withheld {
		if variable.Essential {
			apply.Variables[variable.Name] = private.Digest(s.config.Assignments(variable.Name))
		}
	}
	return apply
}

// connection digests the provider blocks as last read.
func (s *Session) connection() string {
	return private.Digest(s.config.Connection(s.providerSources()).Texts)
}

// rerouting says how the way to the state's objects has changed since the last apply.
func (s *Session) rerouting(now ledger.Apply) ledger.Rerouting {
	if len(s.State().Objects) == 0 {
		return ledger.Rerouting{}
	}
	var objects []tfconf.Address
	lifecycle := s.config.Lifecycle()
	for _, o := range s.ProviderObjects() {
		objects = append(objects, lifecycle.FinalName(tfconf.ParseAddress(o.Address)))
	}
	return s.store.Record().Applied.Rerouting(now, objects)
}

// astray lists this provider's objects whose drift suggests that the rerouting leads to another account.
func (s *Session) astray(drift []engine.Change, r ledger.Rerouting, b build.Build) (objects []*tfstate.Object) {
	if len(drift) == 0 || !r.Any() {
		return nil
	}
	binary, _ := os.ReadFile(b.Path)
	suspicious := ledger.Suspicious(inLedgerTerms(drift), r.Noticed(s.tools.Project.Name, binary))
	unsuspected := func(o *tfstate.Object) bool { return !slices.Contains(suspicious, o.Address) }
	return slices.DeleteFunc(s.ProviderObjects(), unsuspected)
}

func wrongAccount(objects []*tfstate.Object, r ledger.Rerouting) *report.Problem {
	return &report.Problem{
		What:    "these objects seem to have vanished or changed, and tfdev may be looking in another account, so it stopped",
		Objects: tfstate.Describe(objects),
		Detail:  "Changed since the last apply: " + r.String() + ".",
		Fix: "If they live elsewhere, undo that change and run `tfdev reset`; then make it again.\n" +
			"If this is the right account, accept what is there: tfdev tf apply -refresh-only\n" +
			"To leave them behind: tfdev reset --forget",
	}
}
