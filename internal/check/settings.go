package check

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// checkInputs refuses bad flags and settings before anything is built or created.
func checkInputs(settings project.Check, opts Options) error {
	if _, err := os.Stat(opts.Update); err != nil && opts.Update != "" {
		return &report.Problem{
			What:   "cannot read the file given by --update",
			Detail: err.Error(),
			Fix:    "Name a .tfvars file that changes some of the workspace's variables.",
		}
	}
	// Every other check needs the objects that the apply creates.
	skippable := slices.DeleteFunc(slices.Clone(allChecks), func(c Check) bool { return c == Apply })
	for _, entry := range settings.Resources {
		if strings.TrimSpace(entry.Match) == "" {
			return &report.Problem{
				What: "an entry of check.resources has no match",
				Fix:  "Give it an address, a type or a glob.",
			}
		}
		for _, name := range entry.Skip {
			if !slices.Contains(skippable, Check(name)) {
				return &report.Problem{
					What: fmt.Sprintf("check.resources skips %q, which is not a check", name),
					Fix:  fmt.Sprintf("Use some of %v.", skippable),
				}
			}
		}
	}
	return nil
}

// settingsFor merges the entries of check.resources that match an object. Of two import ids, the later counts.
func (k *checker) settingsFor(address string) (merged project.CheckResource) {
	for _, entry := range k.tools.Project.Settings.Check.Resources {
		if tfconf.NewPattern(entry.Match).Match(tfconf.ParseAddress(address)) {
			merged.Ignore = append(merged.Ignore, entry.Ignore...)
			merged.Skip = append(merged.Skip, entry.Skip...)
			merged.ImportID = cmp.Or(entry.ImportID, merged.ImportID)
		}
	}
	return merged
}

// skipAsSet records a skip for each of the objects whose settings leave out a check.
func (k *checker) skipAsSet(check Check, objects []*tfstate.Object) {
	for _, o := range objects {
		if slices.Contains(k.settingsFor(o.Address).Skip, string(check)) {
			k.skip(o.Address, check, "skipped by check.resources")
		}
	}
}

// due returns those of the objects that a check has yet to judge, once the settings have had their say.
func (k *checker) due(check Check, objects []*tfstate.Object) []*tfstate.Object {
	k.skipAsSet(check, objects)
	return slices.DeleteFunc(slices.Clone(objects), func(o *tfstate.Object) bool {
		return !k.table.has(o.Address) || k.table.result(o.Address, check) != nil
	})
}
