package workspace

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// sessionVariable matches variables that differ from terminal to terminal and pick no account.
var sessionVariable = regexp.MustCompile(`^(_.*|PWD|OLDPWD|SHLVL|PATH|SHELL|PS\d|COLUMNS|LINES|LANG|DISPLAY|WINDOWID|NO_COLOR|COLORTERM|CHECKPOINT_DISABLE|CGO_ENABLED|GO(FLAGS|CACHE|PATH|ROOT|TOOLCHAIN)|(TF|TFDEV|TERM|TMUX|LC|SSH|XDG_SESSION|VSCODE|ITERM|KITTY|WT|DBUS)(_.*)?)$`)

// maker describes an apply of b with the present files.
func (s *Session) maker(b build.Build) maker {
	texts, files := s.Config.Connection(s.addresses())
	m := maker{Build: b.ID, Config: s.snapshot().digest(), Connection: private.Digest(texts), Surroundings: map[string]string{}}
	for _, a := range s.addresses() {
		// An earlier name counts for as long as objects carry it.
		if slices.Contains(s.Project.Addresses(), a) || slices.ContainsFunc(s.Ours(), func(o *tfstate.Object) bool { return o.Provider == a }) {
			m.Addresses = append(m.Addresses, a.String())
		}
	}
	for name, value := range s.Env {
		if !sessionVariable.MatchString(name) || strings.HasPrefix(name, "TF_CLI_ARGS") {
			m.Surroundings[name] = private.Digest(value)
		}
	}
	for path, content := range files {
		m.Surroundings["the file "+filepath.Base(path)] = private.Digest(content)
	}
	for _, name := range s.ephemeral() {
		m.Surroundings["the variable "+name] = private.Digest(s.Config.Assignments()[name])
	}
	return m
}

// ephemeral lists the variables whose values a saved plan does not hold.
func (s *Session) ephemeral() (names []string) {
	for _, variable := range s.Config.Root().Find("variable") {
		if variable.Literal("ephemeral") == "true" {
			names = append(names, variable.Labels[0])
		}
	}
	return names
}

// A shift is how the way to the service has changed since the last apply.
type shift struct {
	connection bool
	// surroundings names the variables and files that changed.
	surroundings []string
}

func (s *Session) shiftTo(now maker) (sh shift) {
	then := s.record.Made
	if then.Build == "" || len(s.State.Objects) == 0 {
		return sh
	}
	sh.connection = then.Connection != now.Connection
	all := maps.Clone(now.Surroundings)
	maps.Copy(all, then.Surroundings)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		was, is := then.Surroundings[name], now.Surroundings[name]
		// A file or variable that comes or goes is a change to the configuration, not to its surroundings.
		if was != is && (!strings.HasPrefix(name, "the ") || was != "" && is != "") {
			sh.surroundings = append(sh.surroundings, name)
		}
	}
	return sh
}

func (sh shift) any() bool { return sh.connection || len(sh.surroundings) > 0 }

// strangers picks, from a refresh's drift, the objects that suggest another
// account. One that is gone always does. One that merely differs may be an
// unrelated object with the same id, but drift is common, so it counts only
// after a change that the provider is likely to notice.
func (s *Session) strangers(drift []engine.Change, sh shift, b build.Build) []string {
	actions := []report.Action{report.Delete}
	if len(drift) > 0 {
		binary, _ := os.ReadFile(b.Path)
		prefix := strings.ToUpper(strings.ReplaceAll(s.Project.Name, "-", "_"))
		if sh.connection || slices.ContainsFunc(sh.surroundings, func(name string) bool {
			// Any binary holds a short name by chance.
			return strings.HasPrefix(name, "the ") || strings.HasPrefix(name, prefix) || len(name) >= 5 && bytes.Contains(binary, []byte(name))
		}) {
			actions = append(actions, report.Update)
		}
	}
	ours := s.addresses()
	return slices.DeleteFunc(engine.Addresses(drift, actions...), func(address string) bool {
		o := s.State.Find(address)
		return o == nil || !slices.Contains(ours, o.Provider)
	})
}

func (s *Session) elsewhere(addresses []string, sh shift) *report.Problem {
	what := sh.surroundings[:min(len(sh.surroundings), 6)]
	if sh.connection || len(what) == 0 {
		what = append([]string{"the provider block"}, what...)
	}
	problem := &report.Problem{
		What:   "these objects seem to have vanished or changed, and tfdev may be looking in another account, so it stopped",
		Detail: "Changed since the last apply: " + strings.Join(what, ", ") + ".",
		Fix:    "If they live elsewhere, undo that change and run `tfdev reset`; then make it again.\nIf this is the right account, accept what is there: tfdev tf apply -refresh-only\nTo leave them behind: tfdev reset --forget",
	}
	for _, address := range addresses {
		problem.Objects = append(problem.Objects, withID(address, s.State.Find(address).ID()))
	}
	return problem
}
