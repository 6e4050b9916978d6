package debug

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"net/rpc/jsonrpc"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// findDelve looks on PATH, and where go install puts programs.
func findDelve(ctx context.Context) (string, error) {
	out, _ := exec.CommandContext(ctx, "go", "env", "GOBIN", "GOPATH").Output()
	bin, goPath, _ := strings.Cut(string(out), "\n")
	firstGoPath, _, _ := strings.Cut(strings.TrimSpace(goPath), string(filepath.ListSeparator))
	bin = cmp.Or(strings.TrimSpace(bin), filepath.Join(firstGoPath, "bin"))
	for _, name := range []string{"dlv", filepath.Join(bin, "dlv")} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", &report.Problem{
		What: "cannot find dlv, the Delve debugger",
		Fix:  "Install it: go install github.com/go-delve/delve/cmd/dlv@latest",
	}
}

// A delve is a running Delve, and the provider that it holds.
type delve struct {
	address  string
	provider *os.Process
	// output is what both print. It ends when both have.
	output *os.File
	lines  *bufio.Reader
	// stop ends both.
	stop context.CancelFunc
}

// launch starts Delve, and returns once it holds the provider.
func launch(ctx context.Context, env project.Env, dlv string, args ...string) (*delve, error) {
	// With a file for its output, Wait ends with Delve, whoever else still has the pipe.
	output, pipe, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	args = append([]string{"exec", "--headless", "--api-version=2", "--accept-multiclient"}, args...)
	cmd := proc.Command(ctx, dlv, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = env.List(), pipe, pipe
	d := &delve{output: output, lines: bufio.NewReader(output), stop: stop}
	if err := errors.Join(cmd.Start(), pipe.Close()); err != nil {
		stop()
		return nil, errors.Join(err, output.Close())
	}
	said, err := d.awaitProvider()
	if err != nil {
		stop()
		_ = cmd.Wait() // Its words say more.
		rest, _ := io.ReadAll(d.lines)
		return nil, errors.Join(output.Close(), &report.Problem{
			What: "Delve could not start the provider", Detail: cmp.Or(strings.TrimSpace(said+string(rest)), err.Error()),
			Fix: "If the port is taken, name another with --listen. If Delve is too old for this Go, install it again.",
		})
	}
	go func() {
		// A Delve that dies, or is interrupted before it is ready for that, lets the provider run on.
		_ = cmd.Wait()
		_ = d.provider.Kill()
	}()
	return d, nil
}

// awaitProvider finds the address and the provider, and returns what Delve said until then.
// Delve announces its address before it starts the provider, but answers there only afterwards.
func (d *delve) awaitProvider() (said string, err error) {
	for d.address == "" {
		line, err := d.lines.ReadString('\n')
		if address, ok := strings.CutPrefix(line, "API server listening at: "); ok {
			d.address = strings.TrimSpace(address)
			break
		}
		said += line
		if err != nil {
			return said, err
		}
	}
	client, err := jsonrpc.Dial("tcp", d.address)
	if err != nil {
		return said, err
	}
	defer client.Close()
	var reply struct{ Pid int }
	if err := client.Call("RPCServer.ProcessPid", struct{}{}, &reply); err != nil {
		return said, err
	}
	// Killing process 0 would take tfdev's whole group.
	if reply.Pid <= 0 {
		return said, errors.New("it names no process")
	}
	d.provider, err = os.FindProcess(reply.Pid)
	return said, err
}
