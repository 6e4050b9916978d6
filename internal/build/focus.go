package build

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tfdev/tfdev/internal/reach"
	"github.com/tfdev/tfdev/internal/report"
)

// errTooSmall is the usual reason for a whole build, and not worth telling.
var errTooSmall = errors.New("too little would be left out")

// BuildFor is Build for a workspace that uses these types. Where it pays, the build is focused: it leaves out the
// provider's other types, and the code that only they reach. It fails all the same if any code does not compile.
func (b *Builder) BuildFor(ctx context.Context, types, saved []string, compiled func()) (Build, error) {
	b.hear(saved)
	b.wanted = types
	if compiled != nil {
		compiled = sync.OnceFunc(compiled)
	}
	built, err := b.buildFocused(ctx, compiled)
	if err == nil {
		b.owed, b.inputs = b.good, b.good.inputs
		return built, nil
	}
	if ctx.Err() != nil {
		return Build{}, ctx.Err()
	}
	// A compile error comes here too. The whole build then tells of it, in the author's own files.
	b.explain(err)
	// With no focus, the source has not been looked at yet, and seen is still the last build's.
	usesFocus := b.mayFocus() || b.owed != nil
	if usesFocus && b.seen.source == b.good.source {
		compiled = nil // The last whole build may be of older code, but nothing has changed since the focused one.
	}
	return b.Build(ctx, nil, compiled)
}

func (b *Builder) explain(whyWhole error) {
	if !errors.Is(whyWhole, errTooSmall) {
		b.reporter.Report(report.Trace{Text: "no focused build: " + whyWhole.Error()})
	}
}

// buildFocused returns a build of the present source that serves the wanted types, or the reason to make a whole one.
func (b *Builder) buildFocused(ctx context.Context, compiled func()) (Build, error) {
	if !b.mayFocus() {
		return Build{}, errTooSmall
	}
	now, err := b.lookAndList(ctx)
	if err != nil {
		return Build{}, err
	}
	if now.source == b.good.source {
		// Only the workspace has changed, so a build that is at hand will do.
		for _, made := range []Build{b.part, b.whole} {
			if made.Source == now.source && made.Serves(b.wanted) && made.exists() {
				return made, nil
			}
		}
		compiled = nil
	}
	return b.focus(ctx, now, compiled)
}

func (b *Builder) mayFocus() bool { return len(b.wanted) > 0 && b.mayBeLarge() }

// mayBeLarge spares a small provider all the work.
func (b *Builder) mayBeLarge() bool {
	const bytesInShortLine = 10
	return b.good != nil && b.good.size() > reach.LeastCut*bytesInShortLine
}

// lookAndList reads the source, and asks go for its packages if those may have changed.
func (b *Builder) lookAndList(ctx context.Context) (*snapshot, error) {
	now := b.look(b.good.packages)
	if !now.hasLayoutOf(b.good) {
		start, before := time.Now(), now
		packages, err := b.Target.list(ctx, b.reporter, b.Target.developmentFlags())
		if err != nil {
			return nil, err
		}
		if now = b.look(packages); !now.heldSince(start, before) {
			return nil, errors.New("a file changed while go listed the packages")
		}
	}
	if !maps.Equal(now.others, b.good.others) {
		return nil, errors.New("more than the provider's own Go files have changed")
	}
	return now, nil
}

// focus makes the focused build of a snapshot, and proves that the rest of it compiles.
func (b *Builder) focus(ctx context.Context, now *snapshot, compiled func()) (Build, error) {
	cut, doubt, err := b.plan(ctx, now)
	if err != nil {
		return Build{}, err
	}
	isSameCode := b.hasSameCode(now, cut)
	if isSameCode {
		compiled = nil
	}
	var built Build
	work, ctx := errgroup.WithContext(ctx)
	checked := make(chan struct{})
	work.Go(func() error {
		if !doubt.SettledBy(cut) {
			if err := b.check(ctx, now, doubt); err != nil {
				return err
			}
		}
		close(checked)
		return nil
	})
	// The link need not wait for the check, but whatever compiled starts must.
	onceChecked := func() {
		select {
		case <-checked:
			compiled()
		case <-ctx.Done():
		}
	}
	work.Go(func() (err error) {
		if err := b.focused.overlay.set(now.texts(cut)); err != nil {
			return err
		}
		built, err = b.focused.make(ctx, func() {
			if compiled != nil {
				work.Go(func() error { onceChecked(); return nil })
			}
		})
		return err
	})
	if err := work.Wait(); err != nil {
		return Build{}, err
	}
	// The focus only grows, so that to take a block out of the workspace costs no build.
	built.Focus = slices.Compact(slices.Sorted(slices.Values(slices.Concat(b.wanted, b.part.Focus))))
	built.Source = now.source
	if built.ID == b.part.ID {
		built.earlier = append(slices.Clip(b.part.earlier), b.part.Source)
	}
	if isSameCode {
		built.earlier = append(built.earlier, b.good.source)
	}
	b.good, b.part = now, built
	return built, nil
}

