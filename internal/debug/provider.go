package debug

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/secret"
	"github.com/tfdev/tfdev/internal/toolset"
)

var errEnded = &report.Problem{
	What: "Delve ended, and the provider with it",
	Fix:  "Run it again, and have the debugger continue the program until the cycle is over.",
}

// serve runs the provider under Delve, as the engine would have started it, so it needs no -debug flag.
// Delve holds it at its first instruction, so use is called only once a debugger has said to continue.
func serve(
	ctx context.Context, tools *toolset.Tools, dlv, listen, binary string, use func(tfexec.ReattachConfig) error,
) error {
	// Without TLS, only the folder keeps others from the provider's socket.
	sockets, err := os.MkdirTemp("", "tfdev-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(sockets)
	env := tools.Env.With(engine.QuietSDK).With(project.Env{
		plugin.CookieKey:           plugin.CookieValue,
		"PLUGIN_PROTOCOL_VERSIONS": "5,6",
		"PLUGIN_UNIX_SOCKET_DIR":   sockets,
		"TF_LOG":                   engine.GeneralLogLevel(tools.Project.Settings.Logs),
	})
	// A first Ctrl+C waits for the apply, which needs the provider.
	d, err := launch(proc.Patient(ctx), env, dlv, "--listen="+listen, "--wd="+tools.Project.Workspace, binary)
	if err != nil {
		return err
	}
	tools.Reporter.Report(Listening{d.address})
	handshake, ended := make(chan tfexec.ReattachConfig, 1), make(chan struct{})
	go func() {
		defer close(ended)
		defer d.output.Close()
		relay(d.lines, tools, handshake)
	}()
	defer func() { d.stop(); <-ended }()
	select {
	case provider := <-handshake:
		provider.Pid = d.provider.Pid
		err = use(provider)
	case <-ctx.Done():
		return ctx.Err()
	case <-ended:
		return errEnded
	}
	select {
	case <-ended:
		// The engine says only that its provider is gone.
		if err != nil && ctx.Err() == nil {
			err = errors.Join(err, errEnded)
		}
	default:
	}
	return err
}

// relay reads Delve's and the provider's output to its end.
func relay(lines *bufio.Reader, tools *toolset.Tools, handshake chan<- tfexec.ReattachConfig) {
	// Nothing is held back here, as a person is waiting for each line.
	gate := secret.NewGate(tools.Reporter)
	awaitingHandshake := true
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		line = strings.TrimRight(line, "\r\n")
		if provider, ok := parseHandshake(line); ok && awaitingHandshake {
			handshake <- provider
			awaitingHandshake = false
			continue
		}
		// The engine hears nothing from a provider that it did not start, so a panic or a log.Fatal shows only here.
		log := readLog(line)
		isPlainText := !strings.HasPrefix(line, "{")
		isGoPlugins := log.Text == "plugin address"
		if !isGoPlugins && (isPlainText || tools.Project.Settings.Logs.Shows(log.Level)) {
			gate.Report(log)
		}
	}
}

// parseHandshake reads go-plugin's first line: 1|PROTOCOL_VERSION|NETWORK|ADDRESS|PROTOCOL.
func parseHandshake(line string) (tfexec.ReattachConfig, bool) {
	parts := strings.Split(line, "|")
	if len(parts) < 5 || parts[0] != "1" {
		return tfexec.ReattachConfig{}, false
	}
	version, _ := strconv.Atoi(parts[1])
	return tfexec.ReattachConfig{
		ProtocolVersion: version,
		Addr:            tfexec.ReattachConfigAddr{Network: parts[2], String: parts[3]},
		Protocol:        parts[4],
		// This keeps the engine from stopping the provider after its first command.
		Test: true,
	}, true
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
	err := errors.Join(json.Unmarshal([]byte(line), &fields), json.Unmarshal([]byte(line), &known))
	if err != nil || known.Level == "" {
		return engine.PlainLog(line)
	}
	if known.Module == "" {
		return engine.StandardLog(known.Level, known.Message)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		isSDKs := strings.HasPrefix(name, "@") || strings.HasPrefix(name, "tf_")
		if !isSDKs || strings.HasPrefix(name, "tf_http_") {
			known.Message += fmt.Sprintf(" %s=%s", name, fields[name])
		}
	}
	return report.Log{Level: known.Level, Text: known.Message, Resource: known.Resource}
}
