package check

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// checkInputs refuses bad flags and settings before anything is built or created.
func checkInputs(settings project.Check, opts Options) error {
	for _, file := range opts.Updates {
		if _, err := os.Stat(file); err != nil {
			return &report.Problem{
				What:   "cannot read the file given by --update",
				Detail: err.Error(),
				Fix:    "Name a .tfvars file that changes some of the workspace's variables.",
			}
		}
	}
	for _, glob := range append([]string{opts.Pick}, opts.Types...) {
		if _, err := path.Match(glob, ""); err != nil {
			return &report.Problem{
				What: fmt.Sprintf("%q is not a glob", glob), Fix: "Use * and ?, as in acme_dns_*.", Usage: true,
			}
		}
	}
	// Every other check needs the objects that the apply creates.
	skippable := slices.DeleteFunc(slices.Clone(finding.Checks), func(c finding.Check) bool {
		return c == finding.Apply || c == finding.Examples
	})
	warn := slices.Clone(settings.Warn)
	for _, entry := range settings.Resources {
		if strings.TrimSpace(entry.Match) == "" {
			return &report.Problem{
				What: "an entry of check.resources has no match",
				Fix:  "Give it an address, a type or a glob.",
			}
		}
		if err := checkNames("check.resources skips", entry.Skip, skippable); err != nil {
			return err
		}
		warn = append(warn, entry.Warn...)
	}
	return checkNames("warn under check has", warn, finding.Checks)
}

func checkNames(where string, names []string, checks []finding.Check) error {
	for _, name := range names {
		if !slices.Contains(checks, finding.Check(name)) {
			return &report.Problem{
				What: fmt.Sprintf("%s %q, which is not a check", where, name),
				Fix:  fmt.Sprintf("Use some of %v.", checks),
			}
		}
	}
	return nil
}

// wants reports whether --type leaves a type in.
func (o Options) wants(typeName string) bool {
	return len(o.Types) == 0 || slices.ContainsFunc(o.Types, func(glob string) bool {
		matches, _ := path.Match(glob, typeName)
		return matches
	})
}

func (k *checker) isSkipped(address string, check finding.Check) bool {
	return slices.Contains(k.Settings(address).Skip, string(check))
}

// due returns those of the objects that a check has yet to judge, once the settings have had their say.
func (k *checker) due(check finding.Check, objects []*tfstate.Object) []*tfstate.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *tfstate.Object) bool {
		if k.isSkipped(o.Address, check) {
			k.skip(o.Address, check, "skipped by check.resources")
		}
		return !k.table.has(o.Address) || k.table.result(o.Address, check) != nil
	})
}
