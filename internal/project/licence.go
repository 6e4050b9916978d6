package project

import (
	"os"
	"path/filepath"
	"regexp"
)

var licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice)($|[.-])`)

// IsLicence reports whether a file's name is that of a licence or a notice.
func IsLicence(name string) bool { return licenceName.MatchString(name) }

// Licences lists the files in the provider's root that go with every copy of it.
func (s Source) Licences() (paths []string) {
	entries, _ := os.ReadDir(s.Root)
	for _, entry := range entries {
		if !entry.IsDir() && IsLicence(entry.Name()) && filepath.Ext(entry.Name()) != ".go" {
			paths = append(paths, filepath.Join(s.Root, entry.Name()))
		}
	}
	return paths
}
