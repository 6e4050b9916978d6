package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/semver"
)

// EnginePath returns that of an engine on PATH, or else of one that tfdev has downloaded. It is empty if neither.
func EnginePath(name string) string {
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	cache, _ := os.UserCacheDir()
	dir, newest, path := filepath.Join(cache, "tfdev", "engines", name), "", ""
	versions, _ := os.ReadDir(dir)
	for _, version := range versions {
		program, err := exec.LookPath(filepath.Join(dir, version.Name(), name))
		if err == nil && semver.Compare("v"+version.Name(), newest) > 0 {
			newest, path = "v"+version.Name(), program
		}
	}
	return path
}

// AnyEngine returns the name of an engine that is here: the preferred one, if it is. With none, the test fails.
func AnyEngine(t testing.TB, preferred string) string {
	t.Helper()
	for _, name := range []string{preferred, "terraform", "tofu"} {
		if EnginePath(name) != "" {
			return name
		}
	}
	t.Fatal("these tests need Terraform or OpenTofu. Put either on PATH, or run `go run . new blog --up`, " +
		"which downloads one; `go test -short ./...` needs neither")
	return ""
}

// Engine returns the path of one engine. If only the other is here, the test is skipped, but fails in CI.
func Engine(t testing.TB, name string) string {
	t.Helper()
	if AnyEngine(t, name) != name {
		Missing(t, name)
	}
	return EnginePath(name)
}

// since gives the version from which each engine has a feature.
var since = map[string]map[string]string{
	"query":            {"terraform": "v1.14"},
	"functions":        {"terraform": "v1.8", "tofu": "v1.8"},
	"ephemeral":        {"terraform": "v1.10", "tofu": "v1.11"},
	"encryption":       {"tofu": "v1.7"},
	"module-variables": {"terraform": "v1.15", "tofu": "v1.8"},
	"never-destroy":    {"terraform": "v1.16", "tofu": "v1.12"},
}

// has answers a story's condition, which names a feature of the engine, as in [query], or is [long].
func has(engine, program, feature string) (bool, error) {
	if feature == "long" {
		return *long, nil
	}
	if since[feature] == nil {
		return false, fmt.Errorf("unknown condition %q", feature)
	}
	cmd := exec.Command(program, "version")
	cmd.Env = []string{"CHECKPOINT_DISABLE=1"}
	out, err := cmd.Output()
	if err != nil {
		return false, err
	}
	first, version := since[feature][engine], semver.MajorMinor(strings.Fields(string(out))[1])
	return first != "" && semver.Compare(version, first) >= 0, nil
}
