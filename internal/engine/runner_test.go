package engine

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

func TestLibraryWouldHarm(t *testing.T) {
	for _, c := range []struct {
		system string
		env    project.Env
		want   bool
	}{
		{"linux", nil, false},
		{"linux", project.Env{"TF_VAR_x": "1", "TF_LOG": "debug", "TF_CLI_ARGS_show": "-json"}, false},
		{"linux", project.Env{"TF_WORKSPACE": "", "TF_CLI_ARGS_plan": ""}, false},
		{"linux", project.Env{"TF_WORKSPACE": "staging"}, true},
		{"linux", project.Env{"TF_CLI_ARGS": "-parallelism=1"}, true},
		{"linux", project.Env{"TF_CLI_ARGS_init": "-upgrade"}, true},
		{"linux", project.Env{"TF_CLI_ARGS_plan": "-parallelism=1"}, true},
		{"linux", project.Env{"TF_CLI_ARGS_apply": "-parallelism=1"}, true},
		{"linux", project.Env{PlainExecVariable: "1"}, true},
		{"darwin", nil, true},
		{"windows", nil, true},
	} {
		if got := libraryWouldHarm(c.env, c.system); got != c.want {
			t.Errorf("%s with %v: got %v", c.system, c.env, got)
		}
	}
}

// Runner.library fills its map after SetEnv. If terraform-exec ever copies that map, the engine gets no variables.
func TestVariablesReachTheEngineThroughTheLibrary(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux runs the engine through terraform-exec")
	}
	const stub = `#!/bin/sh
if [ "$1" = version ]; then
	echo '{"terraform_version": "1.9.0"}'
else
	env > seen
fi
`
	dir := t.TempDir()
	e := &Engine{Kind: Terraform, Path: filepath.Join(dir, "terraform")}
	if err := os.WriteFile(e.Path, []byte(stub), 0o700); err != nil {
		t.Fatal(err)
	}
	env := project.Env{"PATH": os.Getenv("PATH"), "TF_VAR_size": "large"}
	runner := e.In(dir, dir, env, report.Discard)
	if outcome := runner.Plan(t.Context(), Op{}); outcome.Err != nil {
		t.Fatal(outcome.Err)
	}
	if runner.tf == nil {
		t.Fatal("the plan did not go through terraform-exec")
	}
	seen, err := os.ReadFile(filepath.Join(dir, "seen"))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(strings.Split(string(seen), "\n"), "TF_VAR_size=large") {
		t.Errorf("the engine's environment lacks the variable:\n%s", seen)
	}
}
