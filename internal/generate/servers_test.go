package generate_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfdev/tfdev/internal/e2e"
)

// Each server here listens on loopback alone, with its telemetry and update checks off.

func startGitea(ts *testscript.TestScript) {
	dir, port := serverDir(ts), freePort(ts)
	config := filepath.Join(dir, "app.ini")
	writeLines(ts, config, "WORK_PATH="+dir,
		"[server]", "HTTP_ADDR=127.0.0.1", "HTTP_PORT="+port, "DISABLE_SSH=true", "OFFLINE_MODE=true",
		"[database]", "DB_TYPE=sqlite3", "SQLITE_JOURNAL_MODE=WAL", "SQLITE_TIMEOUT=60000",
		"[security]", "INSTALL_LOCK=true", "[cron.update_checker]", "ENABLED=false", "[log]", "LEVEL=Warn")

	program := []string{find(ts, "gitea")}
	env := []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "USER=" + os.Getenv("USER")}
	// Gitea must not run as root, and another user may have no way into the folder that it is installed in.
	if os.Geteuid() == 0 {
		run(ts, exec.Command("cp", program[0], dir))
		run(ts, exec.Command("chown", "-R", "65534:65534", dir))
		program = []string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", filepath.Join(dir, "gitea")}
		env = append(env, "USER=nobody")
	}
	gitea := func(args string) *exec.Cmd {
		cmd := exec.Command(program[0], append(append(program[1:], "--config", config), strings.Fields(args)...)...)
		cmd.Dir, cmd.Env = dir, env
		return cmd
	}
	run(ts, gitea("migrate"))
	run(ts, gitea("admin user create --admin --username dev --random-password --email dev@example.com "+
		"--must-change-password=false"))
	output := strings.Fields(run(ts, gitea("admin user generate-access-token --username dev --scopes all --raw")))
	serve(ts, gitea("web"), "GITEA", port, output[len(output)-1])
}

func startPowerDNS(ts *testscript.TestScript) {
	dir, port := serverDir(ts), freePort(ts)
	program := find(ts, "pdns_server")
	// Debian's packages may be unpacked anywhere.
	usr := filepath.Dir(filepath.Dir(program))
	modules, _ := filepath.Glob(filepath.Join(usr, "lib", "*", "pdns"))
	if len(modules) == 0 {
		ts.Fatalf("%s has no backend beside it", program)
	}
	libraries := append(os.Environ(), "LD_LIBRARY_PATH="+filepath.Dir(modules[0]))

	database := filepath.Join(dir, "db")
	schema := filepath.Join(usr, "share", "pdns-backend-sqlite3", "schema", "schema.sqlite3.sql")
	sqlite := exec.Command(find(ts, "sqlite3"), database)
	sqlite.Stdin, sqlite.Env = strings.NewReader(ts.ReadFile(schema)), libraries
	run(ts, sqlite)
	writeLines(ts, filepath.Join(dir, "pdns.conf"), "module-dir="+modules[0], "socket-dir="+dir,
		"launch=gsqlite3", "gsqlite3-database="+database, "gsqlite3-dnssec=yes", "gsqlite3-pragma-synchronous=0",
		"local-address=127.0.0.1", "local-port="+freePort(ts), "security-poll-suffix=",
		"api=yes", "api-key=pdns-key", "webserver-address=127.0.0.1", "webserver-port="+port)
	cmd := exec.Command(program, "--config-dir="+dir)
	cmd.Env = libraries
	serve(ts, cmd, "PDNS", port, "pdns-key")

	// With SQLite, it answers 500 to some calls that overlap, so they take turns.
	var turn sync.Mutex
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + port})
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		turn.Lock()
		defer turn.Unlock()
		proxy.ServeHTTP(w, r)
	}))
	ts.Defer(front.Close)
	ts.Setenv("PDNS_ENDPOINT", front.URL)
}

func startMeilisearch(ts *testscript.TestScript) {
	const key = "0123456789abcdef0123"
	port := freePort(ts)
	cmd := exec.Command(find(ts, "meilisearch"), "--no-analytics", "--http-addr", "127.0.0.1:"+port, "--master-key", key)
	cmd.Dir = serverDir(ts)
	serve(ts, cmd, "MEILI", port, key)
}

// serve runs a server until the story ends, and tells the provider called name of it once it answers.
func serve(ts *testscript.TestScript, cmd *exec.Cmd, name, port, token string) {
	process, err := e2e.Start(cmd, false)
	ts.Check(err)
	ts.Defer(func() {
		_ = cmd.Process.Kill()
		_, _, _ = process.Wait()
	})
	endpoint := "http://127.0.0.1:" + port
	ts.Check(e2e.Until(func() bool {
		response, err := http.Get(endpoint)
		return err == nil && response.Body.Close() == nil
	}))
	ts.Setenv(name+"_ENDPOINT", endpoint)
	ts.Setenv(name+"_TOKEN", token)
}

// find is for a program that the story has asked for with need.
func find(ts *testscript.TestScript, program string) string {
	path, err := exec.LookPath(program)
	ts.Check(err)
	return path
}

// serverDir is outside the story's folder, which only its own user can enter.
func serverDir(ts *testscript.TestScript) string {
	dir, err := os.MkdirTemp("", "server")
	ts.Check(err)
	ts.Defer(func() { _ = os.RemoveAll(dir) })
	return dir
}

func freePort(ts *testscript.TestScript) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func writeLines(ts *testscript.TestScript, path string, lines ...string) {
	ts.Check(os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
}

func run(ts *testscript.TestScript, cmd *exec.Cmd) string {
	output, err := cmd.CombinedOutput()
	if err != nil {
		ts.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}
