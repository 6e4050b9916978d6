package build

import (
	"context"
	"errors"
	"maps"
)

// ErrOvertaken says that the whole build of a source can no longer be made, as go.mod or the like has changed since.
var ErrOvertaken = errors.New("the source has changed since the focused build")

// Complete returns the whole build of the last focused one's source, whatever has been saved since.
func (b *Builder) Complete(ctx context.Context) (Build, error) {
	owed := b.owed
	if owed == nil {
		return Build{}, ErrOvertaken
	}
	if owed.source == b.whole.Source && b.whole.exists() {
		return b.whole, nil
	}
	if b.look(owed.packages).source == owed.source {
		built, err := b.buildWhole(ctx, nil)
		switch {
		case ctx.Err() != nil:
			return Build{}, ctx.Err()
		case err == nil && built.Source == owed.source:
			return built, nil
		case err != nil && b.seen.source == owed.source:
			// Only a whole build can show when this is mended.
			b.good, b.owed = nil, nil
			return Build{}, err
		}
	}
	return b.replay(ctx, owed)
}

// replay makes the whole build of a snapshot, through an overlay that undoes the saves since.
func (b *Builder) replay(ctx context.Context, then *snapshot) (Build, error) {
	// Only Go files are kept in a snapshot.
	restHolds := func(now *snapshot) bool {
		return maps.Equal(now.others, then.others) && maps.Equal(now.embeds, then.embeds)
	}
	now := b.Target.snapshot(then.packages, b.known)
	if !restHolds(now) {
		return Build{}, ErrOvertaken
	}
	texts := then.texts(nil)
	for path := range now.files {
		if then.files[path] == nil {
			texts[path] = nil
		}
	}
	if err := b.replayer.overlay.set(texts); err != nil {
		return Build{}, err
	}
	built, err := b.replayer.make(ctx, nil)
	if ctx.Err() != nil {
		return Build{}, ctx.Err()
	}
	after := b.Target.snapshot(then.packages, b.known)
	sameFiles := maps.EqualFunc(after.files, now.files, func(_, _ *goFile) bool { return true })
	if !restHolds(after) || !sameFiles {
		return Build{}, ErrOvertaken
	}
	if err != nil {
		b.good, b.owed = nil, nil
		return Build{}, err
	}
	built.Source = then.source
	b.whole = built
	return built, nil
}
