package build

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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
type Builder struct {
	Target Target
	// Repeated makes later builds faster, at a cost that one build does not repay.
	Repeated bool

	r       report.Reporter
	scratch *private.Scratch
	inputs  Inputs
	last    Build
	count   int
	// direct is the shortcut that the last go build allows, or nil.
	direct *direct
}

// New returns a Builder. Close it to remove its builds.
func New(t Target, r report.Reporter) (*Builder, error) {
	scratch, err := private.NewScratch(t.Root)
	if err != nil {
		return nil, err
	}
	t.Env = t.Env.With(map[string]string{"GOTMPDIR": scratch.Dir})
	return &Builder{Target: t, r: r, scratch: scratch, inputs: t.inputs(nil)}, nil
}

// Close removes the Builder's files.
func (b *Builder) Close() error { return b.scratch.Close() }

// Inputs returns what the last build read, whether or not it compiled.
func (b *Builder) Inputs() Inputs { return b.inputs }

// Path is where go's latest development build of the target is kept between runs.
func (t Target) Path() string {
	return filepath.Join(t.Root, private.Name, "bin", t.Platform.Exe(plugin.Prefix+t.Name))
}

// flags are those of a development build. Optimisation is off for the provider's
// own packages only: for its dependencies that would need a second build cache.
// The fixed build id makes the binary depend on the code alone. Stripping keeps the line numbers of panics.
func (t Target) flags() []string {
	return []string{"-buildvcs=false", "-gcflags=" + t.Module + "/...=-N -l -dwarf=false", "-ldflags=-s -w -buildid=tfdev " + t.Ldflags}
}

// Build returns the build of the source as it is now. saved names files known
// to have changed. If compiled is not nil, it may be called before the link,
// once all the code has compiled and is known to differ from the last build's.
func (b *Builder) Build(ctx context.Context, saved []string, compiled func()) (Build, error) {
	b.count++
	out := filepath.Join(b.scratch.Dir, strconv.Itoa(b.count), filepath.Base(b.Target.Path()))
	// Each time, as git clean may have taken the whole folder.
	if _, err := private.Dir(b.Target.Root); err != nil {
		return Build{}, err
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o700); err != nil {
		return Build{}, err
	}
	id, err := "", errUnusual
	if _, gone := os.Stat(b.last.Path); b.direct != nil && gone == nil {
		id, err = b.direct.build(ctx, out, saved, compiled)
	}
	if errors.Is(err, errUnusual) {
		id, err = b.goBuild(ctx, out)
	}
	if errors.Is(err, errSame) {
		return b.last, os.Remove(filepath.Dir(out))
	}
	if err != nil {
		return Build{}, errors.Join(err, os.RemoveAll(filepath.Dir(out)))
	}
	if b.last.Path != "" {
		_ = os.RemoveAll(filepath.Dir(b.last.Path)) // Close tries again.
	}
	b.last = Build{out, id}
	return b.last, nil
}

// A receipt says which compiled packages the binary at Target.Path was linked from.
type receipt struct {
	private.Format
	Packages string `json:"packages"`
	ID       string `json:"id"`
}

// goBuild leaves every decision to go.
func (b *Builder) goBuild(ctx context.Context, out string) (string, error) {
	t, start := b.Target, time.Now()
	b.direct = nil
	packages, err := t.list(ctx, b.r, t.flags())
	if packages != nil {
		b.inputs = t.inputs(packages)
	}
	if err != nil {
		return "", err
	}
	inputs := b.inputs
	stamps := inputs.scan()
	learned := make(chan *direct, 1)
	go func() {
		defer close(learned)
		if b.Repeated {
			learned <- b.learn(ctx, packages, inputs, stamps)
		}
	}()
	id, err := b.link(ctx, out, packages, func() bool { return settled(stamps, start, inputs) })
	if d := <-learned; err == nil && settled(stamps, start, inputs) {
		b.direct = d
	}
	return id, err
}

// settled reports whether no input has changed since start, so that all that go said describes these files.
func settled(stamps map[string]stamp, start time.Time, inputs Inputs) bool {
	late := func(s stamp) bool { return s.modified >= start.UnixNano() }
	return !slices.ContainsFunc(slices.Collect(maps.Values(stamps)), late) && maps.Equal(stamps, inputs.scan())
}

// link makes the binary, or takes the last run's. go itself would link every time, as the build id is fixed.
func (b *Builder) link(ctx context.Context, out string, packages []*goPackage, settled func() bool) (string, error) {
	t := b.Target
	receiptPath := t.Path() + ".json"
	now := receipt{Format: private.Current, Packages: private.Digest([]any{t.flags(), t.Tags, t.Env["GOFLAGS"], packages})}
	if old, err := private.Load[receipt](receiptPath); err == nil && old.Packages == now.Packages && plugin.Link(t.Path(), out) == nil {
		if id, _ := plugin.ID(out); id == old.ID {
			return id, nil
		}
		_ = os.Remove(out) // go build replaces it in any case.
	}
	t.Env = t.Env.With(roomyHeap())
	if err := t.Compile(ctx, b.r, out, t.flags()...); err != nil {
		return "", err
	}
	var err error
	if now.ID, err = plugin.ID(out); err != nil {
		return "", err
	}
	if !settled() {
		now.Packages = ""
	}
	if _, err := private.Dir(t.Root, "bin"); err != nil {
		return "", err
	}
	return now.ID, errors.Join(plugin.Copy(out, t.Path()), private.Save(receiptPath, now))
}
