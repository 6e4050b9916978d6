package build

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/private"
)

// A stamp tells that a file has changed without reading it.
type stamp struct{ size, modified int64 }

// stamps holds one for each input that exists, by path.
type stamps map[string]stamp

func (s stamps) add(path string) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		s[path] = stamp{size: info.Size(), modified: info.ModTime().UnixNano()}
	}
}

// digest names the files and their stamps.
func (s stamps) digest() string {
	plain := make(map[string][2]int64, len(s))
	for path, stamp := range s {
		plain[path] = [2]int64{stamp.size, stamp.modified}
	}
	return private.Digest(plain)
}

// allBefore reports whether every file was last written before a moment.
func (s stamps) allBefore(moment time.Time) bool {
	for _, stamp := range s {
		if stamp.modified >= moment.UnixNano() {
			return false
		}
	}
	return true
}

// scan stamps every input, with go's own program and settings.
func (in Inputs) scan() stamps {
	found := in.scanCode()
	maps.Copy(found, in.scanEmbeds())
	return found
}

func (in Inputs) scanCode() stamps {
	found := stamps{}
	program, _ := exec.LookPath("go")
	config, _ := os.UserConfigDir()
	found.add(program)
	found.add(filepath.Join(config, "go", "env"))
	found.add(os.Getenv("GOENV"))
	for _, path := range in.Files {
		found.add(path)
	}
	for _, dir := range in.Packages {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if isSource(entry.Name()) {
				found.add(filepath.Join(dir, entry.Name()))
			}
		}
	}
	return found
}

func (in Inputs) scanEmbeds() stamps {
	found := stamps{}
	for _, embed := range in.Embeds {
		for _, match := range embed.Matches() {
			_ = filepath.WalkDir(match, func(path string, _ fs.DirEntry, _ error) error {
				found.add(path)
				return nil
			})
		}
	}
	return found
}

// isSource reports whether go build may read a file of this name in a package's folder.
func isSource(name string) bool {
	ignoredByGo := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || strings.HasSuffix(name, "_test.go")
	return slices.Contains(SourceSuffixes, filepath.Ext(name)) && !ignoredByGo
}
