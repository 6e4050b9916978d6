package build

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
)

// A Build is one compiled provider. It has its folder to itself, until the Builder's next one.
type Build struct {
	Path string
	// ID names the binary's content. The same source gives the same ID by either route.
	ID string
}

// A Builder makes development builds of one target, one at a time.
// It has two routes: go build, and after a plain edit the faster direct.
type Builder struct {
	Target Target

	repeated bool
	reporter report.Reporter
	scratch  *private.Scratch
	inputs   Inputs
	last     Build
	count    int
	// direct is the shortcut that the last go build allows, or nil.
	direct *direct
}

// New returns a Builder. Close it to remove its builds.
// repeated makes later builds faster, at a cost that one build does not repay.
func New(t Target, repeated bool, r report.Reporter) (*Builder, error) {
	scratch, err := private.NewScratch(t.Root)
	if err != nil {
		return nil, err
	}
	t.Env = t.Env.With(map[string]string{"GOTMPDIR": scratch.Dir})
	return &Builder{Target: t, repeated: repeated, reporter: r, scratch: scratch, inputs: t.inputs(nil)}, nil
}

// Close removes the Builder's files.
func (b *Builder) Close() error { return b.scratch.Close() }

// Inputs returns what the last build read, whether or not it compiled.
func (b *Builder) Inputs() Inputs { return b.inputs }

// Path is where go's latest development build of the target is kept between runs.
func (t Target) Path() string {
	return filepath.Join(t.Root, private.Name, "bin", t.Platform.Exe(plugin.Prefix+t.Name))
}

// Build returns the build of the source as it is now. saved names files known
// to have changed. If compiled is not nil, it may be called before the link,
// once all the code has compiled and differs from the last build's. After a
// cancelled link, an edit that is taken back also counts as differing.
func (b *Builder) Build(ctx context.Context, saved []string, compiled func()) (Build, error) {
	b.count++
	dir := filepath.Join(b.scratch.Dir, strconv.Itoa(b.count))
	out := filepath.Join(dir, filepath.Base(b.Target.Path()))
	// Each time, as git clean may have taken the whole folder.
	if _, err := private.Dir(b.Target.Root); err != nil {
		return Build{}, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Build{}, err
	}
	id, err := b.buildFastest(ctx, out, saved, compiled)
	if errors.Is(err, errUnchanged) {
		return b.last, os.Remove(dir)
	}
	if err != nil {
		return Build{}, errors.Join(err, os.RemoveAll(dir))
	}
	if b.last.Path != "" {
		_ = os.RemoveAll(filepath.Dir(b.last.Path)) // Close tries again.
	}
	b.last = Build{Path: out, ID: id}
	return b.last, nil
}

func (b *Builder) buildFastest(ctx context.Context, out string, saved []string, compiled func()) (string, error) {
	_, err := os.Stat(b.last.Path)
	lastIsThere := err == nil
	if b.direct != nil && lastIsThere {
		id, err := b.direct.build(ctx, out, saved, compiled)
		if !errors.Is(err, errNeedsGo) {
			return id, err
		}
	}
	return b.goBuild(ctx, out)
}

// goBuild leaves every decision to go. Meanwhile it learns go's commands, for the next build to repeat.
func (b *Builder) goBuild(ctx context.Context, out string) (id string, err error) {
	t, start := b.Target, time.Now()
	b.direct = nil
	packages, err := t.list(ctx, b.reporter, t.developmentFlags())
	if packages != nil {
		b.inputs = t.inputs(packages)
	}
	if err != nil {
		return "", err
	}
	inputs := b.inputs
	stamps := inputs.scan()
	// Only if no input changes during the build does all that go says describe the same files.
	unedited := func() bool { return stamps.allBefore(start) && maps.Equal(stamps, inputs.scan()) }

	var shortcut *direct
	var learning sync.WaitGroup
	if b.repeated {
		learning.Go(func() { shortcut = b.learn(ctx, packages, inputs, stamps) })
	}
	id, err = b.link(ctx, out, packages, unedited)
	learning.Wait()
	if err == nil && unedited() {
		b.direct = shortcut
	}
	return id, err
}

// A receipt says which compiled packages the binary at Target.Path was linked from.
type receipt struct {
	private.Format
	Packages string `json:"packages"`
	ID       string `json:"id"`
}

func (t Target) receiptPath() string { return t.Path() + ".json" }

// link makes the binary, or takes the last run's. go itself would link every time, as the build id is fixed.
func (b *Builder) link(ctx context.Context, out string, packages []*goPackage, unedited func() bool) (string, error) {
	t := b.Target
	digest := private.Digest([]any{t.developmentFlags(), t.Tags, t.Env["GOFLAGS"], packages})
	if id, reused := t.reuseKeptBuild(digest, out); reused {
		return id, nil
	}
	t.Env = t.Env.With(roomyHeap())
	if err := t.Compile(ctx, b.reporter, out, t.developmentFlags()...); err != nil {
		return "", err
	}
	id, err := plugin.ID(out)
	if err != nil {
		return "", err
	}
	kept := receipt{Format: private.Current, ID: id}
	if unedited() {
		kept.Packages = digest
	}
	if _, err := private.Dir(t.Root, "bin"); err != nil {
		return "", err
	}
	return id, errors.Join(plugin.Copy(out, t.Path()), private.Save(t.receiptPath(), kept))
}

// reuseKeptBuild puts the binary at Target.Path at out, if it was linked from the packages with this digest.
func (t Target) reuseKeptBuild(digest, out string) (id string, reused bool) {
	kept, err := private.Load[receipt](t.receiptPath())
	if err != nil || kept.Packages != digest {
		return "", false
	}
	if err := plugin.Link(t.Path(), out); err != nil {
		return "", false
	}
	if id, _ := plugin.ID(out); id == kept.ID {
		return id, true
	}
	_ = os.Remove(out) // go build replaces it in any case.
	return "", false
}
