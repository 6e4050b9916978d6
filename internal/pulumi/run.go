package pulumi

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"strings"

	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/report"
)

func (c *cli) command(ctx context.Context, args []string) *exec.Cmd {
	c.reporter.Report(report.Trace{Text: "pulumi " + strings.Join(args, " ")})
	cmd := proc.Command(ctx, c.program, append([]string{"--non-interactive", "--color=never"}, args...)...)
	cmd.Dir, cmd.Env = c.dir, c.env.List()
	return cmd
}

// output runs a command whose words matter only if it fails.
func (c *cli) output(ctx context.Context, stdin io.Reader, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := c.command(ctx, args)
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.Output()
	c.reporter.Report(report.Trace{Text: stderr.String()})
	if err == nil || ctx.Err() != nil {
		return out, ctx.Err()
	}
	return nil, c.explain(args, stderr.String(), err)
}

// explain gives the next step for those of Pulumi's errors that it knows.
func (c *cli) explain(args []string, stderr string, err error) *report.Problem {
	said := strings.TrimSpace(stderr)
	if i := strings.Index(said, "error: "); i >= 0 {
		said = said[i:]
	}
	problem := &report.Problem{
		What:   "pulumi " + strings.Join(args[:2], " ") + " failed",
		Detail: cmp.Or(said, err.Error()),
	}
	switch {
	case strings.Contains(said, "language plugin") || strings.Contains(said, "pulumi-language-"):
		problem.Fix = "This pulumi lacks that language's host. " +
			"Install Pulumi from its own release, which has them all, or use --language yaml."
	case strings.Contains(said, "PASSPHRASE") || strings.Contains(said, "passphrase"):
		problem.Fix = "Set PULUMI_CONFIG_PASSPHRASE to the stack's passphrase."
	case strings.Contains(said, "no stack named"):
		return &report.Problem{What: "there is no stack " + stack + " to destroy", Fix: "`tfdev pulumi --up` makes it."}
	case args[0] == "package" && !c.hasBridge():
		problem.What = "Pulumi does not have its dynamic bridge, and could not fetch it"
		problem.Fix = "With a network, run `pulumi plugin install resource " + bridge + "`. " +
			"Without, set TFDEV_PULUMI_BRIDGE to the bridge's program."
	}
	return problem
}

// Output is a line of Pulumi's own.
type Output struct {
	Text string `json:"text"`
}

func (Output) Type() string { return "pulumi_output" }

func (o Output) Lines() []report.Line { return []report.Line{report.Plain.Linef("%s", o.Text)} }

// stream runs an up or a destroy, and passes its words on. Like an apply, it is not cut short by a first Ctrl+C.
func (c *cli) stream(ctx context.Context, args ...string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	defer report.Running(c.reporter, "running pulumi %s", args[0])()
	output, pipe := io.Pipe()
	cmd := c.command(proc.Patient(ctx), append(args, "--suppress-progress"))
	cmd.Stdout, cmd.Stderr = pipe, pipe
	go func() { _ = pipe.CloseWithError(cmd.Run()) }()
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadString('\n')
		if line != "" {
			c.reporter.Report(Output{strings.TrimRight(line, "\r\n ")})
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return &report.Problem{What: "pulumi " + args[0] + " failed, for the reason above: " + err.Error()}
		}
	}
}
