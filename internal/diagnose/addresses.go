package diagnose

import (
	"fmt"
	"slices"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// Addresses finds the modules that mean this provider but name another, before init goes looking for that one.
func (s Explainer) Addresses() (problems report.Problems) {
	ours := s.Project.Addresses()
	requirements := s.Config.Requirements()
	used := slices.IndexFunc(requirements, func(r tfconf.Requirement) bool { return slices.Contains(ours, r.Address) })
	source := s.Project.Local().String()
	if used >= 0 {
		source = requirements[used].Address.ForDisplay()
	}
	for _, r := range requirements {
		switch {
		case slices.Contains(ours, r.Address) || r.Address.Type != s.Project.Name || r.Module.Remote:
		case r.Implied:
			where := "the workspace"
			if len(r.Module.Path) > 0 {
				where = r.Module.Path.String()
			}
			problems = append(problems, &report.Problem{
				What:   fmt.Sprintf("%s has no required_providers entry for %q, so the engine would look for hashicorp/%[2]s", where, r.Name),
				Detail: "Each module needs its own entry; a child does not inherit its parent's.",
				Fix:    fmt.Sprintf("Add this to that module:\nterraform {\n  required_providers {\n    %s = { source = %q }\n  }\n}", r.Name, source),
				Place:  r.Place,
			})
		case used < 0:
			problems = append(problems, &report.Problem{
				What:  fmt.Sprintf("the workspace asks for %s, which is not this provider's address, so it would not use your build", r.Address.ForDisplay()),
				Fix:   fmt.Sprintf("Change the source to %q, or set `address: %s` in tfdev.yaml.", source, r.Address.ForDisplay()),
				Place: r.Place,
			})
		}
	}
	return problems
}
