package build

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// packageFile matches a line of an importcfg file: an import path, and its archive.
var packageFile = regexp.MustCompile(`(?m)^packagefile (.+)=(\$WORK/b\d+/_pkg_\.a)$`)

// learn asks go for its commands. It returns nil if they are not the plain ones that direct can repeat.
func (m *maker) learn(ctx context.Context, inputs Inputs, stamps stamps) *direct {
	t := m.target
	if t.Cgo || runtime.GOOS == "windows" {
		return nil
	}
	_, text, err := t.goCommand(ctx, m.reporter, "build", append(m.flags(), "-n", "-a", "-o", os.DevNull)...)
	if err != nil {
		return nil
	}
	s := parseScript(string(text))
	d := &direct{
		target:     t,
		reporter:   m.reporter,
		overlay:    m.overlay,
		work:       filepath.Join(m.dir, "work"),
		link:       s.link,
		importcfgs: map[string]string{},
		inputs:     inputs,
		stamps:     stamps,
		owners:     map[string]*unit{},
		archives:   map[string]string{},
	}
	// The script is large, so only the importcfg files that will be needed are kept.
	keepImportcfg := func(command []string) { d.importcfgs[importcfgOf(command)] = s.files[importcfgOf(command)] }
	keepImportcfg(s.link)

	outputs := map[string]string{}
	for _, match := range packageFile.FindAllStringSubmatch(s.files[importcfgOf(s.link)], -1) {
		outputs[match[1]] = match[2]
	}
	for _, p := range m.packages {
		output := outputs[p.ImportPath]
		if p.Export != "" {
			d.archives[output] = p.Export
		}
		// A cached module imports an editable one when that replaces one of its dependencies.
		if p.editable() || slices.ContainsFunc(d.units, p.imports) {
			command := plainCommand(s.compiles[output], p, m.overlay.actuals(p.files()))
			d.addUnit(&unit{goPackage: p, output: output, command: command})
			keepImportcfg(command)
		}
	}
	listAndScriptAgree := len(outputs) > 0 && len(d.archives) == len(outputs) && d.archives[""] == ""
	if !listAndScriptAgree {
		return nil
	}
	return d
}

func (d *direct) addUnit(u *unit) {
	d.units = append(d.units, u)
	u.outlines = map[string]string{}
	for _, path := range u.files() {
		d.owners[path] = u
		u.outlines[path] = d.outline(path)
	}
}

// plainCommand returns a compiler command less its files, if those are just the package's Go files. Otherwise, nil.
func plainCommand(command []string, p *goPackage, files []string) []string {
	// The files come after -pack.
	end := slices.Index(command, "-pack") + 1
	namesFile := func(argument, file string) bool {
		// go shortens a path that starts with the folder it last changed to.
		return filepath.Base(argument) == filepath.Base(file) &&
			strings.HasSuffix(file, strings.TrimPrefix(argument, "."))
	}
	if end == 0 || !slices.EqualFunc(command[end:], files, namesFile) {
		return nil
	}
	plainFlags := []string{"-o", "-trimpath", "-importcfg"}
	for i, argument := range command[:end] {
		// Embeds, assembly, coverage and profiles all need another file from the work folder.
		if strings.Contains(argument, "$WORK") && !slices.Contains(plainFlags, command[i-1]) {
			return nil
		}
		if argument == "-buildid" {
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
