// Package gotool runs the go command on a provider as a plan would leave it, and writes nothing in its folder.
package gotool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A Tool is the go command, set up for one provider.
type Tool struct {
	build.Target
	// Scratch is a folder for the tool's own files.
	Scratch  string
	Reporter report.Reporter
}

// An Overlay has the text of files in place of those on disk, by relative path. Nil stands for a deleted file.
type Overlay map[string]*edit.File

// OverlayOf gives what a plan changes.
func OverlayOf(plan *edit.Plan) Overlay {
	overlay := Overlay{}
	for _, name := range plan.Paths() {
		overlay[name] = plan.File(name)
	}
	return overlay
}

// Run runs a command of go's, such as "build" or "mod tidy". The error has what it printed.
func (t Tool) Run(ctx context.Context, overlay Overlay, command string, args ...string) error {
	overlayFile, err := t.write(overlay)
	if err != nil {
		return err
	}
	args = slices.Concat(strings.Fields(command), []string{"-overlay=" + overlayFile}, args)
	t.Reporter.Report(report.Trace{Text: "go " + strings.Join(args, " ")})
	cmd := proc.Command(ctx, "go", args...)
	cmd.Dir, cmd.Env = t.Root, t.Environment().List()
	output, err := cmd.CombinedOutput()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return &report.Problem{What: fmt.Sprintf("go %s: %v", command, err), Detail: t.withRealPaths(string(output))}
	}
	return nil
}

func (t Tool) overlayDir() string { return filepath.Join(t.Scratch, "overlay") }

// withRealPaths names each file of the overlay as the provider does. The compiler names the copy.
func (t Tool) withRealPaths(output string) string {
	relative, _ := filepath.Rel(t.Root, t.overlayDir())
	for _, dir := range []string{relative, t.overlayDir()} {
		if dir != "" {
			output = strings.ReplaceAll(output, dir+string(filepath.Separator), "")
		}
	}
	return output
}

func (t Tool) write(overlay Overlay) (string, error) {
	replace := map[string]string{}
	for name, f := range overlay {
		var copied string
		if f != nil {
			copied = filepath.Join(t.overlayDir(), name)
			if err := os.MkdirAll(filepath.Dir(copied), 0o700); err != nil {
				return "", err
			}
			if err := os.WriteFile(copied, []byte(f.Text), 0o600); err != nil {
				return "", err
			}
		}
		replace[filepath.Join(t.Root, name)] = copied
	}
	content, err := json.Marshal(map[string]any{"Replace": replace})
	name := filepath.Join(t.Scratch, "overlay.json")
	return name, errors.Join(err, os.WriteFile(name, content, 0o600))
}

// Tidy adds to a plan what `go mod tidy` would do after it.
func (t Tool) Tidy(ctx context.Context, plan *edit.Plan) error {
	names := []string{"go.mod", "go.sum"}
	overlay := OverlayOf(plan)
	for _, name := range names {
		if plan.File(name) == nil {
			if err := plan.Create(name, ""); err != nil {
				return err
			}
		}
		delete(overlay, name)
		if err := os.WriteFile(filepath.Join(t.Scratch, name), []byte(plan.File(name).Text), 0o600); err != nil {
			return err
		}
	}
	// -modfile does not work in a workspace. With -e, an import that is wrong already is no obstacle.
	t.Env = t.Env.With(project.Env{"GOWORK": "off"})
	if err := t.Run(ctx, overlay, "mod tidy", "-e", "-modfile="+filepath.Join(t.Scratch, "go.mod")); err != nil {
		return err
	}
	for _, name := range names {
		tidied, err := os.ReadFile(filepath.Join(t.Scratch, name))
		if err != nil {
			return err
		}
		if err := plan.SetText(name, string(tidied)); err != nil {
			return err
		}
	}
	return nil
}

// Compile builds the provider as a plan would leave it.
func (t Tool) Compile(ctx context.Context, plan *edit.Plan) error {
	// With -mod=readonly, a vendor folder that lacks the new modules is not used.
	flags := append(t.TagFlags(), "-mod=readonly", "-buildvcs=false", "-deps", "-export", "-f={{/* nothing */}}", t.Main)
	return t.Run(ctx, OverlayOf(plan), "list", flags...)
}

// A Fault is one of the compiler's errors.
type Fault struct {
	Path    string
	Line    int
	Message string
}

var (
	faultLine = regexp.MustCompile(`(?m)^(.+?\.go):(\d+):\d+: (.*)$`)
	// The compiler spells out the path of a package whose name is not unique.
	quotedPackage = regexp.MustCompile(`"[^" ]*/(\w+)"\.`)
)

// Faults gives the compiler's errors in an error from Compile.
func Faults(err error) (faults []Fault) {
	problem, ok := errors.AsType[*report.Problem](err)
	if !ok {
		return nil
	}
	for _, match := range faultLine.FindAllStringSubmatch(problem.Detail, -1) {
		line, _ := strconv.Atoi(match[2])
		message := quotedPackage.ReplaceAllString(match[3], "$1.")
		faults = append(faults, Fault{Path: path.Clean(filepath.ToSlash(match[1])), Line: line, Message: message})
	}
	return faults
}
