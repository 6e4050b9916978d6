package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/release/asset"
	"github.com/tfdev/tfdev/internal/report"
)

// A folder is the files of a release, with the name and version that most of them have.
type folder struct {
	asset.Names
	dir string
	// files are bare names, in order.
	files []string
}

func readFolder(dir string) (folder, *report.Problem) {
	f := folder{dir: dir}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return f, f.fault("", "cannot read the folder: "+err.Error(),
			"Name the folder that holds the release's files, such as dist.")
	}
	votes := map[asset.Names]int{}
	for _, entry := range entries {
		if entry.IsDir() {
			continue
		}
		f.files = append(f.files, entry.Name())
		if names, ok := asset.Parse(entry.Name()); ok {
			votes[names]++
			if votes[names] > votes[f.Names] {
				f.Names = names
			}
		}
	}
	if len(votes) == 0 {
		return f, f.fault("", "no file here is named as a release's are",
			"They are terraform-provider-NAME_VERSION_OS_ARCH.zip, "+
				"and ..._manifest.json, ..._SHA256SUMS and ..._SHA256SUMS.sig.")
	}
	return f, nil
}

func (f folder) path(file string) string { return filepath.Join(f.dir, file) }

// fault makes a problem about one file or, with no name, about the folder.
func (f folder) fault(file, what, fix string) *report.Problem {
	return &report.Problem{What: what, Fix: fix, Place: report.Place{File: f.path(file)}}
}

// read returns a small file's exact bytes, as the registries see them. Decoding it as text would hide faults.
func (f folder) read(file string) ([]byte, error) {
	const limit = 1 << 20
	if info, err := os.Stat(f.path(file)); err == nil && info.Size() > limit {
		return nil, fmt.Errorf("%s is larger than 1 MiB", file)
	}
	return os.ReadFile(f.path(file))
}

// platforms lists those that have a zip.
func (f folder) platforms() (platforms []plugin.Platform) {
	for _, file := range f.files {
		if platform, ok := f.PlatformOf(file); ok {
			platforms = append(platforms, platform)
		}
	}
	return platforms
}

// belongsInSums reports whether the sums should list a file.
func (f folder) belongsInSums(file string) bool {
	_, isZip := f.PlatformOf(file)
	return isZip || file == f.Manifest()
}

func (f folder) judgeNames() (faults report.Problems) {
	if f.Name != strings.ToLower(f.Name) {
		faults = append(faults, f.fault("",
			"the provider's name in the file names, "+f.Name+", is not in lower case",
			"Rename the files, and the repository."))
	}
	if !git.IsVersion("v" + f.Version) {
		example := asset.Names{Name: f.Name, Version: "1.2.0"}
		faults = append(faults, f.fault("",
			"the version in the file names, "+f.Version+", is not three numbers without a v",
			"Name them as in "+example.Sums()+". Only the tag and the executable have the v."))
	}
	for _, file := range f.files {
		isProviderZip := strings.HasPrefix(file, plugin.Prefix) && strings.HasSuffix(file, ".zip")
		meantForRegistries := isProviderZip || asset.IsReleaseFile(file)
		readByRegistries := f.belongsInSums(file) || file == f.Sums() || file == f.Signature()
		if meantForRegistries && !readByRegistries {
			faults = append(faults, f.fault(file,
				"the registries would not read this file as part of "+f.Stem(),
				"Remove it, or name it as in "+f.Zip(linuxAMD64)+"."))
		}
	}
	return faults
}
