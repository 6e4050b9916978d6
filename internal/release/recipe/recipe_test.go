package recipe

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/release/asset"
)

// However large the provider, the compilers that may run at once fit the memory, or there is just one.
func TestParallelismFitsTheMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		memory, largest, processors := random.Int64N(64<<30), random.Int64N(40<<20), 1+random.IntN(64)
		builds, each := parallelism(memory, largest, processors, 13)
		compilers := int64(builds * each)
		fits := compilers*(baseMemory+memoryPerSourceByte*largest) <= memory
		if compilers < 1 || compilers > 1 && !fits {
			t.Fatalf("%d bytes, %d of source, %d processors: %d builds of %d compilers",
				memory, largest, processors, builds, each)
		}
	}
	if builds, each := parallelism(16<<30, 1<<20, 4, 13); builds != 4 || each != 3 {
		t.Errorf("a usual provider on a usual runner gets %d builds of %d compilers", builds, each)
	}
}

func TestGoreleaserPlatforms(t *testing.T) {
	buildable, err := plugin.ParsePlatforms(usualPlatforms)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ config, want string }{
		{
			"\ufeffbuilds:\r\n- goos: [darwin, linux]\r\n  goarch: [386, arm, arm64]\r\n" +
				"  ignore: [{goos: linux, goarch: '386'}]\r\n",
			"[darwin_arm64 linux_arm linux_arm64]",
		},
		{
			"builds: [{goos: [windows]}, {goos: [linux], skip: true}]",
			"[windows_386 windows_amd64 windows_arm64]",
		},
		{
			"builds: [{targets: [linux_amd64_v1, linux_arm_6]}, {goos: darwin, goarch: arm64}]",
			"[linux_amd64 linux_arm darwin_arm64]",
		},
		{
			"builds: [{targets: [go_first_class]}]",
			"[darwin_amd64 darwin_arm64 linux_386 linux_amd64 linux_arm linux_arm64 windows_386 windows_amd64]",
		},
	} {
		root := t.TempDir()
		if err := os.WriteFile(filepath.Join(root, ".goreleaser.yaml"), []byte(test.config), 0o600); err != nil {
			t.Fatal(err)
		}
		if r, problems := readGoreleaser(root, buildable); fmt.Sprint(r.Platforms) != test.want || problems != nil {
			t.Errorf("%q: got %v and %v, want %s", test.config, r.Platforms, problems, test.want)
		}
	}
}

func TestLdflags(t *testing.T) {
	stamp := Stamp{Names: asset.Names{Name: "acme", Version: "1.2.3-rc.1"}, Commit: "0123456789abcdef"}
	for template, want := range map[string]string{
		"-X p.V={{.Tag}}": "-X p.V=v1.2.3-rc.1",
		"-X p.V={{.Major}}.{{.Minor}}.{{.Patch}}+{{.Prerelease}}": "-X p.V=1.2.3+rc.1",
		"-X p.C={{.ShortCommit}}":                                 "-X main.version=1.2.3-rc.1 -X p.C=0123456",
	} {
		got, err := Recipe{common: Flags{ldflags: template}}.Ldflags(stamp, plugin.Host)
		if got != want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", template, got, err, want)
		}
	}
}
