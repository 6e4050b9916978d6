package build

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

var (
	errUnusual = errors.New("only go build can handle this change")
	errSame    = errors.New("the last build still holds")
)

// direct repeats go's own compiler and linker commands after an edit inside
// function bodies and declarations. That saves go's search for what changed,
// and shows when the compile has passed. It hands any other change back to go:
// a stale build is worse than a slow one.
type direct struct {
	target Target
	r      report.Reporter
	work   string
	script script
	inputs Inputs
	stamps map[string]stamp
	// units are the packages that can change, dependencies first; owners gives each Go file's.
	units  []*unit
	owners map[string]*unit
	// archives gives the present file for each $WORK/bNNN/_pkg_.a of the script.
	archives map[string]string
	// unlinked says that a package differs from the one in the last binary.
	unlinked bool
}

// A unit is one package, and how to compile it.
type unit struct {
	*goPackage
	output string
	// command is the compiler's, less the files. It is nil if the package needs more than that one command.
	command   []string
	preambles map[string]string
	stale     bool
}

var (
	packageFile = regexp.MustCompile(`(?m)^packagefile (.+)=(\$WORK/b\d+/_pkg_\.a)$`)
	workPath    = regexp.MustCompile(`\$WORK(/b\d+/_pkg_\.a)?`)
)

// learn asks go for its commands. It returns nil if they are not the plain ones that direct can repeat.
func (b *Builder) learn(ctx context.Context, packages []*goPackage, inputs Inputs, stamps map[string]stamp) *direct {
	t := b.Target
	if t.Cgo || runtime.GOOS == "windows" {
		return nil
	}
	_, text, err := t.goCommand(ctx, b.r, "build", append(t.flags(), "-n", "-a", "-o", os.DevNull)...)
	if err != nil {
		return nil
	}
	d := &direct{
		target: t, r: b.r, work: filepath.Join(b.scratch.Dir, "work"), script: parseScript(string(text)),
		inputs: inputs, stamps: stamps, owners: map[string]*unit{}, archives: map[string]string{},
	}
	outputs := map[string]string{}
	for _, match := range packageFile.FindAllStringSubmatch(d.script.files[importcfgOf(d.script.link)], -1) {
		outputs[match[1]] = match[2]
	}
	needed := map[string]string{}
	for _, p := range packages {
		output := outputs[p.ImportPath]
		if p.Export != "" {
			d.archives[output] = p.Export
		}
		// A cached module imports an editable one when that replaces one of its dependencies.
		if !p.editable() && !slices.ContainsFunc(d.units, func(u *unit) bool { return slices.Contains(p.Imports, u.ImportPath) }) {
			continue
		}
		u := &unit{goPackage: p, output: output, command: plainCommand(d.script.compiles[output], p), preambles: map[string]string{}}
		d.units = append(d.units, u)
		needed[importcfgOf(u.command)] = d.script.files[importcfgOf(u.command)]
		for _, path := range u.files() {
			d.owners[path], u.preambles[path] = u, preamble(path)
		}
	}
	if len(outputs) == 0 || len(d.archives) != len(outputs) || d.archives[""] != "" {
		return nil
	}
	needed[importcfgOf(d.script.link)] = d.script.files[importcfgOf(d.script.link)]
	d.script = script{files: needed, link: d.script.link}
	return d
}

// plainCommand returns a compiler command less its files, if those are just the package's Go files.
func plainCommand(command []string, p *goPackage) []string {
	end := slices.Index(command, "-pack") + 1
	named := func(argument, file string) bool {
		// go shortens a path that starts with the folder it last changed to.
		return strings.HasSuffix(filepath.Join(p.Dir, file), strings.TrimPrefix(argument, ".")) && filepath.Base(argument) == file
	}
	if end == 0 || !slices.EqualFunc(command[end:], p.GoFiles, named) {
		return nil
	}
	for i, w := range command[:end] {
		// Embeds, assembly, coverage and profiles all need another file from the work folder.
		if strings.Contains(w, "$WORK") && !slices.Contains([]string{"-o", "-trimpath", "-importcfg"}, command[i-1]) {
			return nil
		}
		if w == "-buildid" {
			// With the id of go's own archive, the same code gives the same bytes.
			command[i+1] = p.BuildID
		}
	}
	return command[:end]
}

