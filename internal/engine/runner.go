package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A Runner runs one engine in one folder, a command at a time. Keep it: its first command costs a version probe.
type Runner struct {
	*Engine
	Dir string

	// env is the user's environment, to which each command adds its own.
	env project.Env
	// early are the variables that the engine needs just to load the configuration.
	early []tfconf.Var
	// logs is the level from which the provider's own lines are reported.
	logs    report.Level
	scratch string
	// types are the names that the provider is served under.
	types  []string
	served project.Env
	r      report.Reporter
	tf     *tfexec.Terraform
	// brief says that it runs too few commands to repay the library's version probe.
	brief bool
}

// In returns a Runner for dir. It keeps its own files, the user's credentials among them, in scratch.
func (e *Engine) In(dir, scratch string, env project.Env, r report.Reporter) *Runner {
	return &Runner{Engine: e, Dir: dir, env: env, scratch: scratch, r: r}
}

// BrieflyIn is In for a Runner that is dropped after a command or two.
func (e *Engine) BrieflyIn(dir, scratch string, env project.Env, r report.Reporter) *Runner {
	return &Runner{Engine: e, Dir: dir, env: env, scratch: scratch, r: r, brief: true}
}

// UseEnv gives later commands another environment, as the env files may have changed.
func (r *Runner) UseEnv(env project.Env) { r.env = env }

// UseEarlyVars gives variables to the later commands that take no Op; see tfconf.Config.EarlyVars.
func (r *Runner) UseEarlyVars(vars []tfconf.Var) { r.early = vars }

func (r *Runner) earlyFlags() []string { return Op{Vars: r.early}.Flags() }

// State runs one of the engine's state commands, as Output does.
func (r *Runner) State(ctx context.Context, verb string, args ...string) ([]byte, error) {
	return r.Output(ctx, slices.Concat([]string{"state", verb, "-no-color"}, r.earlyFlags(), args)...)
}

// ShowLogs makes later commands report the provider's own lines from a level up. The empty level shows none.
func (r *Runner) ShowLogs(level report.Level) { r.logs = level }

// Serve makes later commands start this binary for each of the addresses.
// The binary's folder gets a link to it under each name that they need.
func (r *Runner) Serve(binary string, addresses []tfaddr.Provider) error {
	dir := filepath.Dir(binary)
	r.name(addresses)
	for _, a := range addresses {
		path := filepath.Join(dir, r.Platform.Exe(plugin.Prefix+a.Type))
		if _, err := os.Stat(path); err != nil {
			if err := plugin.Link(binary, path); err != nil {
				return err
			}
		}
	}
	user, err := ReadCLIConfig(r.Kind, r.env)
	if err != nil {
		return err
	}
	if dir, err = r.withoutDollar(dir); err != nil {
		return err
	}
	config, err := user.withOverrides(addresses, dir)
	if err != nil {
		return err
	}
	path := filepath.Join(r.scratch, "cli.tfrc")
	r.served = project.Env{"TF_CLI_CONFIG_FILE": path}
	return os.WriteFile(path, config, 0o600)
}

// withoutDollar returns a path to a folder that has no $ in it, as Terraform expands $NAME in an override's path.
// A relative one leaves out the folders above. From a sandbox, which lies elsewhere, it takes a link.
func (r *Runner) withoutDollar(dir string) (string, error) {
	if !strings.Contains(dir, "$") {
		return dir, nil
	}
	if relative, err := filepath.Rel(r.Dir, dir); err == nil && !strings.Contains(relative, "$") {
		return relative, nil
	}
	link := filepath.Join(r.scratch, "served")
	_ = os.Remove(link) // It may lead to an earlier build.
	if err := os.Symlink(dir, link); err != nil {
		return "", err
	}
	return filepath.Rel(r.Dir, link)
}

// Attach makes later commands talk to a provider that is already running, under each of the addresses.
// Aliased provider blocks then share one configuration.
func (r *Runner) Attach(provider tfexec.ReattachConfig, addresses []tfaddr.Provider) {
	r.name(addresses)
	r.served = reattach(r.env, provider, addresses)
}

func (r *Runner) name(addresses []tfaddr.Provider) {
	r.types = nil
	for _, a := range addresses {
		r.types = append(r.types, a.Type)
	}
}

func reattach(env project.Env, provider tfexec.ReattachConfig, addresses []tfaddr.Provider) project.Env {
	all := tfexec.ReattachInfo{}
	_ = json.Unmarshal([]byte(env["TF_REATTACH_PROVIDERS"]), &all) // The user may be debugging another provider.
	for _, a := range addresses {
		all[a.String()] = provider
	}
	text, _ := json.Marshal(all)
	return project.Env{"TF_REATTACH_PROVIDERS": string(text)}
}

