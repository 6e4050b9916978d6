package diagnose

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
)

// noAnswer matches the words for a provider that has gone. Older engines take no handshake at all for an empty one.
var noAnswer = regexp.MustCompile(`Plugin did not respond` +
	`|Failed to read any lines from plugin's stdout` +
	`|Unrecognized remote plugin message: This usually means`)

// saysProviderIsGone reports whether a diagnostic says only that a provider is gone, and not why.
func saysProviderIsGone(d engine.Diagnostic) bool {
	return d.Summary == "Request cancelled" ||
		d.Summary == "Plugin error" && strings.Contains(d.Detail, "Unavailable") ||
		strings.Contains(d.Summary, "execution halted") ||
		noAnswer.MatchString(oneLine(d.Summary, d.Detail))
}

// crash explains a provider that panicked or exited. It returns nil if this one is not known to have.
func (e Explainer) crash(o *engine.Outcome, diagnostics []engine.Diagnostic) *report.Problem {
	var log []string
	for _, line := range o.Log {
		log = append(log, line.Text)
	}
	objects := inFlight(o, diagnostics)
	if stack := findStack(log); stack != nil {
		return e.panicked(stack, objects)
	}
	if len(log) == 0 || !slices.ContainsFunc(diagnostics, saysProviderIsGone) {
		return nil
	}
	// The log holds only this provider's lines. They had no stack, so one that the engine shows is another's.
	anotherPanicked := strings.Contains(o.Stderr, "Stack trace from")
	namesOurs := func(d engine.Diagnostic) bool { return e.isNamedIn(d.Summary + d.Detail) }
	isOurs := slices.ContainsFunc(diagnostics, namesOurs) || slices.ContainsFunc(objects, e.owns)
	if anotherPanicked || !isOurs {
		return nil
	}
	const shownLines = 5
	return &report.Problem{
		Kind:    report.ProviderCrashed,
		What:    "the provider exited without answering",
		Detail:  "Its last words:\n" + strings.Join(log[max(0, len(log)-shownLines):], "\n"),
		Objects: objects,
		Fix:     "log.Fatal and os.Exit end the provider, and the engine hears nothing. Return a diagnostic instead.",
		Place:   locate.Printing(e.Project.Root, log[len(log)-1]),
	}
}

// inFlight lists the objects that the provider was working on when it went.
func inFlight(o *engine.Outcome, diagnostics []engine.Diagnostic) []string {
	addresses := slices.Clone(o.Refreshing)
	for _, started := range o.Started {
		completed := slices.ContainsFunc(o.Completed, func(done engine.Change) bool {
			return done.Resource == started.Resource && done.Action == started.Action
		})
		if !completed {
			addresses = append(addresses, started.Resource.Address)
		}
	}
	for _, d := range diagnostics {
		if saysProviderIsGone(d) && d.Address != "" {
			addresses = append(addresses, d.Address)
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// panicked explains a panic: its message, the operation, the objects, and the author's own lines.
func (e Explainer) panicked(s stack, objects []string) *report.Problem {
	frames := s.frames()
	own := e.ownFrames(frames)
	problem := &report.Problem{Kind: report.ProviderCrashed, Objects: e.suspects(objects, own)}

	operation := operationOf(frames)
	where := operation
	switch {
	case operation == "" && len(objects) > 0:
		where = "the background"
	case operation == "":
		where = "its start-up"
	}
	if len(own) > 0 {
		problem.Place = locate.Line(own[0].file, own[0].line)
		inResourceConfigure := strings.HasSuffix(own[0].function, ".Configure") && operation != "ConfigureProvider"
		if inResourceConfigure {
			where = "Configure, before " + where
			problem.Fix = "Configure is also called before the provider is configured, " +
				"with nil ProviderData: return early then.\n"
		}
	}
	headline, moreLines := s.message()
	problem.What = "the provider panicked in " + where + ": " + headline
	problem.Detail = strings.Join(slices.Concat(moreLines, callers(own)), "\n")
	if path, err := e.saveStack(s); err == nil {
		problem.Fix += "The whole stack is in " + path
	}
	return problem
}

// ownFrames returns the frames in files that the author can edit, with their real paths.
func (e Explainer) ownFrames(frames []frame) (own []frame) {
	for _, f := range frames {
		// Under -trimpath, the path starts with the module's.
		if inModule, trimmed := strings.CutPrefix(f.file, e.Project.Module+"/"); trimmed {
			f.file = filepath.Join(e.Project.Root, inModule)
		}
		f.file = filepath.FromSlash(f.file)
		rel, err := filepath.Rel(e.Project.Root, f.file)
		isDependency := strings.HasPrefix(filepath.ToSlash(rel), "vendor/") || strings.Contains(rel, "@v")
		if err == nil && filepath.IsLocal(rel) && !isDependency {
			own = append(own, f)
		}
	}
	return own
}

// callers words the first few frames above the one that panicked. A recursion is named once.
func callers(own []frame) (lines []string) {
	const shown = 4
	for i := 1; i < len(own) && len(lines) < shown; i++ {
		line := fmt.Sprintf("called by %s, %s:%d", own[i].function, own[i].file, own[i].line)
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// suspects picks a few of the objects in flight: those whose code is on the stack, if any is.
func (e Explainer) suspects(objects []string, own []frame) (suspects []string) {
	// Finding a type's code is slow, and there may be a thousand objects of it.
	typeIsOnStack := map[string]bool{}
	for _, address := range objects {
		onStack, known := typeIsOnStack[typeOf(address)]
		if !known {
			file := e.codeOf(address).Place(locate.Read).File
			onStack = slices.ContainsFunc(own, func(f frame) bool { return f.file == file })
			typeIsOnStack[typeOf(address)] = onStack
		}
		if onStack {
			suspects = append(suspects, address)
		}
	}
	if len(suspects) == 0 {
		suspects = objects
	}
	const shown = 5
	return suspects[:min(len(suspects), shown)]
}

func (e Explainer) saveStack(s stack) (path string, err error) {
	dir, err := private.Dir(e.Project.Root)
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, "crash.log")
	return path, os.WriteFile(path, []byte(strings.Join(s, "\n")+"\n"), 0o600)
}
