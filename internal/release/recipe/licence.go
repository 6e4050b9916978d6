package recipe

import (
	"os"
	"path/filepath"
	"regexp"
)

var licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice)($|[.-])`)

func isLicence(name string) bool { return licenceName.MatchString(name) }

// Licences lists the files in a provider's root that go into each zip beside the executable.
func Licences(root string) (paths []string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if !entry.IsDir() && isLicence(entry.Name()) && filepath.Ext(entry.Name()) != ".go" {
			paths = append(paths, filepath.Join(root, entry.Name()))
		}
	}
	return paths
}