// Skip makes later commands, which must be ones that install, pass over these
// providers: the engine does not look for one that it believes is running.
// Everything else comes from the user's own CLI configuration.
func (r *Runner) Skip(addresses []tfaddr.Provider) {
	r.served = nil
	if len(addresses) > 0 {
		nobody := tfexec.ReattachConfig{
			Protocol: "grpc", ProtocolVersion: 6, Pid: os.Getpid(), Test: true,
			Addr: tfexec.ReattachConfigAddr{Network: "unix", String: filepath.Join(r.scratch, "none")},
		}
		r.Attach(nobody, addresses)
	}
}

func (r *Runner) environment() project.Env {
	env := project.Env{"CHECKPOINT_DISABLE": "1"}.With(r.Defaults).With(r.env).With(r.served)
	if socketsCanBePrivate {
		makeSocketsPrivate()
		// The TLS handshake is more than half the time of a small apply.
		env["TF_DISABLE_PLUGIN_TLS"] = "1"
	}
	return env
}

// Passthrough returns an engine command that shares tfdev's terminal and signals.
func (r *Runner) Passthrough(args ...string) *exec.Cmd {
	cmd := exec.Command(r.Path, args...)
	cmd.Dir, cmd.Env = r.Dir, r.environment().List()
	return cmd
}

// command is for what terraform-exec cannot express. Only a second Ctrl+C interrupts it.
func (r *Runner) command(ctx context.Context, env project.Env, args []string) *exec.Cmd {
	r.r.Report(report.Trace{Text: strings.Join(append([]string{r.Path}, args...), " ")})
	cmd := proc.Command(proc.Patient(ctx), r.Path, args...)
	cmd.Dir, cmd.Env = r.Dir, env.With(r.logEnv()).With(project.Env{"TF_IN_AUTOMATION": "1"}).List()
	return cmd
}

// Output runs a command and returns its standard output. If it fails, the error is a *Failure.
func (r *Runner) Output(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := r.command(ctx, r.environment().Without("TF_CLI_ARGS"), args)
	cmd.Stderr = &stderr
	stop := r.follow()
	out, err := cmd.Output()
	log := stop(err != nil)
	if err != nil {
		outcome := &Outcome{Command: string(r.Kind) + " " + args[0], Err: err, Log: log}
		outcome.Stderr = strings.TrimSpace(stderr.String())
		return out, &Failure{outcome}
	}
	return out, nil
}

// PlainExecVariable, if set, makes Linux run the engine as the other systems do. It lets tests take that route.
const PlainExecVariable = "TFDEV_PLAIN_EXEC"

// libraryWouldHarm reports whether terraform-exec must be passed over: it drops TF_WORKSPACE, overrides
// a -parallelism in TF_CLI_ARGS, and only on Linux keeps the terminal's Ctrl+C from the engine.
func libraryWouldHarm(env project.Env, system string) bool {
	names := []string{
		"TF_WORKSPACE", "TF_CLI_ARGS", "TF_CLI_ARGS_init", "TF_CLI_ARGS_plan", "TF_CLI_ARGS_apply", PlainExecVariable,
	}
	return system != "linux" || slices.ContainsFunc(names, func(name string) bool { return env[name] != "" })
}

// library returns terraform-exec, set to this environment, or nil where it would do harm or only cost time.
func (r *Runner) library(env project.Env) (*tfexec.Terraform, error) {
	if r.brief || libraryWouldHarm(env, runtime.GOOS) {
		return nil, nil
	}
	if r.tf == nil {
		tf, err := tfexec.NewTerraform(r.Dir, r.Path)
		if err != nil {
			return nil, err
		}
		tf.SetLogger(tracer{r.r})
		_ = tf.SetWaitDelay(0) // Never kill an engine that is saving its state. Windows has no such choice.
		r.tf = tf
	}
	// SetEnv refuses TF_VAR_* and TF_CLI_ARGS*, which must keep working, but
	// it holds on to the map that it is given. So the map is filled afterwards.
	held := map[string]string{}
	err := r.tf.SetEnv(held)
	log := r.logEnv()
	maps.Copy(held, env.With(log))
	r.tf.SetStdout(io.Discard) // It still has the last command's pipe, and a version probe would write there.
	// The library writes these four variables itself.
	return r.tf, errors.Join(err,
		r.tf.SetLog(log["TF_LOG"]),
		r.tf.SetLogCore(log["TF_LOG_CORE"]),
		r.tf.SetLogProvider(log["TF_LOG_PROVIDER"]),
		r.tf.SetLogPath(log["TF_LOG_PATH"]),
	)
}

type tracer struct{ r report.Reporter }

func (t tracer) Printf(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	t.r.Report(report.Trace{Text: strings.TrimPrefix(line, "[INFO] running Terraform command: ")})
}
