package release

import (
	"archive/zip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

// judgeZips looks into every zip. With start, it asks this machine's binary for its protocol.
func (f *folder) judgeZips(ctx context.Context, start bool) (platforms []plugin.Platform) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	before := len(f.faults)
	for _, file := range f.files {
		if platform, ok := f.platformOf(file); ok && ctx.Err() == nil {
			platforms = append(platforms, platform)
			group.Go(func() error { f.judgeZip(ctx, platform, start && platform == plugin.Host); return nil })
		}
	}
	_ = group.Wait() // Faults are noted, not returned.
	slices.SortStableFunc(f.faults[before:], func(a, b *report.Problem) int { return strings.Compare(a.File, b.File) })
	if hosted := (plugin.Platform{OS: "linux", Arch: "amd64"}); !slices.Contains(platforms, hosted) {
		f.fault(f.zip(hosted), "there is no zip for linux_amd64, which HCP Terraform and most CI need", "Build for it too.").Warning = len(platforms) > 0
	}
	return platforms
}

func (f *folder) judgeZip(ctx context.Context, platform plugin.Platform, start bool) {
	file, want := f.zip(platform), f.executable(platform)
	archive, err := zip.OpenReader(filepath.Join(f.dir, file))
	if err != nil {
		f.fault(file, "the file is not a zip archive, or is cut short", "Build it again.")
		return
	}
	defer archive.Close()
	var held []string
	var entry *zip.File
	for _, member := range archive.File {
		if held = append(held, member.Name); member.Name == want {
			entry = member
		} else if strings.HasPrefix(member.Name, plugin.Prefix+f.Name) && member.Name < want && !strings.Contains(member.Name, "/") {
			f.fault(file, "the engine would run "+member.Name+", the first file by name with the provider's prefix", "Leave only "+want+" with that prefix.")
		}
	}
	switch {
	case entry == nil:
		f.fault(file, "the zip has no executable called "+want+" at its top", "Give it that name, in no folder.").Objects = held
		return
	case platform.OS != "windows" && entry.Mode()&0o100 == 0:
		f.fault(file, "the executable has no run bit, so init would pass and plan would fail", "Zip it with mode 0755; artifacts in Actions lose the mode of a bare file.")
	}
	dir, err := os.MkdirTemp("", "tfdev-verify-")
	if err != nil {
		f.fault(file, err.Error(), "")
		return
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, want)
	var header plugin.Header
	if err = plugin.Extract(filepath.Join(f.dir, file), want, binary); err == nil {
		header, err = plugin.ReadHeader(binary)
	}
	switch {
	case err != nil:
		f.fault(file, want+" in the zip is unusable: "+err.Error(), "Build it again.")
	case header.Platform != platform:
		f.fault(file, fmt.Sprintf("the executable is built for %s, not for %s", header.Platform, platform), "Set GOOS and GOARCH to match the zip's name.")
	case header.Loader != "" && platform.OS == "linux":
		f.fault(file, "the executable needs the loader "+header.Loader+", which Alpine images and HCP Terraform lack", "Build it with CGO_ENABLED=0.")
	case start:
		if f.protocol, err = plugin.Handshake(ctx, binary, providerEnv().List()); err != nil {
			f.fault(file, "the executable does not start as a provider", "Unzip it, and run `tfdev doctor` on it.").Detail = err.Error()
		}
	}
}
