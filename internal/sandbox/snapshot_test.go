package sandbox

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/testenv"
)

func TestWhatIsWithheld(t *testing.T) {
	given := func(source tfconf.Source, v tfconf.Variable) tfconf.Variable {
		v.Source = source
		return v
	}
	sensitive := tfconf.Variable{Sensitive: true}
	tests := map[string]struct {
		variable tfconf.Variable
		// forResource and forProvider say whether it is withheld when only resources use it, and when a provider does.
		forResource, forProvider bool
	}{
		"plain":                      {given(tfconf.FromEnvironment, tfconf.Variable{Name: "url"}), false, false},
		"sensitive, in a file":       {given(tfconf.FromAutoFile, sensitive), true, false},
		"sensitive, as an argument":  {given(tfconf.FromArgument, sensitive), true, false},
		"sensitive, in the env":      {given(tfconf.FromEnvironment, sensitive), true, true},
		"named like a secret":        {given(tfconf.FromEnvironment, tfconf.Variable{Name: "api_token"}), true, true},
		"anything from a pipe":       {given(tfconf.FromPipe, tfconf.Variable{}), true, true},
		"ephemeral, wherever it was": {given(tfconf.FromAutoFile, tfconf.Variable{Ephemeral: true}), true, true},
	}
	for name, test := range tests {
		forResource, forProvider := mustWithhold(test.variable, false), mustWithhold(test.variable, true)
		if forResource != test.forResource || forProvider != test.forProvider {
			t.Errorf("%s: withheld for a resource %t, and for a provider %t", name, forResource, forProvider)
		}
	}
}

func TestAStandInTellsNothing(t *testing.T) {
	value := cty.ObjectVal(map[string]cty.Value{
		"pin": cty.NumberIntVal(4711), "words": cty.TupleVal([]cty.Value{cty.StringVal("hush")}),
	})
	got := strings.Join(strings.Fields(standIn(tfconf.Variable{Definition: tfconf.Definition{Value: value}})), " ")
	if got != `{ pin = "1" words = ["1"] }` {
		t.Errorf("got %s", got)
	}
}

func TestASandboxHasTheOldFilesAndThePresentSurroundings(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	load := func() *tfconf.Config {
		config, err := tfconf.Load(dir, tfconf.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return config
	}
	write("main.tf", `variable "a" {}`)
	write("terraform.tfvars", "a = \"old\"\nunused = \"hush\"")
	snapshot := Take(load(), nil)
	write("new.tf", `variable "b" {}`)
	write("terraform.tfvars", `a = "new"`)
	write("data.txt", "beside")

	box, err := FromSnapshot(&testenv.Workspace{Dir: dir}, load(), snapshot)
	if err != nil {
		t.Fatal(err)
	}
	there, err := tfconf.Load(box.Dir, tfconf.Options{Vars: box.Vars})
	if err != nil {
		t.Fatal(err)
	}
	beside, _ := os.ReadFile(filepath.Join(box.Dir, "data.txt"))
	variables := there.Variables()
	if len(variables) != 1 || variables[0].Value.AsString() != "old" || string(beside) != "beside" {
		t.Errorf("the sandbox has %v, and %q beside them", variables, beside)
	}
	if there.Assignments("unused") != nil {
		t.Error("the snapshot holds a value that nothing used")
	}
	box.Close()
	if _, err := os.Stat(box.Dir); err == nil {
		t.Error("Close left the sandbox")
	}
}