// hasSameCode reports whether the edits since the last good source have left a Cut's code as it was.
// It is false if there is a focused build of that source, as the bytes of the two builds will tell.
func (b *Builder) hasSameCode(now *snapshot, cut *reach.Cut) bool {
	// After an edit that failed and was taken back, the maker would take any code for new.
	isMidway := b.focused.direct != nil && b.focused.direct.needsLink
	if b.isPrepared() && !isMidway || now.source == b.good.source || !maps.Equal(now.embeds, b.good.embeds) {
		return false
	}
	before, err := b.good.program.Focus(b.wanted, b.part.Focus)
	return err == nil && cut.SameCode(before)
}

// isPrepared reports whether the last focused build is of the last good source, and has the wanted types.
func (b *Builder) isPrepared() bool { return b.part.Source == b.good.source && b.part.Serves(b.wanted) }

// plan returns what the focused build of a snapshot keeps, and what must be seen to compile.
func (b *Builder) plan(ctx context.Context, now *snapshot) (*reach.Cut, reach.Doubt, error) {
	doubt, err := b.doubt(ctx, now)
	if err != nil {
		return nil, doubt, err
	}
	cut, err := now.program.Focus(b.wanted, b.part.Focus)
	if err != nil {
		return nil, doubt, err
	}
	if !cut.Pays() {
		return nil, doubt, errTooSmall
	}
	left, gone := cut.Lines()
	b.reporter.Report(report.Trace{Text: fmt.Sprintf("focused build: %d of %d lines", left, left+gone)})
	return cut, doubt, nil
}

// doubt parses a snapshot, and returns what may have stopped compiling since the last good one.
func (b *Builder) doubt(ctx context.Context, now *snapshot) (reach.Doubt, error) {
	if strings.Contains(b.Target.Env["GOFLAGS"], "-overlay") {
		return reach.Doubt{}, errors.New("GOFLAGS has an overlay, and go takes only one")
	}
	if now.inputs.isEmbedded(slices.Collect(maps.Keys(now.files))...) {
		return reach.Doubt{}, errors.New("the provider embeds its own Go files")
	}
	before, err := b.good.parse(ctx, b.Target.Name)
	if err != nil {
		return reach.Doubt{}, err
	}
	program, err := now.parse(ctx, b.Target.Name)
	if err != nil {
		return reach.Doubt{}, err
	}
	return program.Since(before), nil
}

// Verify fails as Build does, but in a large provider it compiles only what the edits have put in doubt.
func (b *Builder) Verify(ctx context.Context, saved []string) error {
	b.hear(saved)
	if b.mayBeLarge() && b.checkEdits(ctx) == nil {
		return nil
	}
	_, err := b.Build(ctx, nil, nil)
	return err
}

func (b *Builder) checkEdits(ctx context.Context) error {
	now, err := b.lookAndList(ctx)
	if err != nil || now.source == b.good.source {
		return err
	}
	doubt, err := b.doubt(ctx, now)
	if err != nil {
		return err
	}
	if err := b.check(ctx, now, doubt); err != nil {
		return err
	}
	b.good, b.inputs = now, now.inputs
	return nil
}

// check compiles what is in doubt.
func (b *Builder) check(ctx context.Context, now *snapshot, doubt reach.Doubt) error {
	if err := b.checker.overlay.set(now.texts(doubt.Cut())); err != nil {
		return err
	}
	_, err := b.checker.make(ctx, nil)
	return err
}

// Prepare does ahead of time what the next call of BuildFor would otherwise have to: it parses the source,
// and learns go's commands. That call can then also tell whether an edit has changed any code.
func (b *Builder) Prepare(ctx context.Context) {
	if !b.mayFocus() || b.look(b.good.packages).source != b.good.source {
		return
	}
	good := b.good
	if !b.isPrepared() {
		if _, err := b.focus(ctx, good, nil); err != nil {
			return
		}
	}
	if b.checker.count == 0 || b.checker.direct == nil && b.focused.direct != nil {
		// An edit that needs the checker meets any error again.
		_ = b.check(ctx, good, good.program.Since(good.program))
	}
}
