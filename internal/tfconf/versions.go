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
			constraints := constraintsIn(settings, "required_version")
			inTofuFile := strings.HasSuffix(strings.TrimSuffix(settings.Range.Filename, ".json"), ".tofu")
			if c.Tofu && !inTofuFile {
				versions.olderTofu = append(versions.olderTofu, constraints...)
			} else {
				versions.All = append(versions.All, constraints...)
			}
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
	return fmt.Sprintf("%s (and, before 1.12, %s)", versions.All, versions.olderTofu)
}
