package build

import (
	"context"
	"maps"
	"path/filepath"
	"time"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
)

// A Builder makes development builds of one target, one at a time.
type Builder struct {
	Target Target

	reporter report.Reporter
	scratch  *private.Scratch
	// plain compiles the author's files. The others have overlays: focused makes the focused builds, checker
	// compiles what an edit has put in doubt, and replayer makes the whole build of a source that has changed since.
	plain, focused, checker, replayer *maker

	// seen is the latest reading of the source, and good the latest that is known to compile in full, or nil.
	seen, good *snapshot
	inputs     Inputs
	// known has the files that need not be read again.
	known map[string]*goFile
	// whole and part are the latest builds of each kind.
	whole, part Build
	// owed is the source of the latest build handed out, if that may have been focused.
	owed *snapshot
	// wanted are the types of the last call of BuildFor.
	wanted []string
}

// New returns a Builder. Close it to remove its builds.
// repeated makes later builds faster, at a cost that one build does not repay.
func New(t Target, repeated bool, r report.Reporter) (*Builder, error) {
	scratch, err := private.NewScratch(t.Root)
	if err != nil {
		return nil, err
	}
	t.Env = t.Env.With(map[string]string{"GOTMPDIR": scratch.Dir})
	b := &Builder{Target: t, reporter: r, scratch: scratch, seen: &snapshot{}, inputs: t.inputs(nil)}
	withOverlay := func(name string) *maker {
		dir := filepath.Join(scratch.Dir, name)
		return &maker{target: t, reporter: r, dir: dir, repeated: true, overlay: &overlay{dir: dir}}
	}
	b.plain = &maker{target: t, reporter: r, dir: scratch.Dir, repeated: repeated}
	b.focused, b.checker, b.replayer = withOverlay("focused"), withOverlay("checked"), withOverlay("replayed")
	b.checker.compileOnly, b.replayer.repeated = true, false
	return b, nil
}

// Close removes the Builder's files.
func (b *Builder) Close() error { return b.scratch.Close() }

// Inputs returns what the last build read, whether or not it compiled. Prepare and Complete leave it be.
func (b *Builder) Inputs() Inputs { return b.inputs }

// Build returns the whole build of the source as it is now. saved names files known
// to have changed. If compiled is not nil, it may be called before the link,
// once all the code has compiled and differs from the last build's. After a
// cancelled link, an edit that is taken back also counts as differing.
func (b *Builder) Build(ctx context.Context, saved []string, compiled func()) (Build, error) {
	b.hear(saved)
	built, err := b.buildWhole(ctx, compiled)
	b.inputs = b.seen.inputs
	if err == nil {
		b.owed = nil
	}
	return built, err
}

// hear notes saves. A stamp can miss a quick second one of the same size, which the watcher sees.
func (b *Builder) hear(saved []string) {
	b.plain.saved = append(b.plain.saved, saved...)
	for _, path := range saved {
		delete(b.known, path)
		// go looks at such a file itself, as no overlay has it.
		if b.seen.files[path] == nil {
			b.focused.saved = append(b.focused.saved, path)
		}
	}
}

// look reads the source again, as that of some packages.
func (b *Builder) look(packages []*goPackage) *snapshot {
	now := b.Target.snapshot(packages, b.known)
	b.seen, b.known = now, maps.Clone(now.files)
	return now
}

func (b *Builder) buildWhole(ctx context.Context, compiled func()) (Build, error) {
	start, before := time.Now(), b.look(b.seen.packages)
	built, err := b.plain.make(ctx, compiled)
	if ctx.Err() != nil && err != nil {
		return Build{}, err
	}
	after := b.look(b.plain.packages)
	if err != nil {
		return Build{}, err
	}
	if after.heldSince(start, before) {
		built.Source, b.good = after.source, after
	}
	b.whole = built
	return built, nil
}
