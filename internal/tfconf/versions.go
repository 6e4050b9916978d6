package tfconf

import (
	"fmt"
	"strings"

	"github.com/hashicorp/go-version"
)

// OpenTofu 1.12 brought the language block. It also takes the required_version of a .tf file
// to be about Terraform, and heeds only that of a .tofu file.
var tofuWithLanguage = version.MustConstraints(version.NewConstraint(">= 1.12.0"))

// EngineVersions are those of one engine that would run a configuration.
type EngineVersions struct {
	// All holds for every version.
	All version.Constraints
	// olderTofu holds only for OpenTofu before 1.12.
	olderTofu version.Constraints
}

// EngineVersions gathers them from every module.
func (c *Config) EngineVersions() (versions EngineVersions) {
	for _, m := range c.Modules {
		for _, settings := range m.Find("terraform") {
			versions.Require(constraintsIn(settings, "required_version"), settings.Range.Filename, c.Tofu)
		}
		if !c.Tofu {
			continue
		}
		for _, language := range m.Find("language") {
			versions.All = append(versions.All, tofuWithLanguage...)
			for _, compatible := range language.Nested("compatible_with", 0) {
				versions.All = append(versions.All, constraintsIn(compatible, "opentofu")...)
			}
		}
	}
	return versions
}

// Require adds the required_version of a file, as Terraform or OpenTofu reads it.
func (versions *EngineVersions) Require(constraints version.Constraints, file string, tofu bool) {
	inTofuFile := strings.HasSuffix(strings.TrimSuffix(file, ".json"), ".tofu")
	if tofu && !inTofuFile {
		versions.olderTofu = append(versions.olderTofu, constraints...)
	} else {
		versions.All = append(versions.All, constraints...)
	}
}

func constraintsIn(b *Block, argument string) version.Constraints {
	constraints, _ := version.NewConstraint(b.Literal(argument)) // The engine explains a bad one.
	return constraints
}

// Admit reports whether a version is one of them.
func (versions EngineVersions) Admit(v *version.Version) bool {
	return versions.All.Check(v) && (tofuWithLanguage.Check(v) || versions.olderTofu.Check(v))
}

func (versions EngineVersions) String() string {
	if len(versions.olderTofu) == 0 {
		return versions.All.String()
	}
	if len(versions.All) == 0 {
		return fmt.Sprintf("%s, or 1.12 or later", versions.olderTofu)
	}
	return fmt.Sprintf("%s (and, before 1.12, %s)", versions.All, versions.olderTofu)
}
