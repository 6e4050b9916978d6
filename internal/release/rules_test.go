package release

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfdev/tfdev/internal/plugin"
)

// However large the provider, the compilers that may run at once fit the memory, or there is just one.
func TestParallelismFitsTheMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		memory, largest, processors := random.Int64N(64<<30), random.Int64N(40<<20), 1+random.IntN(64)
		builds, each := parallelism(memory, largest, processors, 13)
		if n := int64(builds * each); n < 1 || n > 1 && n*(baseMemory+memoryPerSource*largest) > memory {
			t.Fatalf("%d bytes, %d of source, %d processors: %d builds of %d compilers", memory, largest, processors, builds, each)
		}
	}
	if builds, each := parallelism(16<<30, 1<<20, 4, 13); builds != 4 || each != 3 {
		t.Errorf("a usual provider on a usual runner gets %d builds of %d compilers", builds, each)
	}
}

func TestChangelogEntry(t *testing.T) {
	const changelog = "# Changelog\n## [1.2.10] - 2026-01-02\nten\n### Fixed\n```\n# not a heading\n```\n### [1.2.1](compare/v1.2.0...v1.2.1)\none\n### Added\nmore\n## v1.2.0-rc.1 (June 1)\ncandidate\n## 1.2.0\nzero\n## Older\nrest\n"
	for version, want := range map[string]string{
		"1.2.10": "ten\n### Fixed\n```\n# not a heading\n```\n", "1.2.1": "one\n### Added\nmore\n", "1.2.0-rc.1": "candidate\n", "1.2.0": "zero\n", "2.0.0": "",
	} {
		if got := changelogEntry(changelog, version); got != want {
			t.Errorf("%s: got %q, want %q", version, got, want)
		}
	}
}

func TestGoreleaserPlatforms(t *testing.T) {
	var buildable []plugin.Platform
	for _, text := range usualPlatforms {
		platform, _ := plugin.ParsePlatform(text)
		buildable = append(buildable, platform)
	}
	for config, want := range map[string]string{
		"\ufeffbuilds:\r\n- goos: [darwin, linux]\r\n  goarch: [386, arm, arm64]\r\n  ignore: [{goos: linux, goarch: '386'}]\r\n": "[darwin_arm64 linux_arm linux_arm64]",
		"builds: [{goos: [windows]}, {goos: [linux], skip: true}]":                                                                "[windows_386 windows_amd64 windows_arm64]",
		"builds: [{targets: [linux_amd64_v1, linux_arm_6]}, {goos: darwin, goarch: arm64}]":                                       "[linux_amd64 linux_arm darwin_arm64]",
	} {
		root := t.TempDir()
		if err := os.WriteFile(filepath.Join(root, ".goreleaser.yaml"), []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		if r, problems := readGoreleaser(root, buildable); fmt.Sprint(r.platforms) != want || problems != nil {
			t.Errorf("%q: got %v and %v, want %s", config, r.platforms, problems, want)
		}
	}
}
