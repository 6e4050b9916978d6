package rules

import (
	"archive/zip"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
)

var linuxAMD64 = plugin.Platform{OS: "linux", Arch: "amd64"}

// A protocolAsker starts an executable, and returns the protocol that it speaks.
type protocolAsker func(binary string) (int, error)

// judgeZips looks into every zip. Unless ask is nil, it also returns the protocol of this machine's executable.
func (f folder) judgeZips(ctx context.Context, ask protocolAsker) (protocol int, faults report.Problems) {
	platforms := f.platforms()
	faultsByZip := make([]report.Problems, len(platforms))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, platform := range platforms {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			if platform == plugin.Host {
				protocol, faultsByZip[i] = f.judgeZip(platform, ask)
			} else {
				_, faultsByZip[i] = f.judgeZip(platform, nil)
			}
			return nil
		})
	}
	_ = group.Wait() // No goroutine returns an error.
	faults = append(slices.Concat(faultsByZip...), JudgePlatforms(platforms)...)

	if !slices.Contains(platforms, linuxAMD64) {
		faults = append(faults, &report.Problem{
			Warning: len(platforms) > 0,
			What:    "there is no zip for linux_amd64, which HCP Terraform and most CI need",
			Fix:     "Build for it too.",
			Place:   report.Place{File: f.path(f.Zip(linuxAMD64))},
		})
	}
	return protocol, faults
}

func (f folder) judgeZip(platform plugin.Platform, ask protocolAsker) (protocol int, faults report.Problems) {
	hasExecutable, faults := f.judgeEntries(platform)
	if !hasExecutable {
		return 0, faults
	}
	protocol, problem := f.judgeExecutable(platform, ask)
	if problem != nil {
		faults = append(faults, problem)
	}
	return protocol, faults
}

// judgeEntries judges the names and modes in a zip.
func (f folder) judgeEntries(platform plugin.Platform) (hasExecutable bool, faults report.Problems) {
	file, want := f.Zip(platform), f.Executable(platform)
	archive, err := zip.OpenReader(f.path(file))
	if err != nil {
		return false, report.Problems{f.fault(file, "the file is not a zip archive, or is cut short", "Build it again.")}
	}
	defer archive.Close()
	var names []string
	var executable *zip.File
	for _, entry := range archive.File {
		names = append(names, entry.Name)
		looksLikeProvider := strings.HasPrefix(entry.Name, plugin.Prefix+f.Name) && !strings.Contains(entry.Name, "/")
		switch {
		case entry.Name == want:
			executable = entry
		case looksLikeProvider && entry.Name < want:
			faults = append(faults, f.fault(file,
				"the engine would run "+entry.Name+", the first file by name with the provider's prefix",
				"Leave only "+want+" with that prefix."))
		}
	}
	if executable == nil {
		problem := f.fault(file, "the zip has no executable called "+want+" at its top", "Give it that name, in no folder.")
		problem.Objects = names
		return false, append(faults, problem)
	}
	if platform.OS != "windows" && executable.Mode()&0o100 == 0 {
		faults = append(faults, f.fault(file, "the executable has no run bit, so init would pass and plan would fail",
			"Zip it with mode 0755; artifacts in Actions lose the mode of a bare file."))
	}
	return true, faults
}

// judgeExecutable unpacks a zip's executable and reads its header. Unless ask is nil, it then starts it.
func (f folder) judgeExecutable(platform plugin.Platform, ask protocolAsker) (protocol int, _ *report.Problem) {
	file, name := f.Zip(platform), f.Executable(platform)
	temp, err := private.NewTemp()
	if err != nil {
		return 0, f.fault(file, err.Error(), "")
	}
	defer temp.Close()
	binary := filepath.Join(temp.Dir, name)
	var header plugin.Header
	err = plugin.Extract(f.path(file), name, binary)
	if err == nil {
		header, err = plugin.ReadHeader(binary)
	}
	switch {
	case err != nil:
		return 0, f.fault(file, name+" in the zip is unusable: "+err.Error(), "Build it again.")
	case header.Platform != platform:
		return 0, f.fault(file, fmt.Sprintf("the executable is built for %s, not for %s", header.Platform, platform),
			"Set GOOS and GOARCH to match the zip's name.")
	case header.Loader != "" && platform.OS == "linux":
		return 0, f.fault(file,
			"the executable needs the loader "+header.Loader+", which Alpine images and HCP Terraform lack",
			"Build it with CGO_ENABLED=0.")
	case ask == nil:
		return 0, nil
	}
	protocol, err = ask(binary)
	if err != nil {
		problem := f.fault(file, "the executable does not start as a provider", "Unzip it, and run `tfdev doctor` on it.")
		problem.Detail = err.Error()
		return 0, problem
	}
	return protocol, nil
}
