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

// A maker compiles one version of the source again and again: the author's files, or an overlay on them.
// It has two routes: go build, and after a plain edit the faster direct.
type maker struct {
	target   Target
	reporter report.Reporter
	// dir is the maker's alone.
	dir string
	// overlay is nil for the author's own files.
	overlay *overlay
	// repeated makes later builds faster, at a cost that one build does not repay.
	repeated bool
	// compileOnly leaves out the link, and so makes no Build.
	compileOnly bool

	// packages are those that go last listed, whether or not they compiled.
	packages []*goPackage
	// saved names the files known to have changed since the last build.
	saved []string
	last  Build
	count int
	// direct is the shortcut that the last go build allows, or nil.
	direct *direct
}

func (m *maker) flags() []string { return append(m.target.developmentFlags(), m.overlay.flags()...) }

// make returns the build of the source as it is now. compiled is as for Builder.Build.
func (m *maker) make(ctx context.Context, compiled func()) (Build, error) {
	m.count++
	dir := filepath.Join(m.dir, strconv.Itoa(m.count))
	out := filepath.Join(dir, filepath.Base(m.target.Path()))
	// Each time, as git clean may have taken the whole folder.
	if _, err := private.Dir(m.target.Root); err != nil {
		return Build{}, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Build{}, err
	}
	id, err := m.buildFastest(ctx, out, compiled)
	if errors.Is(err, errUnchanged) {
		return m.last, os.Remove(dir)
	}
	if err != nil {
		return Build{}, errors.Join(err, os.RemoveAll(dir))
	}
	if m.last.Path != "" {
		_ = os.RemoveAll(filepath.Dir(m.last.Path)) // Builder.Close tries again.
	}
	m.last = Build{Path: out, ID: id}
	return m.last, nil
}

func (m *maker) buildFastest(ctx context.Context, out string, compiled func()) (string, error) {
	saved := m.saved
	m.saved = nil
	if m.direct != nil && (m.compileOnly || m.last.exists()) {
		id, err := m.repeat(ctx, out, saved, compiled)
		if !errors.Is(err, errNeedsGo) {
			return id, err
		}
	}
	return m.goBuild(ctx, out)
}

func (m *maker) repeat(ctx context.Context, out string, saved []string, compiled func()) (string, error) {
	if err := m.direct.compileAll(ctx, saved); err != nil {
		return "", err
	}
	if m.compileOnly || !m.direct.needsLink {
		return "", errUnchanged
	}
	if compiled != nil {
		compiled()
	}
	return m.direct.linkTo(ctx, out)
}

// goBuild leaves every decision to go. Meanwhile it learns go's commands, for the next build to repeat.
func (m *maker) goBuild(ctx context.Context, out string) (id string, err error) {
	start := time.Now()
	m.direct = nil
	packages, err := m.target.list(ctx, m.reporter, append(m.flags(), "-export"))
	if packages != nil {
		m.packages = packages
	}
	if err != nil {
		return "", err
	}
	inputs := m.target.inputs(packages)
	stamps := m.overlay.scan(inputs)
	// Only if no input changes during the build does all that go says describe the same files.
	unedited := func() bool { return stamps.allBefore(start) && maps.Equal(stamps, m.overlay.scan(inputs)) }

	var shortcut *direct
	var learning sync.WaitGroup
	if m.repeated {
		learning.Go(func() { shortcut = m.learn(ctx, inputs, stamps) })
	}
	if !m.compileOnly {
		id, err = m.link(ctx, out, unedited)
	}
	learning.Wait()
	if err == nil && unedited() {
		m.direct = shortcut
	}
	if m.compileOnly {
		return "", errUnchanged
	}
	return id, err
}

// link makes the binary, or takes the last run's. go itself would link every time, as the build id is fixed.
func (m *maker) link(ctx context.Context, out string, unedited func() bool) (string, error) {
	t := m.target
	digest := private.Digest([]any{m.flags(), t.Tags, t.Env["GOFLAGS"], m.packages})
	if id, reused := t.reuseKeptBuild(digest, out); reused {
		return id, nil
	}
	t.Env = t.Env.With(roomyHeap())
	if err := t.Compile(ctx, m.reporter, out, m.flags()...); err != nil {
		return "", err
	}
	id, err := plugin.ID(out)
	if err != nil || m.overlay != nil {
		return id, err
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
