package packaging

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
)

// Exists reports whether the provider has a Pulumi module.
func Exists(p *project.Project) bool {
	m := module{dir: dirOf(p)}
	return isOwn(m.dir) && m.has(authorsFile)
}

// Check finds what would stop a release of the plugin, without building.
func Check(p *project.Project) error {
	if !Exists(p) {
		return &report.Problem{
			What: "there is no Pulumi module in " + dirOf(p),
			Fix:  "Run `tfdev pulumi package`, and commit what it writes. If it is elsewhere, set pulumi.out in tfdev.yaml.",
		}
	}
	_, err := findUpstream(source.Open(p.Root), p.Source)
	return err
}

// A Request is the release that a plugin is for.
type Request struct {
	// Scratch is a folder to work in.
	Scratch, Version string
	// Flags are those for this machine, where the schema is generated.
	Flags Flags
}

// A Plugin is ready to be built for any platform.
type Plugin struct {
	module module
	schema schema
}

// Prepare brings a copy of the module up to date. So the plugin is that of the provider as it is now,
// however long ago the author ran tfdev pulumi package, and the working tree stays as it is.
func Prepare(ctx context.Context, p *project.Project, request Request, r report.Reporter) (Plugin, error) {
	m := module{
		project:  p,
		reporter: r,
		dir:      filepath.Join(request.Scratch, defaultDir),
		version:  request.Version,
		flags:    request.Flags,
	}
	if err := copyModule(dirOf(p), m.dir); err != nil {
		return Plugin{}, err
	}
	s, err := m.prepare(ctx)
	return Plugin{m, s}, err
}

// Name is the package's.
func (p Plugin) Name() string { return p.schema.Name }

// DownloadURL is where the SDKs tell Pulumi to fetch the plugin.
func (p Plugin) DownloadURL() string { return p.schema.PluginDownloadURL }

// Build returns the path of a platform's executable, which has the name that Pulumi looks for.
func (p Plugin) Build(ctx context.Context, platform plugin.Platform, flags Flags) (string, error) {
	m := p.module
	m.flags = flags
	out := m.file("bin/" + p.schema.executable(platform))
	return out, m.build(ctx, pluginDir, platform, out)
}

// copyModule copies a module's source, and keeps its replace lines pointing where they did.
func copyModule(from, to string) error {
	err := fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"bin", "sdk", "vendor", ".git"}, name):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		text, err := os.ReadFile(filepath.Join(from, name))
		return errors.Join(err, writeFile(filepath.Join(to, name), text))
	})
	if err != nil {
		return err
	}
	goMod, err := readGoMod(from)
	if err != nil {
		return err
	}
	for _, line := range goMod.Replace {
		err = errors.Join(err, goMod.AddReplace(line.Old.Path, line.Old.Version, rebase(line, from, to), line.New.Version))
	}
	return errors.Join(err, writeFile(filepath.Join(to, "go.mod"), modfile.Format(goMod.Syntax)))
}
