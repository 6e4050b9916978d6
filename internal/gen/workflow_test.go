package gen

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/self"
)

func TestWorkflowsPinTheActionOrWarn(t *testing.T) {
	t.Cleanup(func() { self.Stamp("") })
	names, err := NamesFor("blog", "", "")
	must(t, err)
	for version, ref := range map[string]string{"1.2.3": "v1.2.3", "(devel)": "main"} {
		self.Stamp(version)
		uses := "      - uses: " + self.Repository + "@" + ref
		whole, alone := edit.NewPlan(t.TempDir()), edit.NewPlan(t.TempDir())
		must(t, Provider(whole, names))
		must(t, ReleaseWorkflow(alone))

		tests := whole.File(".github/workflows/test.yml").Text
		if strings.Count(tests, uses+"\n") != strings.Count(tests, self.Repository) {
			t.Errorf("%s left an action that is not at %s:\n%s", version, ref, tests)
		}
		for _, plan := range []*edit.Plan{whole, alone} {
			line := 1 + slices.Index(strings.Split(plan.File(releaseWorkflow).Text, "\n"), uses)
			namesLine := strings.Contains(fmt.Sprint(plan.Warnings), fmt.Sprintf("release.yml:%d ", line))
			if line == 0 || namesLine != (ref == "main") {
				t.Errorf("%s has %s on line %d, and warned %q", version, ref, line, plan.Warnings)
			}
		}
	}
}
