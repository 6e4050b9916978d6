package plugin

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
)

// Root returns the plugin path's top: the filesystem mirror that both engines search unasked.
func Root() (string, error) {
	if runtime.GOOS == "windows" {
		appData, err := os.UserConfigDir()
		return filepath.Join(appData, "terraform.d", "plugins"), err
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return unixRoot(runtime.GOOS, home, os.Getenv), nil
}

// unixRoot is under ~/.terraform.d unless creating that would do harm: OpenTofu reads its
// XDG settings, credentials included, only while that folder does not exist. That holds on macOS too.
func unixRoot(system, home string, getenv func(string) string) string {
	classic, config := filepath.Join(home, ".terraform.d"), getenv("XDG_CONFIG_HOME")
	hasXDGSettings := config != "" && exists(filepath.Join(config, "opentofu"))
	switch data := getenv("XDG_DATA_HOME"); {
	case exists(classic) || !hasXDGSettings:
		return filepath.Join(classic, "plugins")
	case system == "darwin":
		return filepath.Join(home, "Library", "Application Support", "io.terraform", "plugins")
	case filepath.IsAbs(data):
		return filepath.Join(data, "terraform", "plugins")
	}
	return filepath.Join(home, ".local", "share", "terraform", "plugins")
}

// Implied lists the mirrors that the engines search unasked, for every folder of this user's.
func Implied() (dirs []string) {
	home, _ := os.UserHomeDir()
	config, _ := os.UserConfigDir()
	switch runtime.GOOS {
	case "windows":
		return []string{
			filepath.Join(config, "terraform.d", "plugins"),
			filepath.Join(config, "HashiCorp", "Terraform", "plugins"),
		}
	case "darwin":
		return []string{
			filepath.Join(home, ".terraform.d", "plugins"),
			filepath.Join(config, "io.terraform", "plugins"),
			"/Library/Application Support/io.terraform/plugins",
		}
	}
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	dirs = []string{
		filepath.Join(home, ".terraform.d", "plugins"),
		filepath.Join(data, "opentofu", "plugins"),
		filepath.Join(data, "terraform", "plugins"),
	}
	for _, shared := range filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")) {
		dirs = append(dirs, filepath.Join(shared, "terraform", "plugins"))
	}
	return dirs
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
