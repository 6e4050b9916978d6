package debug

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/workspace"
)

// findDelve looks on PATH, and where go install puts programs.
func findDelve(ctx context.Context) (string, error) {
	out, _ := exec.CommandContext(ctx, "go", "env", "GOBIN", "GOPATH").Output()
	bin, goPath, _ := strings.Cut(string(out), "\n")
	bin = cmp.Or(strings.TrimSpace(bin), filepath.Join(append(filepath.SplitList(strings.TrimSpace(goPath)), "")[0], "bin"))
	for _, name := range []string{"dlv", filepath.Join(bin, "dlv")} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", &report.Problem{What: "cannot find dlv, the Delve debugger", Fix: "Install it: go install github.com/go-delve/delve/cmd/dlv@latest"}
}

// start runs the provider under Delve, as the engine would have started it, so it needs no -debug flag.
// Delve holds it at its first instruction, so the handshake comes only once a debugger has said to continue.
func start(ctx context.Context, w *workspace.Workspace, dlv, listen, binary string) (provider tfexec.ReattachConfig, stop func(), err error) {
	// Without TLS, only the folder keeps others from the provider's socket.
	sockets, err := os.MkdirTemp("", "tfdev-")
	if err != nil {
		return provider, nil, err
	}
	// A first Ctrl+C waits for the apply, which needs the provider.
	alive, end := context.WithCancel(proc.Patient(ctx))
	cmd := proc.Command(alive, dlv, "exec", "--headless", "--api-version=2", "--accept-multiclient", "--listen="+listen, "--wd="+w.Project.Workspace, binary)
	cmd.Env = w.Env.With(engine.QuietSDK).With(project.Env{plugin.CookieKey: plugin.CookieValue, "PLUGIN_PROTOCOL_VERSIONS": "5,6", "PLUGIN_UNIX_SOCKET_DIR": sockets}).List()
	output, pipe := io.Pipe()
	cmd.Stdout, cmd.Stderr = pipe, pipe
	if err := cmd.Start(); err != nil {
		end()
		return provider, nil, errors.Join(err, os.Remove(sockets))
	}
	go func() { _ = pipe.CloseWithError(cmd.Wait()) }()
	handshake, ended := make(chan tfexec.ReattachConfig, 1), make(chan struct{})
	var said []string
	go func() {
		defer close(ended)
		said = relay(output, w, handshake)
	}()
	stop = func() { end(); <-ended; _ = os.RemoveAll(sockets) }
	select {
	case provider = <-handshake:
		provider.Pid = cmd.Process.Pid
		return provider, stop, nil
	case <-ctx.Done():
		err = ctx.Err()
	case <-ended:
		err = &report.Problem{What: "Delve ended before the provider had started", Detail: strings.Join(said, "\n"), Fix: "If the port is taken, name another with --listen. If Delve is too old for this Go, install it again."}
	}
	stop()
	return provider, nil, err
}

// relay reads Delve's and the provider's output to its end. It returns what came before Delve listened.
func relay(output io.Reader, w *workspace.Workspace, handshake chan<- tfexec.ReattachConfig) (said []string) {
	listening, shaken := false, false
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return said
		}
		line = strings.TrimRight(line, "\r\n")
		address, isAddress := strings.CutPrefix(line, "API server listening at: ")
		parts := strings.Split(line, "|")
		switch {
		case isAddress:
			listening = true
			w.Reporter.Report(Listening{address})
		case !listening:
			said = append(said, line)
		case !shaken && len(parts) >= 5 && parts[0] == "1":
			version, _ := strconv.Atoi(parts[1])
			// Test keeps the engine from stopping the provider after its first command.
			handshake <- tfexec.ReattachConfig{Protocol: parts[4], ProtocolVersion: version, Test: true, Addr: tfexec.ReattachConfigAddr{Network: parts[2], String: parts[3]}}
			shaken = true
		default:
			// The engine hears nothing from a provider that it did not start, so a panic or a log.Fatal shows only here.
			if log := readLog(line); log.Text != "plugin address" && (!strings.HasPrefix(line, "{") || w.Project.Settings.Logs.Shows(log.Level)) {
				w.Reporter.Report(log)
			}
		}
	}
}

// readLog reads a line of the provider's standard error, where tflog writes JSON.
func readLog(line string) report.Log {
	var fields map[string]json.RawMessage
	var known struct {
		Level    report.Level `json:"@level"`
		Message  string       `json:"@message"`
		Module   string       `json:"@module"`
		Resource string       `json:"tf_resource_type"`
	}
	if json.Unmarshal([]byte(line), &fields) != nil || json.Unmarshal([]byte(line), &known) != nil || known.Level == "" {
		return engine.PlainLog(line)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if known.Module != "" && !strings.HasPrefix(name, "@") && !strings.HasPrefix(name, "tf_") {
			known.Message += fmt.Sprintf(" %s=%s", name, fields[name])
		}
	}
	return report.Log{Level: known.Level, Text: known.Message, Resource: known.Resource}
}
