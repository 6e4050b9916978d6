package build

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

var (
	errNeedsGo   = errors.New("only go build can handle this change")
	errUnchanged = errors.New("the last build still holds")
)

// direct repeats go's own compiler and linker commands after an edit inside
// function bodies and declarations. That saves go's search for what changed,
// and shows when the compile has passed. It hands any other change back to go:
// a stale build is worse than a slow one.
type direct struct {
	target   Target
	reporter report.Reporter
	overlay  *overlay
	// work takes the place of $WORK in go's commands.
	work string
	// link is the linker's command, with the variables that go sets for it.
	link []string
	// importcfgs holds the text of the files that the commands name with -importcfg.
	importcfgs map[string]string
	inputs     Inputs
	stamps     stamps
	// units are the packages that can change, dependencies first. owners gives each Go file's.
	units  []*unit
	owners map[string]*unit
	// archives gives the present file for each $WORK/bNNN/_pkg_.a of the commands.
	archives map[string]string
	// needsLink says that a package differs from the one in the last binary.
	needsLink bool
}

// A unit is one package, and how to compile it.
type unit struct {
	*goPackage
	// output is its archive, as the commands name it.
	output string
	// command is the compiler's, less the files. It is nil if the package needs more than that one command.
	command []string
	// outlines holds each file's, as go last saw it.
	outlines map[string]string
	stale    bool
}

func (p *goPackage) imports(u *unit) bool { return slices.Contains(p.Imports, u.ImportPath) }

// compileAll compiles what has changed. saved names files known to have.
func (d *direct) compileAll(ctx context.Context, saved []string) error {
	if err := d.markStale(saved); err != nil {
		return err
	}
	for _, u := range d.units {
		if !u.stale {
			continue
		}
		if err := d.compile(ctx, u); err != nil {
			return err
		}
	}
	return nil
}

func (d *direct) linkTo(ctx context.Context, out string) (id string, err error) {
	env := variables(d.link)
	if err := d.run(ctx, d.target.Root, env, d.link[len(env):], out); err != nil {
		if ctx.Err() != nil {
			return "", err
		}
		return "", errNeedsGo // If it is the code's fault, go will say the same.
	}
	d.needsLink = false
	return plugin.ID(out)
}

// markStale marks the packages whose files changed. It returns errNeedsGo for a change that is not a plain edit.
func (d *direct) markStale(saved []string) error {
	stamps := d.overlay.scan(d.inputs)
	if len(stamps) != len(d.stamps) {
		return errNeedsGo
	}
	for path, now := range stamps {
		// A stamp can miss a quick second save of the same size, which the watcher sees.
		before, known := d.stamps[path]
		if known && before == now && !slices.Contains(saved, path) {
			continue
		}
		u := d.owners[path]
		sameOutline := u != nil && u.outlines[path] != "" && u.outlines[path] == d.outline(path)
		if !sameOutline || d.inputs.isEmbedded(path) {
			return errNeedsGo
		}
		u.stale = true
	}
	d.stamps = stamps
	return nil
}

func (d *direct) outline(path string) string {
	src, _ := os.ReadFile(d.overlay.actual(path))
	return outline(src)
}

func (d *direct) compile(ctx context.Context, u *unit) error {
	if u.command == nil {
		return errNeedsGo
	}
	archive := filepath.Join(d.work, strings.TrimPrefix(u.output, "$WORK"))
	fresh := archive + ".new"
	if err := d.run(ctx, u.Dir, nil, slices.Concat(u.command, d.overlay.actuals(u.files())), fresh); err != nil {
		if ctx.Err() != nil || isFaultInSource(err) {
			return err
		}
		return errNeedsGo
	}
	codeDiffers, exportsDiffer := compareArchives(d.archives[u.output], fresh)
	if err := os.Rename(fresh, archive); err != nil {
		return err
	}
	d.archives[u.output] = archive
	u.stale = false
	d.needsLink = d.needsLink || codeDiffers
	// The compiler reads only the exports of an import, so with those unchanged its importers are too.
	for _, importer := range d.units {
		if exportsDiffer && importer.imports(u) {
			importer.stale = true
		}
	}
	return nil
}

// isFaultInSource tells the author's mistake from the compiler's trouble, as when go's cache has been cleaned.
func isFaultInSource(err error) bool {
	return report.ProblemsOf(err)[0].File != "" && !strings.Contains(err.Error(), "could not import")
}

// run runs one of go's commands on the present archives, with out as its output.
func (d *direct) run(ctx context.Context, dir string, env project.Env, command []string, out string) error {
	importcfg := importcfgOf(command)
	path, text := d.expand(importcfg), d.expand(d.importcfgs[importcfg])
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte(text+"\n"), 0o600); err != nil {
		return err
	}
	// Every command starts PROGRAM -o OUTPUT.
	argv := []string{command[0], "-o", out}
	for _, argument := range command[3:] {
		if strings.HasPrefix(argument, "$WORK") {
			argument = d.expand(argument)
		}
		argv = append(argv, argument)
	}
	argv, err := shortened(argv, path+".args")
	if err != nil {
		return err
	}
	env = d.target.Environment().With(roomyHeap()).With(env).With(project.Env{"PWD": dir})
	_, _, err = run(ctx, d.reporter, dir, env, argv)
	return err
}

// longestArgument is well within Linux's limit, which an overlay's list of renamed files can pass.
const longestArgument = 64 << 10

// shortened moves a command's arguments into a file if one is too long, as go does.
func shortened(argv []string, file string) ([]string, error) {
	if !slices.ContainsFunc(argv, func(argument string) bool { return len(argument) > longestArgument }) {
		return argv, nil
	}
	var lines strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, "\n", `\n`)
	for _, argument := range argv[1:] {
		lines.WriteString(escape.Replace(argument) + "\n")
	}
	return []string{argv[0], "@" + file}, os.WriteFile(file, []byte(lines.String()), 0o600)
}

var workPath = regexp.MustCompile(`\$WORK(/b\d+/_pkg_\.a)?`)

// expand puts real paths for $WORK and for the archives in it.
func (d *direct) expand(text string) string {
	return workPath.ReplaceAllStringFunc(text, func(path string) string {
		if path == "$WORK" {
			return d.work
		}
		return d.archives[path]
	})
}