// importcfgOf returns the file that tells a command where each package's archive is.
func importcfgOf(command []string) string {
	if i := slices.Index(command, "-importcfg"); i >= 0 && i+1 < len(command) {
		return command[i+1]
	}
	return ""
}

func (d *direct) build(ctx context.Context, out string, saved []string, compiled func()) (id string, err error) {
	if !d.markStale(saved) {
		return "", errUnusual
	}
	for _, u := range d.units {
		if u.stale {
			if err := d.compile(ctx, u); err != nil {
				return "", err
			}
		}
	}
	if !d.unlinked {
		return "", errSame
	}
	if compiled != nil {
		compiled()
	}
	env := variables(d.script.link)
	if err := d.run(ctx, d.target.Root, env, d.script.link[len(env):], out); err != nil {
		if ctx.Err() == nil {
			err = errUnusual // If it is the code's fault, go will say the same.
		}
		return "", err
	}
	d.unlinked = false
	return plugin.ID(out)
}

// markStale finds the packages whose files changed. It reports false for a change that is not a plain edit.
func (d *direct) markStale(saved []string) bool {
	stamps := d.inputs.scan()
	if len(stamps) != len(d.stamps) {
		return false
	}
	for path, now := range stamps {
		// A stamp can miss a quick second save of the same size, which the watcher sees.
		if before, known := d.stamps[path]; known && before == now && !slices.Contains(saved, path) {
			continue
		}
		u := d.owners[path]
		if u == nil || u.preambles[path] == "" || u.preambles[path] != preamble(path) || d.embedded(path) {
			return false
		}
		u.stale = true
	}
	d.stamps = stamps
	return true
}

// embedded reports whether a Go file may also be some package's data.
func (d *direct) embedded(path string) bool {
	return slices.ContainsFunc(d.inputs.Embeds, func(e Embed) bool {
		return slices.ContainsFunc(e.Matches(), func(match string) bool { return strings.HasPrefix(path, match) })
	})
}

func (d *direct) compile(ctx context.Context, u *unit) error {
	if u.command == nil {
		return errUnusual
	}
	kept := filepath.Join(d.work, strings.TrimPrefix(u.output, "$WORK"))
	if err := d.run(ctx, u.Dir, nil, slices.Concat(u.command, u.files()), kept+".new"); err != nil {
		problems := report.ProblemsOf(err)
		if ctx.Err() == nil && (problems[0].File == "" || strings.Contains(err.Error(), "could not import")) {
			return errUnusual // Not the code's fault: perhaps go's cache was cleaned.
		}
		return err
	}
	code, exports := compareArchives(d.archives[u.output], kept+".new")
	if err := os.Rename(kept+".new", kept); err != nil {
		return err
	}
	d.archives[u.output], u.stale = kept, false
	d.unlinked = d.unlinked || code
	// The compiler reads only the exports of an import, so with those unchanged its importers are too.
	for _, importer := range d.units {
		importer.stale = importer.stale || exports && slices.Contains(importer.Imports, u.ImportPath)
	}
	return nil
}

// run runs one of the script's commands on the present archives, with out as its output.
func (d *direct) run(ctx context.Context, dir string, env project.Env, command []string, out string) error {
	expand := func(text string) string {
		return workPath.ReplaceAllStringFunc(text, func(path string) string {
			if path == "$WORK" {
				return d.work
			}
			return d.archives[path]
		})
	}
	importcfg := importcfgOf(command)
	if err := os.MkdirAll(filepath.Dir(expand(importcfg)), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(expand(importcfg), []byte(expand(d.script.files[importcfg])+"\n"), 0o600); err != nil {
		return err
	}
	argv := []string{command[0], "-o", out}
	for _, w := range command[3:] {
		if strings.HasPrefix(w, "$WORK") {
			w = expand(w)
		}
		argv = append(argv, w)
	}
	_, _, err := d.target.run(ctx, d.r, dir, d.target.Environment().With(roomyHeap()).With(env).With(project.Env{"PWD": dir}), argv)
	return err
}
