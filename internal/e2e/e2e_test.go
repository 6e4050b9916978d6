package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestWaitFailsOnAHang(t *testing.T) {
	// It reads a pipe that is never written to.
	cmd := exec.Command(Need(t, "cat"))
	input, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	defer input.Close()
	process, err := Start(cmd, false)
	if err != nil {
		t.Fatal(err)
	}
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = 0
	if _, code, err := process.Wait(); err == nil || code == 0 {
		t.Errorf("got code %d and %v for a program that has not ended", code, err)
	}
}

// A listener is a testscript.T that only keeps the log, where a real one would fail this test.
type listener struct{ log strings.Builder }

func (l *listener) Skip(...any)   { runtime.Goexit() }
func (l *listener) Fatal(...any)  { runtime.Goexit() }
func (l *listener) FailNow()      { runtime.Goexit() }
func (l *listener) Parallel()     {}
func (l *listener) Verbose() bool { return false }

func (l *listener) Log(args ...any) {
	for _, arg := range args {
		text, _ := arg.(string)
		l.log.WriteString(text)
	}
}

func (l *listener) Run(_ string, story func(testscript.T)) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		story(l)
	}()
	<-done
}

func TestCommandsRefuseNegation(t *testing.T) {
	story := filepath.Join(t.TempDir(), "negated.txtar")
	if err := os.WriteFile(story, []byte("! objects nowhere\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	var l listener
	cmds := map[string]func(*testscript.TestScript, bool, []string){"objects": commands["objects"].forTestscript}
	testscript.RunT(&l, testscript.Params{Files: []string{story}, Cmds: cmds})
	if !strings.Contains(l.log.String(), "cannot take a !") {
		t.Errorf("the story did not fail for its !:\n%s", l.log.String())
	}
}

func TestFindsADownloadedEngine(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"PATH", "HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, home)
	}
	if found := EnginePath("terraform"); found != "" {
		t.Fatalf("found %s where there is none", found)
	}
	cache, _ := os.UserCacheDir()
	var newest string
	for _, version := range []string{"1.9.8", "1.15.5"} {
		newest = filepath.Join(cache, "tfdev", "engines", "terraform", version, "terraform")
		if err := os.MkdirAll(filepath.Dir(newest), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(newest, nil, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if found := EnginePath("terraform"); found != newest {
		t.Errorf("found %q, want %s", found, newest)
	}
}
