package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A Libc is a Linux machine's C library.
type Libc string

// The C libraries.
const (
	Glibc Libc = "glibc"
	Musl  Libc = "musl"
)

// A Machine is where a provider should run. With no Libc and this platform, it is this machine.
type Machine struct {
	Platform plugin.Platform
	Libc     Libc
}

// Path examines a provider binary, a zip of one, or a mirror's folder.
func Path(ctx context.Context, path string, m Machine, r report.Reporter) error {
	e := &exam{r: r}
	switch info, err := os.Stat(path); {
	case err != nil:
		return &report.Problem{What: "cannot read " + path, Detail: err.Error(), Fix: "Name a provider binary, or a mirror's folder."}
	case info.IsDir():
		e.mirror(ctx, path, m)
	case !info.Mode().IsRegular():
		e.fault("file", path+" is not a regular file", "Name a provider binary, or a mirror's folder.")
	case filepath.Ext(path) == ".zip":
		e.archive(ctx, path, "", m)
	default:
		e.name(path, "")
		e.binary(ctx, path, info.Mode(), m)
	}
	return errors.Join(ctx.Err(), e.verdict())
}

// runs reports whether the engine would take a file for the provider of a type. Any type will do if that is empty.
func runs(file, providerType string) bool {
	rest, ok := strings.CutPrefix(file, plugin.Prefix+providerType)
	return ok && (providerType == "" && rest != "" || providerType != "" && (rest == "" || rest[0] == '_' || rest[0] == '.'))
}

func (e *exam) name(path, providerType string) {
	if runs(filepath.Base(path), providerType) {
		e.note("name", Pass, "%s", path)
		return
	}
	if providerType == "" {
		providerType = "NAME"
	}
	e.fault("name", "the engine would not find "+path, "Call it "+plugin.Prefix+providerType+", with _vVERSION after that if you like.")
}

func (e *exam) binary(ctx context.Context, path string, mode os.FileMode, m Machine) {
	header, err := plugin.ReadHeader(path)
	switch {
	case errors.Is(err, plugin.ErrTruncated):
		e.fault("file", err.Error(), "Copy or build it again.")
		return
	case err != nil:
		e.fault("file", err.Error(), "Put the provider's compiled program there.")
		return
	}
	before := e.faults
	if header.Platform == m.Platform {
		e.note("platform", Pass, "%s", header.Platform)
	} else {
		e.fault("platform", fmt.Sprintf("it is built for %s, and on %s gives \"exec format error\"", header.Platform, m.Platform), "Build it for the engine's platform: tfdev mirror DIR --platform "+m.Platform.String())
	}
	if m.Platform.OS != "windows" && runtime.GOOS != "windows" {
		if mode&0o100 == 0 {
			e.fault("run bit", "it has none, so init passes and plan says \"permission denied\"", "Give it mode 0755 (chmod +x), before it goes into any zip.")
		} else {
			e.note("run bit", Pass, "mode %04o", mode.Perm())
		}
	}
	e.loader(header, m)
	_, noLoader := os.Stat(header.Loader)
	switch {
	case !header.SDK && (header.Go || !runs(filepath.Base(path), "")):
		e.fault("protocol", "the program holds no provider SDK, so it is not a provider", "Build the package whose main serves the provider.")
	case e.faults > before || header.Platform != plugin.Host || header.Loader != "" && noLoader != nil:
		e.note("protocol", Skip, "only a running provider tells, and this one was not started")
	default:
		protocol, err := plugin.Handshake(ctx, path, project.Environ().Bare().List())
		if err != nil {
			first, _, _ := strings.Cut(err.Error(), "This usually means")
			e.say(Finding{"protocol", Fault, "it starts, but gives no handshake", strings.TrimSpace(first), "It must print nothing before Serve, and must not exit for want of a setting. Run it by hand to see its words."})
			return
		}
		e.note("protocol", Pass, "it starts, and speaks protocol %d", protocol)
	}
}

func (e *exam) loader(header plugin.Header, m Machine) {
	if header.Platform.OS != "linux" {
		return
	}
	wants := Glibc
	if strings.Contains(header.Loader, "musl") {
		wants = Musl
	}
	cause := "it is linked dynamically"
	if header.Cgo {
		cause = "it was built with cgo"
	}
	needs := fmt.Sprintf("%s, so it needs %s's loader %s", cause, wants, header.Loader)
	const fix = "Build it with CGO_ENABLED=0, as `tfdev mirror` and `tfdev release` do."
	_, missing := os.Stat(header.Loader)
	switch here := m.Libc == "" && m.Platform == plugin.Host; {
	case header.Loader == "":
		e.note("loader", Pass, "it is static, and needs no C library")
	case here && missing != nil, m.Libc != "" && m.Libc != wants:
		e.say(Finding{"loader", Fault, needs + ", which is missing there", "init succeeds, and plan then says \"no such file or directory\" of the provider, meaning the loader.", fix})
	case m.Libc == wants:
		e.note("loader", Pass, "%s, which is there", needs)
	default:
		e.say(Finding{Check: "loader", Status: Doubt, Text: needs + "; the Alpine-based Terraform image has musl", Fix: fix + " --libc says which one the machine has."})
	}
}
