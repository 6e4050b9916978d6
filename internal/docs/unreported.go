package docs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
)

// unreported lists the pages that this engine's schema cannot vouch for.
// One with no name stands for its whole folder.
type unreported []place

func (u unreported) covers(at place) bool {
	return slices.ContainsFunc(u, func(p place) bool {
		return p.folder == at.folder && (p.name == "" || p.name == at.name)
	})
}

// coversTemplate is covers for the page that a file under templates/ makes.
func (u unreported) coversTemplate(name string) bool {
	at, isPage := placeOf(string(modern) + strings.TrimSuffix(name, ".tmpl"))
	return isPage && u.covers(at)
}

func (j Job) unreported() (u unreported) {
	s := j.Schema
	for _, kind := range []struct {
		folder          string
		count           int
		terraform, tofu string // the first version that reports it
	}{
		{"functions", len(s.Functions), "1.8.0", "1.8.0"},
		{"ephemeral-resources", len(s.EphemeralResourceSchemas), "1.10.0", "1.11.0"},
		{"actions", len(s.ActionSchemas), "1.14.0", ""},
		{"list-resources", len(s.ListResourceSchemas), "1.14.0", ""},
		{"state-stores", len(s.StateStoreSchemas), "", ""},
	} {
		since := kind.terraform
		if j.Engine.Kind == engine.Tofu {
			since = kind.tofu
		}
		engineReportsKind := kind.count > 0 || since != "" && j.Engine.AtLeast(since)
		if !engineReportsKind {
			u = append(u, place{folder: kind.folder})
		}
	}
	// tfplugindocs fails on an identity example whose resource has no identity in the schema.
	if len(s.ResourceIdentitySchemas) == 0 {
		for name := range s.ResourceSchemas {
			example := filepath.Join(j.Project.Root, "examples", "resources", name, "import-by-identity.tf")
			if _, err := os.Stat(example); err == nil {
				u = append(u, j.resourcePage(name))
			}
		}
	}
	return u
}

func (j Job) resourcePage(resourceType string) place {
	return place{folder: "resources", name: strings.TrimPrefix(resourceType, j.Project.Name+"_")}
}
