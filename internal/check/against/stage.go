package against

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/workspace"
)

// A stage is the workspace that a comparison works in, with a state and a ledger of its own. It lies in the real one's
// .tfdev, where it outlasts a kill. All but its configuration is links, so that relative paths lead where they did.
type stage struct {
	today *lab.Lab
	// top stands for the folder that is depth above the real workspace, and dir for that workspace.
	top, dir string
	// sources are the workspaces that its links lead into, the preferred one first.
	sources []string
	tools   *toolset.Tools
	session *workspace.Session
}

const depth = 4

func stageOf(today *lab.Lab) *stage {
	top := filepath.Join(today.Session.Dir(), private.Name, "against")
	s := &stage{today: today, top: top, sources: []string{today.Session.Dir()}}
	s.dir = filepath.Join(top, strings.Repeat("_/", depth))
	s.tools = today.Tools.ForNewWorkspace(s.dir, today.Tools.Vars...)
	s.tools.Reporter = noStandingWarnings{s.tools.Reporter}
	return s
}

// noStandingWarnings drops what is said of the real workspace already, and may not hold for a part of it.
type noStandingWarnings struct{ report.Reporter }

func (r noStandingWarnings) Report(event report.Event) {
	if p, isProblem := event.(*report.Problem); !isProblem || p.Kind != report.Standing {
		r.Reporter.Report(event)
	}
}

// Sweep destroys what a comparison that was killed, or whose destroy failed, has left.
func Sweep(ctx context.Context, today *lab.Lab) error {
	s := stageOf(today)
	if !tfconf.HasFiles(s.dir) {
		return nil
	}
	if err := s.open(ctx); err != nil {
		return s.withPlace(err)
	}
	return s.close(ctx)
}

func (s *stage) open(ctx context.Context) (err error) {
	s.session, err = workspace.New(s.tools, nil).Open(ctx, workspace.Own)
	return err
}

// destroy destroys all that was made here. Today's build tries if the one that made it fails.
func (s *stage) destroy(ctx context.Context, scope workspace.Scope) error {
	_, err := s.session.Destroy(ctx, scope, func() (build.Build, error) { return s.today.Build, nil })
	return err
}

var everything = workspace.Scope{AllProviders: true}

// close destroys, and removes the stage unless it still has something to tell of.
func (s *stage) close(ctx context.Context) error {
	if s.session == nil {
		return nil
	}
	err := s.destroy(proc.Patient(ctx), everything)
	left := len(s.session.State().Objects) + s.session.Stranded()
	if err = errors.Join(err, s.session.Close()); err != nil {
		return s.withPlace(err)
	}
	if left > 0 {
		const note = "a comparison may have left %s; to see: tfdev status --workspace %s"
		report.Notef(s.tools.Reporter, note, report.Count(left, "object"), s.dir)
		return nil
	}
	return os.RemoveAll(s.top)
}

func (s *stage) withPlace(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	return errors.Join(err, &report.Problem{
		What: "that happened in the workspace that --against keeps for the earlier build",
		Fix:  "The next check tries again. For any other command, add: --workspace " + s.dir,
	})
}

// set makes these the stage's only files, by their paths from its workspace.
func (s *stage) set(all files) error {
	if _, err := private.Dir(s.today.Session.Dir(), "against"); err != nil {
		return err
	}
	// No link may be left, or a file could be written through it.
	if err := s.clear(); err != nil {
		return err
	}
	folders := []string{"."}
	for name, content := range all {
		path := filepath.Join(s.dir, name)
		if fromTop, _ := filepath.Rel(s.top, path); !filepath.IsLocal(fromTop) {
			return &report.Problem{
				What: fmt.Sprintf("the module in %s lies more than %d folders above the workspace", filepath.Dir(name), depth),
				Fix:  "Check with --workspace in a folder that does not use it, or with --schema-only.",
			}
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
		folders = append(folders, filepath.Dir(name))
	}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		for at := filepath.Join(s.dir, folder); strings.HasPrefix(at, s.top); at = filepath.Dir(at) {
			s.link(at)
		}
	}
	return nil
}

// edit writes files by their absolute paths, in folders that set has made.
func (s *stage) edit(changed files) (err error) {
	for path, content := range changed {
		err = errors.Join(err, os.WriteFile(path, content, 0o600))
	}
	return err
}

func isRead(name string) bool { return tfconf.IsConfigFile(name) || tfconf.IsAutoVarFile(name) }

// isOwn reports whether each workspace must have its own file or folder of this name.
func isOwn(name string) bool {
	return name == private.Name || strings.HasPrefix(name, ".terraform") || strings.Contains(name, ".tfstate")
}

func (s *stage) clear() error {
	return filepath.WalkDir(s.top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && isOwn(entry.Name()):
			return filepath.SkipDir
		case entry.Type() == fs.ModeSymlink, !entry.IsDir() && isRead(entry.Name()):
			return os.Remove(path)
		}
		return nil
	})
}

// link fills one of the stage's folders. Where links cannot be made, the check has stopped before this.
func (s *stage) link(folder string) {
	fromWorkspace, _ := filepath.Rel(s.dir, folder)
	for _, source := range s.sources {
		real := filepath.Join(source, fromWorkspace)
		entries, _ := os.ReadDir(real)
		for _, entry := range entries {
			if name := entry.Name(); !isRead(name) && !isOwn(name) {
				_ = os.Symlink(filepath.Join(real, name), filepath.Join(folder, name)) // The first of a name stays.
			}
		}
	}
}

// prepare sets the files, and installs what they need. narrow then says what must go from them.
func (s *stage) prepare(ctx context.Context, all files, narrow func(*tfconf.Config) cut) (*tfconf.Config, error) {
	if err := s.set(all); err != nil {
		return nil, err
	}
	if s.session == nil {
		// Other providers keep today's versions.
		const lockFile = ".terraform.lock.hcl"
		if lock, err := os.ReadFile(filepath.Join(s.today.Session.Dir(), lockFile)); err == nil {
			_ = os.WriteFile(filepath.Join(s.dir, lockFile), lock, 0o600) // Without it, init picks.
		}
		if err := s.open(ctx); err != nil {
			return nil, err
		}
	}
	if err := s.session.Reread(); err != nil {
		return nil, err
	}
	if _, err := s.session.Init(ctx); err != nil {
		return nil, err
	}
	config := s.session.Config()
	if err := s.edit(narrow(config).from(config)); err != nil {
		return nil, err
	}
	err := s.session.Reread()
	return s.session.Config(), err
}
