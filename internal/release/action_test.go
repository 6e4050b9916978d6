package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/tfdev/tfdev/internal/e2e"
)

func TestTheActionNamesTheGoThatItNeeds(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(e2e.Root, "action.yml"))
	if err != nil {
		t.Fatal(err)
	}
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal(text, &action); err != nil {
		t.Fatal(err)
	}
	const goFunction = `go() { echo "$VERSION"; }` + "\n"
	for version, enough := range map[string]bool{
		"": false, "go1.19.13": false, "go1.20": false, "go1.21.0": true, "go1.26.8": true, "go1.100.0": true,
	} {
		step := exec.Command(e2e.Need(t, "bash"), "-eo", "pipefail", "-c", goFunction+action.Runs.Steps[0].Run)
		step.Env = []string{"VERSION=" + version}
		out, err := step.Output()
		if refused := strings.Contains(string(out), "needs Go 1.21"); refused == enough || (err == nil) != enough {
			t.Errorf("%q: got %q and %v", version, out, err)
		}
	}
}
