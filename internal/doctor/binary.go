package doctor

import (
	"cmp"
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
	c := &checklist{reporter: r}
	switch info, err := os.Stat(path); {
	case err != nil:
		return &report.Problem{
			What:   "cannot read " + path,
			Detail: err.Error(),
			Fix:    "Name a provider binary, or a mirror's folder.",
		}
	case info.IsDir():
		c.mirror(ctx, path, m)
	case !info.Mode().IsRegular():
		c.fault("file", path+" is not a regular file", "Name a provider binary, or a mirror's folder.")
	case filepath.Ext(path) == ".zip":
		c.archive(ctx, path, "", m)
	default:
		c.name(path, "")
		c.binary(ctx, path, info.Mode(), m)
	}
	return errors.Join(ctx.Err(), c.verdict())
}

// isProviderFile reports whether the engine would take a file for the provider of a type.
// Any type will do if that is empty.
func isProviderFile(name, providerType string) bool {
	rest, ok := strings.CutPrefix(name, plugin.Prefix+providerType)
	if providerType == "" {
		return ok && rest != ""
	}
	return ok && (rest == "" || rest[0] == '_' || rest[0] == '.')
}

func (c *checklist) name(path, providerType string) {
	if isProviderFile(filepath.Base(path), providerType) {
		c.note("name", Pass, "%s", path)
		return
	}
	fix := "Call it " + plugin.Prefix + cmp.Or(providerType, "NAME") + ", with _vVERSION after that if you like."
	c.fault("name", "the engine would not find "+path, fix)
}

func (c *checklist) binary(ctx context.Context, path string, mode os.FileMode, m Machine) {
	header, err := plugin.ReadHeader(path)
	switch {
	case errors.Is(err, plugin.ErrTruncated):
		c.fault("file", err.Error(), "Copy or build it again.")
		return
	case err != nil:
		c.fault("file", err.Error(), "Put the provider's compiled program there.")
		return
	}
	faultsBefore := c.faults
	c.platform(header, m)
	c.runBit(mode, m)
	c.loader(header, m)

	// One that is not written in Go shows no SDK, and may be a provider all the same.
	mayBeProvider := header.SDK || !header.Go && isProviderFile(filepath.Base(path), "")
	canStartHere := c.faults == faultsBefore && header.Platform == plugin.Host && !loaderIsMissing(header)
	switch {
	case !mayBeProvider:
		c.fault("protocol", "the program holds no provider SDK, so it is not a provider",
			"Build the package whose main serves the provider.")
	case !canStartHere:
		c.note("protocol", Skip, "only a running provider tells, and this one was not started")
	default:
		c.handshake(ctx, path)
	}
}

func (c *checklist) platform(header plugin.Header, m Machine) {
	if header.Platform == m.Platform {
		c.note("platform", Pass, "%s", header.Platform)
		return
	}
	text := fmt.Sprintf("it is built for %s, and on %s gives \"exec format error\"", header.Platform, m.Platform)
	c.fault("platform", text, "Build it for the engine's platform: tfdev mirror DIR --platform "+m.Platform.String())
}

func (c *checklist) runBit(mode os.FileMode, m Machine) {
	switch {
	case m.Platform.OS == "windows" || runtime.GOOS == "windows":
	case mode&0o100 == 0:
		c.fault("run bit", "it has none, so init passes and plan says \"permission denied\"",
			"Give it mode 0755 (chmod +x), before it goes into any zip.")
	default:
		c.note("run bit", Pass, "mode %04o", mode.Perm())
	}
}

func (c *checklist) handshake(ctx context.Context, path string) {
	protocol, err := plugin.Handshake(ctx, path, project.Environ().Bare().List())
	if err != nil {
		// What follows is go-plugin's list of guesses, which the other checks have ruled out.
		cause, _, _ := strings.Cut(err.Error(), "This usually means")
		c.say(Finding{
			Check:  "protocol",
			Status: Fault,
			Text:   "it starts, but gives no handshake",
			Detail: strings.TrimSpace(cause),
			Fix: "It must print nothing before Serve, and must not exit for want of a setting. " +
				"Run it by hand to see its words.",
		})
		return
	}
	c.note("protocol", Pass, "it starts, and speaks protocol %d", protocol)
}

// loaderIsMissing reports whether this machine lacks the dynamic loader that a program needs.
func loaderIsMissing(header plugin.Header) bool {
	_, err := os.Stat(header.Loader)
	return header.Loader != "" && err != nil
}

func (c *checklist) loader(header plugin.Header, m Machine) {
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
	isThisMachine := m.Libc == "" && m.Platform == plugin.Host
	switch {
	case header.Loader == "":
		c.note("loader", Pass, "it is static, and needs no C library")
	case isThisMachine && loaderIsMissing(header), m.Libc != "" && m.Libc != wants:
		c.say(Finding{
			Check:  "loader",
			Status: Fault,
			Text:   needs + ", which is missing there",
			Detail: "init succeeds, and plan then says \"no such file or directory\" of the provider, meaning the loader.",
			Fix:    fix,
		})
	case m.Libc == wants:
		c.note("loader", Pass, "%s, which is there", needs)
	default:
		c.say(Finding{
			Check:  "loader",
			Status: Doubt,
			Text:   needs + "; the Alpine-based Terraform image has musl",
			Fix:    fix + " --libc says which one the machine has.",
		})
	}
}
