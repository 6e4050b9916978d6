package pulumi

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/toolset"
)

// bridge is Pulumi's name for its dynamic bridge.
const bridge = "terraform-provider"

// A cli is the user's pulumi, set up for one project.
type cli struct {
	program, dir string
	// private holds the build, and may hold the stack and Pulumi's home.
	private, home string
	// binary never moves, as the SDK and the stack both hold its path. parameter is that path from dir.
	binary, parameter string
	env               project.Env
	r                 report.Reporter
}

func newCLI(tools *toolset.Tools, dir string, existing *projectFile) (_ *cli, err error) {
	p, env := tools.Project, tools.Env
	x := &cli{dir: dir, r: tools.Reporter, env: project.Env{"PULUMI_SKIP_UPDATE_CHECK": "true"}.With(env)}
	if x.program, err = exec.LookPath("pulumi"); err != nil {
		return nil, &report.Problem{What: "cannot find the pulumi program", Fix: "Install Pulumi, and put it on PATH."}
	}
	if x.private, err = private.Dir(p.Root, "pulumi"); err != nil {
		return nil, err
	}
	// The bridge takes the package's name from the file's, and a path that does not start with a dot for a registry address.
	x.binary = filepath.Join(x.private, "bin", plugin.Host.Exe(plugin.Prefix+p.Name))
	x.parameter = "../" + private.Name + "/pulumi/bin/" + filepath.Base(x.binary)
	userHome, _ := os.UserHomeDir()
	x.home = cmp.Or(env["PULUMI_HOME"], filepath.Join(userHome, ".pulumi"))
	credentials := cmp.Or(env["PULUMI_CREDENTIALS_PATH"], x.home)

	var login struct{ Current string }
	data, _ := os.ReadFile(filepath.Join(credentials, "credentials.json"))
	_ = json.Unmarshal(data, &login) // No file, no login.
	state := filepath.Join(x.private, "state")
	// A later login, for other work, must not strand a stack that is here.
	if stacks, _ := os.ReadDir(filepath.Join(state, ".pulumi", "stacks")); len(stacks) > 0 {
		login.Current = ""
	}
	// With no backend at all, Pulumi may sign up for an account by itself.
	if env["PULUMI_BACKEND_URL"] == "" && login.Current == "" && (existing == nil || existing.Backend.URL == "") {
		x.env["PULUMI_BACKEND_URL"] = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(state), "/")}).String()
		// Pulumi notes each backend that it uses as the user's login.
		credentials = x.private
		if _, set := env["PULUMI_CONFIG_PASSPHRASE"]; !set && env["PULUMI_CONFIG_PASSPHRASE_FILE"] == "" {
			x.env["PULUMI_CONFIG_PASSPHRASE"] = ""
		}
		if err := os.MkdirAll(state, 0o700); err != nil {
			return nil, err
		}
	}
	x.env["PULUMI_CREDENTIALS_PATH"] = credentials
	if path := p.Settings.Pulumi.Bridge; path != "" {
		return x, x.useBridge(path)
	}
	return x, nil
}

// useBridge gives Pulumi a home of tfdev's that holds the bridge: `package add` looks for it nowhere else.
func (x *cli) useBridge(path string) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return &report.Problem{What: "the bridge " + path + " is not a file", Fix: "Point TFDEV_PULUMI_BRIDGE, or pulumi.bridge, at the program pulumi-resource-terraform-provider; or unset it, to let Pulumi fetch one."}
	}
	x.home = filepath.Join(x.private, "home")
	x.env["PULUMI_HOME"] = x.home
	installed := filepath.Join(x.home, "plugins", "resource-"+bridge+"-v0.0.0-dev", plugin.Host.Exe("pulumi-resource-"+bridge))
	if have, err := os.Stat(installed); err == nil && os.SameFile(info, have) {
		return nil
	}
	return errors.Join(os.RemoveAll(installed), plugin.Link(path, installed))
}

// forgetSchemas empties Pulumi's cache of bridged schemas, which goes by the provider's path, not by its content.
func (x *cli) forgetSchemas() (err error) {
	entries, _ := os.ReadDir(filepath.Join(x.home, "schemas"))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), bridge+"-") {
			err = errors.Join(err, os.RemoveAll(filepath.Join(x.home, "schemas", entry.Name())))
		}
	}
	return err
}

func (x *cli) command(ctx context.Context, args []string) *exec.Cmd {
	x.r.Report(report.Trace{Text: "pulumi " + strings.Join(args, " ")})
	cmd := proc.Command(ctx, x.program, append([]string{"--non-interactive", "--color=never"}, args...)...)
	cmd.Dir, cmd.Env = x.dir, x.env.List()
	return cmd
}

// quietly runs a command whose words matter only if it fails.
func (x *cli) quietly(ctx context.Context, stdin io.Reader, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := x.command(ctx, args)
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.Output()
	x.r.Report(report.Trace{Text: stderr.String()})
	if err == nil || ctx.Err() != nil {
		return out, ctx.Err()
	}
	said := strings.TrimSpace(stderr.String())
	if i := strings.Index(said, "error: "); i >= 0 {
		said = said[i:]
	}
	problem := &report.Problem{What: "pulumi " + strings.Join(args[:2], " ") + " failed", Detail: cmp.Or(said, err.Error())}
	switch {
	case strings.Contains(said, "language plugin") || strings.Contains(said, "pulumi-language-"):
		problem.Fix = "This pulumi lacks that language's host. Install Pulumi from its own release, which has them all, or use --language yaml."
	case strings.Contains(said, "PASSPHRASE") || strings.Contains(said, "passphrase"):
		problem.Fix = "Set PULUMI_CONFIG_PASSPHRASE to the stack's passphrase."
	case strings.Contains(said, "no stack named"):
		problem.What, problem.Detail, problem.Fix = "there is no stack "+stack+" to destroy", "", "`tfdev pulumi --up` makes it."
	case args[0] == "package" && !x.hasBridge():
		problem.What = "Pulumi does not have its dynamic bridge, and could not fetch it"
		problem.Fix = "With a network, run `pulumi plugin install resource " + bridge + "`. Without, set TFDEV_PULUMI_BRIDGE to the bridge's program."
	}
	return nil, problem
}

func (x *cli) hasBridge() bool {
	entries, _ := os.ReadDir(filepath.Join(x.home, "plugins"))
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), "resource-"+bridge+"-v") {
			return true
		}
	}
	return false
}

// Output is a line of Pulumi's own.
type Output struct {
	Text string `json:"text"`
}

func (Output) Type() string { return "pulumi_output" }

func (o Output) Lines() []report.Line { return []report.Line{report.Plain.Linef("%s", o.Text)} }

// aloud runs an up or a destroy, and passes its words on. Like an apply, it is not cut short by a first Ctrl+C.
func (x *cli) aloud(ctx context.Context, args ...string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	defer report.Running(x.r, "running pulumi %s", args[0])()
	output, pipe := io.Pipe()
	cmd := x.command(proc.Patient(ctx), append(args, "--suppress-progress"))
	cmd.Stdout, cmd.Stderr = pipe, pipe
	go func() { _ = pipe.CloseWithError(cmd.Run()) }()
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadString('\n')
		if line != "" {
			x.r.Report(Output{strings.TrimRight(line, "\r\n ")})
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return &report.Problem{What: "pulumi " + args[0] + " failed, for the reason above: " + err.Error()}
		}
	}
}
