package tfconf

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func hasSuffix(name string, suffixes ...string) bool {
	// The engines pass over hidden files, which is what editors' lock and swap files are.
	hidden := strings.HasPrefix(name, ".")
	return !hidden && slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(name, s) })
}

// IsConfigFile reports whether either engine reads a file of this name as configuration.
func IsConfigFile(name string) bool {
	return hasSuffix(name, ".tf", ".tf.json", ".tofu", ".tofu.json")
}

// IsAutoVarFile reports whether the engines read a file of this name for variable values, unasked.
func IsAutoVarFile(name string) bool {
	bare := strings.TrimSuffix(name, ".json")
	return bare == "terraform.tfvars" || strings.HasSuffix(bare, ".auto.tfvars")
}

// HasFiles reports whether dir holds configuration for either engine.
func HasFiles(dir string) bool { return len(list(dir, IsConfigFile)) > 0 }

// NeedsTofu reports whether dir holds configuration that only OpenTofu would read.
func NeedsTofu(dir string) bool { return HasFiles(dir) && len(configFiles(dir, false)) == 0 }

func list(dir string, match func(name string) bool) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() && match(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// configFiles lists a module's files in the order that they take effect: overrides last.
func configFiles(dir string, tofu bool) []string {
	all := list(dir, IsConfigFile)
	var plain, overrides []string
	for _, path := range all {
		bare, isJSON := strings.CutSuffix(path, ".json")
		stem := strings.TrimSuffix(bare, filepath.Ext(bare))
		forTofu := stem + ".tofu"
		if isJSON {
			forTofu += ".json"
		}
		switch {
		case !tofu && path == forTofu, tofu && path != forTofu && slices.Contains(all, forTofu):
			// Terraform ignores x.tofu, and for OpenTofu it hides x.tf.
		case filepath.Base(stem) == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, path)
		default:
			plain = append(plain, path)
		}
	}
	return append(plain, overrides...)
}
