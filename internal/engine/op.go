package engine

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// An Op is the arguments of a plan or an apply.
type Op struct {
	Destroy, RefreshOnly, NoRefresh bool
	Targets                         []string
	// Vars must not depend on their order; see tfconf.Config.EffectiveVars.
	Vars []tfconf.Var
	// State stands in for the workspace's state file.
	State string
	// PlanFile is written by a plan, and read by an apply, which then takes only the Vars that are ephemeral.
	PlanFile string
	// GenerateConfig is a new file for the configuration that a plan's imports lack.
	GenerateConfig string
	// Watch sees each message as it comes.
	Watch func(Message)
}

// An option is one argument, for terraform-exec and for a plain command line.
type option struct {
	typed interface {
		tfexec.PlanOption
		tfexec.ApplyOption
	}
	flag string
}

func (op Op) options() (all []option) {
	if op.Destroy {
		all = append(all, option{tfexec.Destroy(true), "-destroy"})
	}
	if op.RefreshOnly {
		all = append(all, option{tfexec.RefreshOnly(true), "-refresh-only"})
	}
	if op.NoRefresh {
		all = append(all, option{tfexec.Refresh(false), "-refresh=false"})
	}
	if op.State != "" {
		//nolint:staticcheck // Nothing else plans against another state in the same folder.
		all = append(all, option{tfexec.State(op.State), "-state=" + op.State})
	}
	for _, target := range op.Targets {
		all = append(all, option{tfexec.Target(target), "-target=" + target})
	}
	for _, v := range op.Vars {
		if v.File != "" {
			all = append(all, option{tfexec.VarFile(v.File), "-var-file=" + v.File})
		} else {
			all = append(all, option{tfexec.Var(v.Name + "=" + v.Value), "-var=" + v.Name + "=" + v.Value})
		}
	}
	return all
}

// Flags returns the op as command line arguments, less its plan file.
func (op Op) Flags() (flags []string) {
	for _, o := range op.options() {
		flags = append(flags, o.flag)
	}
	return flags
}

// Plan runs a plan. Like Apply and Init, it goes on when ctx ends, unless the user insists.
func (r *Runner) Plan(ctx context.Context, op Op) *Outcome {
	args, opts := []string{"plan", "-json", "-input=false"}, []tfexec.PlanOption(nil)
	for _, o := range op.options() {
		args, opts = append(args, o.flag), append(opts, o.typed)
	}
	if op.PlanFile != "" {
		args, opts = append(args, "-out="+op.PlanFile), append(opts, tfexec.Out(op.PlanFile))
	}
	if op.GenerateConfig != "" {
		args = append(args, "-generate-config-out="+op.GenerateConfig)
		opts = append(opts, tfexec.GenerateConfigOut(op.GenerateConfig))
	}
	env := r.environment()
	if env["TF_CLI_ARGS_plan"] == "" {
		// Where tfdev plans, the user would have applied.
		env["TF_CLI_ARGS_plan"] = strings.ReplaceAll(env["TF_CLI_ARGS_apply"], "-auto-approve", "")
	}
	return r.stream(ctx, env, args, op.Watch, func(ctx context.Context, tf *tfexec.Terraform, w io.Writer) error {
		_, err := tf.PlanJSON(ctx, w, opts...)
		return err
	})
}

// pacing matches the arguments that a saved plan does not hold.
var pacing = regexp.MustCompile(`-(parallelism|lock-timeout)[= ]\w+`)

// Apply runs an apply.
func (r *Runner) Apply(ctx context.Context, op Op) *Outcome {
	args, opts := []string{"apply", "-json", "-input=false", "-auto-approve"}, []tfexec.ApplyOption(nil)
	for _, o := range op.options() {
		args, opts = append(args, o.flag), append(opts, o.typed)
	}
	env := r.environment()
	if op.PlanFile != "" {
		args, opts = append(args, op.PlanFile), append(opts, tfexec.DirOrPlan(op.PlanFile))
		// The plan holds these arguments already, and the engine refuses them twice.
		kept := pacing.FindAllString(env["TF_CLI_ARGS"]+" "+env["TF_CLI_ARGS_apply"], -1)
		env = env.Without("TF_CLI_ARGS").With(project.Env{"TF_CLI_ARGS_apply": strings.Join(kept, " ")})
	}
	return r.stream(ctx, env, args, op.Watch, func(ctx context.Context, tf *tfexec.Terraform, w io.Writer) error {
		return tf.ApplyJSON(ctx, w, opts...)
	})
}

// Init runs init. Not every engine has a JSON form of it, so its errors are in the outcome's Stderr.
func (r *Runner) Init(ctx context.Context) *Outcome {
	args := append([]string{"init", "-no-color", "-input=false"}, r.earlyFlags()...)
	if len(r.early) > 0 {
		return r.stream(ctx, r.environment(), args, nil, nil) // terraform-exec gives init no variables.
	}
	return r.stream(ctx, r.environment(), args, nil, func(ctx context.Context, tf *tfexec.Terraform, w io.Writer) error {
		tf.SetStdout(w)
		return tf.Init(ctx)
	})
}

// Query runs the workspace's list blocks. terraform-exec's form of it hangs on a line over 64 KiB.
func (r *Runner) Query(ctx context.Context, op Op) *Outcome {
	return r.stream(ctx, r.environment(), append([]string{"query", "-json"}, op.Flags()...), op.Watch, nil)
}

// Show reads a saved plan, which holds secrets in clear.
func (r *Runner) Show(ctx context.Context, planFile string) (*tfjson.Plan, error) {
	out, err := r.Output(ctx, slices.Concat([]string{"show", "-no-color", "-json"}, r.earlyFlags(), []string{planFile})...)
	if err != nil {
		return nil, err
	}
	var plan tfjson.Plan
	plan.UseJSONNumber(true)
	// The plan's choice does not reach its prior state, where large numbers would be rounded.
	prior := struct {
		State *tfjson.State `json:"prior_state"`
	}{&tfjson.State{}}
	prior.State.UseJSONNumber(true)
	err = errors.Join(json.Unmarshal(out, &plan), json.Unmarshal(out, &prior))
	plan.PriorState = prior.State
	return &plan, err
}

// A libraryCall runs a command through terraform-exec, with its output going to w.
type libraryCall func(ctx context.Context, tf *tfexec.Terraform, w io.Writer) error

// stream runs a command, and reads its messages as they come. It uses call where it can, and else args.
func (r *Runner) stream(
	ctx context.Context, env project.Env, args []string, watch func(Message), call libraryCall,
) *Outcome {
	outcome := &Outcome{Command: string(r.Kind) + " " + args[0]}
	reader, stdout := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		outcome.read(reader, r.r, watch)
	}()
	var stderr strings.Builder
	tf, err := r.library(env)
	stop := r.follow()
	switch {
	case err != nil:
	case tf != nil && call != nil:
		tf.SetStderr(&stderr)
		err = call(proc.Patient(ctx), tf, stdout)
	default:
		cmd := r.command(ctx, env, args)
		cmd.Stdout, cmd.Stderr = stdout, &stderr
		err = cmd.Run()
	}
	_ = stdout.Close()
	<-done
	outcome.Err, outcome.Stderr = err, strings.TrimSpace(stderr.String())
	outcome.Log = stop(err != nil)
	return outcome
}
