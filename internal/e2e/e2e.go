// Package e2e runs testscript stories against the real tfdev, real engines and real providers. Only tests import it.
//
// A package's stories are in testdata/. Those in script/ run on both engines, those in once/ on one,
// and those in slow/ on one, or with -long-stories on both. A story has its own HOME, and these
// variables: $ENGINE (terraform or tofu), $OTHER_ENGINE, $ENGINE_HOST,
// $PLATFORM (OS_ARCH) and $CR. Its commands are listed in commands.go and process.go.
package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfdev/tfdev/internal/private"
)

var (
	update = flag.Bool("update", false, "rewrite the stories' golden files")
	long   = flag.Bool("long-stories", false, "run slow stories on both engines, and the lines marked [long]")
)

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
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GONOSUMDB", "GOFLAGS", "GOTOOLCHAIN"}
	out, _ := exec.Command("go", append([]string{"env", "-json"}, names...)...).Output()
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
	path := []string{filepath.Dir(Tfdev(t)), os.Getenv("PATH"), filepath.Dir(Engine(t, engine))}
	env := []string{
		"HOME=" + home, "PATH=" + strings.Join(path, string(os.PathListSeparator)),
		// No test may reach the engines' real download sites. Nothing listens on this port.
		"TFDEV_DOWNLOAD_URL=http://127.0.0.1:1",
		"TFDEV_PLAIN_EXEC=" + os.Getenv("TFDEV_PLAIN_EXEC"),
		"CHECKPOINT_DISABLE=1", "TFDEV_ENGINE=" + engine,
		"ENGINE=" + engine, "OTHER_ENGINE=" + other, "ENGINE_HOST=" + host,
		"PLATFORM=" + runtime.GOOS + "_" + runtime.GOARCH,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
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
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		if strings.HasSuffix(name, "_PROXY") || strings.HasPrefix(name, "SSL_CERT_") {
			env = append(env, entry)
		}
	}
	return env
}

// Options add to what a package's stories can do.
type Options struct {
	Commands map[string]Command
	Setup    func(*testscript.Env) error
}

// Run runs the calling package's stories.
func Run(t *testing.T, opts Options) {
	Tfdev(t)
	onBoth, onOne := storiesIn("script"), storiesIn("once")
	if *long {
		onBoth = append(onBoth, storiesIn("slow")...)
	} else {
		onOne = append(onOne, storiesIn("slow")...)
	}
	sets := []struct {
		name, engine string
		files        []string
	}{
		{"terraform", "terraform", onBoth},
		{"tofu", "tofu", onBoth},
		{"once", AnyEngine(t, "terraform"), onOne},
	}
	// The sets take turns, so that what one has compiled is there for the next.
	for _, set := range sets {
		if len(set.files) > 0 {
			t.Run(set.name, func(t *testing.T) { runSet(t, set.files, set.engine, opts) })
		}
	}
}

func storiesIn(dir string) []string {
	files, _ := filepath.Glob(filepath.Join("testdata", dir, "*.txtar"))
	return files
}

func runSet(t *testing.T, files []string, engine string, opts Options) {
	program := Engine(t, engine)
	all := map[string]func(*testscript.TestScript, bool, []string){}
	for _, group := range []map[string]Command{commands, processCommands, opts.Commands} {
		for name, command := range group {
			all[name] = command.forTestscript
		}
	}
	testscript.Run(t, testscript.Params{
		Files: files, Cmds: all, UpdateScripts: *update, RequireExplicitExec: true,
		Condition: func(name string) (bool, error) { return has(engine, program, name) },
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, Env(t, env.WorkDir, engine)...), "CR=\r")
			env.Values[processesKey{}], env.Values[testKey{}] = map[string]*Process{}, env.T()
			if opts.Setup != nil {
				return opts.Setup(env)
			}
			return nil
		},
	})
}

type testKey struct{}
