package engine

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A choice is what the engine setting asks for. Its zero value leaves all to tfdev.
type choice struct {
	// program is the name or the path of one program. The other fields are then empty.
	program string
	kind    Kind
	// version is MAJOR.MINOR, for any of its patches, or MAJOR.MINOR.PATCH, or empty.
	version string
}

var (
	kindsByName   = map[string]Kind{"terraform": Terraform, "tofu": Tofu, "opentofu": Tofu}
	chosenVersion = regexp.MustCompile(`^v?(\d{1,4}\.\d{1,4}(?:\.\d{1,4})?)$`)
)

func parseChoice(setting string) (choice, error) {
	text := strings.ToLower(strings.TrimSpace(setting))
	if text == "" {
		return choice{}, nil
	}
	name, afterAt, hasVersion := strings.Cut(text, "@")
	kind, isKind := kindsByName[name]
	if !isKind {
		return choice{program: setting}, nil
	}
	if !hasVersion {
		return choice{kind: kind}, nil
	}
	match := chosenVersion.FindStringSubmatch(afterAt)
	if match == nil {
		return choice{}, &report.Problem{
			What: fmt.Sprintf("cannot read the version in the engine %q", setting),
			Fix: fmt.Sprintf("Write %s@1.9 for any 1.9.x, %[1]s@1.9.1 for just that one, or %[1]s for any version. "+
				"For a pre-release, give its path.", kind),
			Usage: true,
		}
	}
	return choice{kind: kind, version: match[1]}, nil
}

func (c choice) String() string { return string(c.kind) + "@" + c.version }

// kinds returns those to look for, the preferred one first.
func (c choice) kinds(workspace string) []Kind {
	switch {
	case c.kind != "":
		return []Kind{c.kind}
	case tfconf.NeedsTofu(workspace):
		return []Kind{Tofu}
	}
	return []Kind{Terraform, Tofu}
}

// versions returns those that the choice allows. With no version in it, that is all.
func (c choice) versions() version.Constraints {
	switch strings.Count(c.version, ".") {
	case 1:
		return version.MustConstraints(version.NewConstraint("~> " + c.version + ".0"))
	case 2:
		return version.MustConstraints(version.NewConstraint("= " + c.version))
	}
	return nil
}

// wanted returns the versions of a kind that the choice, the workspace and tfdev all allow.
func (c choice) wanted(kind Kind, workspace string) tfconf.EngineVersions {
	wanted := constraints(kind, workspace)
	wanted.All = append(c.versions(), wanted.All...)
	return wanted
}

// checkVersion fails if the chosen version could never do, so that no download is tried for it.
func (c choice) checkVersion(workspace string) error {
	if c.version == "" {
		return nil
	}
	if !c.hasPatchIn(c.wanted(c.kind, "")) {
		return &report.Problem{
			What:  fmt.Sprintf("the engine %s is too old: tfdev needs %s", c, oldest[c.kind]),
			Fix:   "Choose a later version.",
			Usage: true,
		}
	}
	if !c.hasPatchIn(c.wanted(c.kind, workspace)) {
		return &report.Problem{
			What: fmt.Sprintf("the engine %s cannot run the workspace, which needs %s", c, constraints(c.kind, workspace)),
			Fix:  "Choose another version, or change required_version in " + workspace + ".",
		}
	}
	return nil
}

// hasPatchIn tries the chosen version and each later patch, as go-version cannot tell whether two ranges meet.
func (c choice) hasPatchIn(wanted tfconf.EngineVersions) bool {
	const mostPatches = 100
	first := version.Must(version.NewVersion(c.version)).Segments()
	for later := range mostPatches {
		v := version.Must(version.NewVersion(fmt.Sprintf("%d.%d.%d", first[0], first[1], first[2]+later)))
		if wanted.Admit(v) {
			return true
		}
	}
	return false
}

// admit fails unless the engine has the chosen version, and suits the workspace.
func (c choice) admit(e *Engine, workspace string) error {
	if !c.versions().Check(e.Version.Core()) {
		return fmt.Errorf("%s is %s, not %s", e.Path, e, c)
	}
	return e.Suits(workspace)
}
