package diagnose

import (
	"fmt"
	"slices"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// CheckProviderSources finds the modules that mean this provider but name another, before init looks for that one.
func (e Explainer) CheckProviderSources() (problems report.Problems) {
	ours := e.Project.Addresses()
	isOurs := func(r tfconf.Requirement) bool { return slices.Contains(ours, r.Address) }
	requirements := e.Config.Requirements()
	firstOurs := slices.IndexFunc(requirements, isOurs)
	usesOurBuild := firstOurs >= 0
	source := e.Project.Local().String()
	if usesOurBuild {
		source = requirements[firstOurs].Address.ForDisplay()
	}
	for _, r := range requirements {
		// The author cannot edit a remote module.
		if isOurs(r) || r.Address.Type != e.Project.Name || r.Module.Remote {
			continue
		}
		if r.Implied {
			problems = append(problems, missingRequirement(r, source))
		} else if !usesOurBuild {
			problems = append(problems, wrongSource(r, source))
		}
	}
	return problems
}

const requirementFix = `Add this to that module:
terraform {
  required_providers {
    %s = { source = %q }
  }
}`

func missingRequirement(r tfconf.Requirement, source string) *report.Problem {
	module := "the workspace"
	if len(r.Module.Path) > 0 {
		module = r.Module.Path.String()
	}
	return &report.Problem{
		What: fmt.Sprintf("%s has no required_providers entry for %q, so the engine would look for hashicorp/%s",
			module, r.Name, r.Name),
		Detail: "Each module needs its own entry; a child does not inherit its parent's.",
		Fix:    fmt.Sprintf(requirementFix, r.Name, source),
		Place:  r.Place,
	}
}

func wrongSource(r tfconf.Requirement, source string) *report.Problem {
	asked := r.Address.ForDisplay()
	return &report.Problem{
		What:  "the workspace asks for " + asked + ", which is not this provider's address, so it would not use your build",
		Fix:   fmt.Sprintf("Change the source to %q, or set `address: %s` in tfdev.yaml.", source, asked),
		Place: r.Place,
	}
}
