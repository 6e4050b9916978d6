package diagnose

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// silence matches the words for a provider that has gone. Older engines take no handshake at all for an empty one.
var silence = regexp.MustCompile(`Plugin did not respond|Failed to read any lines from plugin's stdout|Unrecognized remote plugin message: This usually means`)

// aftermath reports whether a diagnostic says only that a provider is gone.
func aftermath(d engine.Diagnostic) bool {
	return d.Summary == "Request cancelled" || d.Summary == "Plugin error" && strings.Contains(d.Detail, "Unavailable") ||
		strings.Contains(d.Summary, "execution halted") || silence.MatchString(unwrapped(d.Summary+" "+d.Detail))
}

var (
	crashStart = regexp.MustCompile(`^(panic|fatal error): `)
	goroutine  = regexp.MustCompile(`^goroutine \d+ .*\[`)
)

// death explains a provider that panicked or exited. It returns nil if this one is not known to have.
func (s Explainer) death(o *engine.Outcome, diagnostics []engine.Diagnostic) *report.Problem {
	var lines []string
	for _, line := range o.Log {
		lines = append(lines, line.Text)
	}
	objects := inFlight(o, diagnostics)
	// The provider may have logged such words before, so only those that a stack follows count.
	if stack := slices.IndexFunc(lines, goroutine.MatchString); stack >= 0 {
		for i := stack; i >= 0; i-- {
			if crashStart.MatchString(lines[i]) {
				return s.panicked(lines[i:], objects)
			}
		}
	}
	// With no words of its own in the log, the dead provider may be another.
	if len(lines) == 0 || !slices.ContainsFunc(diagnostics, aftermath) || strings.Contains(o.Stderr, "Stack trace from") {
		return nil
	}
	named := slices.ContainsFunc(diagnostics, func(d engine.Diagnostic) bool { return s.names(d.Summary + d.Detail) })
	if !named && !slices.ContainsFunc(objects, s.owns) {
		return nil
	}
	return &report.Problem{
		Kind: report.ProviderCrashed, What: "the provider exited without answering", Objects: objects, Place: locate.Printing(s.Project.Root, lines[len(lines)-1]),
		Detail: "Its last words:\n" + strings.Join(lines[max(0, len(lines)-5):], "\n"),
		Fix:    "log.Fatal and os.Exit end the provider, and the engine hears nothing. Return a diagnostic instead.",
	}
}

// inFlight lists the objects that the provider was working on when it went.
func inFlight(o *engine.Outcome, diagnostics []engine.Diagnostic) (addresses []string) {
	for _, started := range o.Started {
		if !slices.ContainsFunc(o.Completed, func(done engine.Change) bool {
			return done.Resource == started.Resource && done.Action == started.Action
		}) {
			addresses = append(addresses, started.Resource.Address)
		}
	}
	for _, d := range diagnostics {
		if aftermath(d) && d.Address != "" {
			addresses = append(addresses, d.Address)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(addresses, o.Refreshing...))))
}

func typeOf(address string) string { return tfconf.ParseAddress(address).Type() }

// A frame is one call of a stack.
type frame struct {
	function string
	report.Place
}

var frameFile = regexp.MustCompile(`^\s*(.+\.(?:go|s)):(\d+)(?: \+0x.*| fp=.*)?$`)

// frames reads the first goroutine of a stack, which is the one that failed.
func frames(stack []string) (all []frame) {
	for i, line := range stack {
		if len(all) > 0 && strings.HasPrefix(line, "goroutine ") {
			break
		}
		if match := frameFile.FindStringSubmatch(line); match != nil && i > 0 {
			call := stack[i-1][:max(0, strings.LastIndex(stack[i-1], "("))]
			number, _ := strconv.Atoi(match[2])
			all = append(all, frame{call[strings.LastIndex(call, "/")+1:], report.Place{File: match[1], Line: number}})
		}
	}
	return all
}

// own returns the path of a frame's file if the author can edit it. Under -trimpath, the path starts with the module's.
func (s Explainer) own(f frame) (string, bool) {
	path := filepath.FromSlash(f.File)
	if rest, trimmed := strings.CutPrefix(f.File, s.Project.Module+"/"); trimmed {
		path = filepath.Join(s.Project.Root, rest)
	}
	rel, err := filepath.Rel(s.Project.Root, path)
	return path, err == nil && filepath.IsLocal(rel) && !strings.HasPrefix(filepath.ToSlash(rel), "vendor/") && !strings.Contains(rel, "@v")
}

var (
	// The SDKs' own frames say which call was being served; the innermost is the most exact.
	operation = regexp.MustCompile(`^(?:fwserver\.\(\*Server\)|tf[56]server\.\(\*server\))\.([A-Z]\w+)$|^schema\.\(\*Resource\)\.(create|read|update|delete)$`)
	inWords   = map[string]string{
		"CreateResource": "Create", "ReadResource": "Read", "UpdateResource": "Update", "DeleteResource": "Delete", "ImportResourceState": "ImportState",
		"create": "Create", "read": "Read", "update": "Update", "delete": "Delete",
	}
)

func (s Explainer) panicked(stack, objects []string) *report.Problem {
	problem, files := &report.Problem{Kind: report.ProviderCrashed}, map[string]bool{}
	var during, culprit string
	var callers []string
	for _, f := range frames(stack) {
		if match := operation.FindStringSubmatch(f.function); match != nil && during == "" {
			during = cmp.Or(inWords[match[1]+match[2]], match[1])
		}
		path, own := s.own(f)
		caller := fmt.Sprintf("called by %s, %s:%d", f.function, path, f.Line)
		switch files[path] = own; {
		case !own:
		case culprit == "":
			culprit, problem.Place = f.function, locate.Line(path, f.Line)
		case len(callers) < 4 && !slices.Contains(callers, caller):
			callers = append(callers, caller)
		}
	}
	// Of the objects in flight, suspect those whose code is on the stack.
	onStack := map[string]bool{}
	suspects := slices.DeleteFunc(slices.Clone(objects), func(address string) bool {
		if _, known := onStack[typeOf(address)]; !known {
			onStack[typeOf(address)] = files[s.code(address).Place(locate.Read).File]
		}
		return !onStack[typeOf(address)]
	})
	if len(suspects) == 0 {
		suspects = objects
	}
	problem.Objects = suspects[:min(len(suspects), 5)]
	where := cmp.Or(during, "its start-up")
	if during == "" && len(objects) > 0 {
		where = "the background"
	}
	if method := culprit[strings.LastIndex(culprit, ".")+1:]; method == "Configure" && during != "ConfigureProvider" {
		where = "Configure, before " + where
		problem.Fix = "Configure is also called before the provider is configured, with nil ProviderData: return early then.\n"
	}
	// A message may have many lines, which end where the goroutines begin.
	end := slices.IndexFunc(stack, func(line string) bool {
		return line == "" || strings.HasPrefix(line, "goroutine ") || strings.HasPrefix(line, "[signal ")
	})
	problem.What = "the provider panicked in " + where + ": " + crashStart.ReplaceAllString(stack[0], "")
	problem.Detail = strings.Join(append(slices.Clone(stack[1:max(1, min(end, 4))]), callers...), "\n")
	if dir, err := private.Dir(s.Project.Root); err == nil && os.WriteFile(filepath.Join(dir, "crash.log"), []byte(strings.Join(stack, "\n")+"\n"), 0o600) == nil {
		problem.Fix += "The whole stack is in " + filepath.Join(dir, "crash.log")
	}
	return problem
}
