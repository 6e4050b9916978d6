// Package e2e runs testscript stories against the real tfdev, real engines and real providers. Only tests import it.
//
// A package's stories are testdata/script/*.txtar, each run on both engines,
// and testdata/once/*.txtar, run on one. A story has its own HOME, and these
// variables: $ENGINE (terraform or tofu), $OTHER_ENGINE, $ENGINE_HOST,
// $PLATFORM (OS_ARCH) and $CR. Its commands are listed in commands.go and process.go.
package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/private"
)

var update = flag.Bool("update", false, "rewrite the stories' golden files")

// Root is the repository's top.
var Root = func() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}()

// prepare builds tfdev and compiles the fixture's dependencies. The packages' tests
// share the result and take turns at it, or on a cold cache each would do the same work.
var prepare = sync.OnceValues(func() (binary string, err error) {
	// go test caches a result until a file that the test opened changes, and it cannot see what go build opens.
	for _, dir := range []string{"cmd", "internal", "scaffold", "testenv", "main.go", "go.mod"} {
		_ = filepath.Walk(filepath.Join(Root, dir), func(string, os.FileInfo, error) error { return nil })
	}
	dir := filepath.Join(os.TempDir(), "tfdev-e2e-"+private.Digest([]any{Root, os.Getuid()}))
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	binary = filepath.Join(dir, "tfdev")
	for _, args := range [][]string{
		{"build", "-C", Root, "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "."},
		{"list", "-C", fixtureDir, "-buildvcs=false", "-deps", "-export", "."},
	} {
		cmd := exec.Command("go", args...)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("go %s: %w\n%s", args[0], err, out)
		}
	}
	return binary, nil
})

// Tfdev returns the path of the built tfdev. Like everything here, it skips the test under -short.
func Tfdev(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("end-to-end tests do not run under -short")
	}
	binary, err := prepare()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

// Need returns the path of an optional program. Without it the test is skipped, but fails in CI.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, program)
	}
	return path
}

// Missing skips a test for want of something optional, or fails it in CI.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed, and CI must run every test", what)
	}
	t.Skipf("%s is not installed", what)
}

var goEnv = sync.OnceValue(func() (env map[string]string) {
	out, _ := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GONOSUMDB", "GOFLAGS", "GOTOOLCHAIN").Output()
	_ = json.Unmarshal(out, &env)
	return env
})

// Env returns the environment of a new user whose home is in work, and who shares only Go's caches with this machine.
func Env(t testing.TB, work, engine string) []string {
	t.Helper()
	other, host := "tofu", "registry.terraform.io"
	if engine == "tofu" {
		other, host = "terraform", "registry.opentofu.org"
	}
	home := filepath.Join(work, ".home")
	if err := os.MkdirAll(home, 0o755); err != nil {
		t.Fatal(err)
	}
	env := []string{
		"HOME=" + home, "PATH=" + filepath.Dir(Tfdev(t)) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"CHECKPOINT_DISABLE=1", "TFDEV_ENGINE=" + engine,
		"ENGINE=" + engine, "OTHER_ENGINE=" + other, "ENGINE_HOST=" + host, "PLATFORM=" + runtime.GOOS + "_" + runtime.GOARCH,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
		// A provider's socket is made here, and its path must be short.
		"TMPDIR=" + os.TempDir(),
		// Go would otherwise start a background process that writes in HOME.
		"GO_TELEMETRY_CHILD=2",
		// The compiler and the engines are Go programs, and spend less time collecting.
		"GOGC=400",
	}
	for name, value := range goEnv() {
		env = append(env, name+"="+value)
	}
	for _, entry := range os.Environ() {
		// What it takes to reach the module proxy.
		if name, _, _ := strings.Cut(strings.ToUpper(entry), "="); strings.HasSuffix(name, "_PROXY") || strings.HasPrefix(name, "SSL_CERT_") {
			env = append(env, entry)
		}
	}
	return env
}

// Options add to what a package's stories can do.
type Options struct {
	Commands map[string]func(ts *testscript.TestScript, neg bool, args []string)
	Setup    func(*testscript.Env) error
}

// Run runs the calling package's stories.
func Run(t *testing.T, opts Options) {
	Tfdev(t)
	first := "terraform"
	if _, err := exec.LookPath(first); err != nil {
		first = "tofu"
	}
	// The sets take turns, so that what one has compiled is there for the next.
	for _, set := range []struct{ name, dir, engine string }{{"terraform", "script", "terraform"}, {"tofu", "script", "tofu"}, {"once", "once", first}} {
		files, _ := filepath.Glob(filepath.Join("testdata", set.dir, "*.txtar"))
		if len(files) == 0 {
			continue
		}
		t.Run(set.name, func(t *testing.T) {
			Need(t, set.engine)
			all := maps.Clone(commands)
			maps.Copy(all, processCommands)
			maps.Copy(all, opts.Commands)
			testscript.Run(t, testscript.Params{
				Files: files, Cmds: all, UpdateScripts: *update, RequireExplicitExec: true,
				Condition: func(name string) (bool, error) { return has(set.engine, name) },
				Setup: func(env *testscript.Env) error {
					env.Vars = append(append(env.Vars, Env(t, env.WorkDir, set.engine)...), "CR=\r")
					env.Values[processesKey{}], env.Values[testKey{}] = map[string]*Process{}, env.T()
					if opts.Setup != nil {
						return opts.Setup(env)
					}
					return nil
				},
			})
		})
	}
}

// since gives the version from which each engine has a feature.
var since = map[string]map[string]string{
	"query":     {"terraform": "v1.14"},
	"functions": {"terraform": "v1.8", "tofu": "v1.8"},
}

// has answers a story's condition, which names a feature of the engine, as in [query].
func has(engine, feature string) (bool, error) {
	if since[feature] == nil {
		return false, fmt.Errorf("unknown condition %q", feature)
	}
	cmd := exec.Command(engine, "version")
	cmd.Env = []string{"CHECKPOINT_DISABLE=1"}
	out, err := cmd.Output()
	if err != nil {
		return false, err
	}
	first := since[feature][engine]
	return first != "" && semver.Compare(strings.Fields(string(out))[1], first) >= 0, nil
}

type testKey struct{}
