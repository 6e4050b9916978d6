package lab

import (
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/tfstate"
)

func TestIsPaced(t *testing.T) {
	for _, c := range []struct {
		name, value string
		want        bool
	}{
		{"TF_CLI_ARGS", "-parallelism=1", true},
		{"TF_CLI_ARGS_plan", "-lock=false -parallelism 2", true},
		{"TF_CLI_ARGS_apply", "--parallelism=1", true},
		{"TF_CLI_ARGS_apply", "-lock=false", false},
		{"TF_VAR_flags", "-parallelism=1", false},
	} {
		if got := isPaced(project.Env{c.name: c.value}); got != c.want {
			t.Errorf("%s=%s: got %t", c.name, c.value, got)
		}
	}
}

func TestAnEarlyImportCountsOnlyForItsOwnObjects(t *testing.T) {
	found, lost := &tfstate.Object{Address: "a.found"}, &tfstate.Object{Address: "a.lost"}
	early := &EarlyImport{objects: []*tfstate.Object{found, lost}, plan: &tfjson.Plan{}}
	if early.planOf(t.Context(), []*tfstate.Object{found, lost}) != early.plan {
		t.Error("its plan was not used for the same objects")
	}
	if early.planOf(t.Context(), []*tfstate.Object{found}) != nil {
		t.Error("its plan was used for fewer objects")
	}
}
