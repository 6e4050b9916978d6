package engine

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tfdev/tfdev/internal/project"
)

// cliConfigFiles mirrors the engines' search: one main file, and the .tfrc files of one folder.
// A file named by variable replaces them all.
func cliConfigFiles(kind Kind, env project.Env) []string {
	if named := cmp.Or(env["TF_CLI_CONFIG_FILE"], env["TERRAFORM_CONFIG"]); named != "" {
		return []string{named}
	}
	mainFiles, dirs := cliConfigCandidates(kind, env)
	files := []string{firstExisting(mainFiles)}
	dir := firstExisting(dirs)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".tfrc") || strings.HasSuffix(entry.Name(), ".tfrc.json") {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

// cliConfigCandidates lists where the main file and the folder may be, in the order that the engine prefers.
func cliConfigCandidates(kind Kind, env project.Env) (mainFiles, dirs []string) {
	home, _ := os.UserHomeDir()
	terraformFile, tofuFile, dir := ".terraformrc", ".tofurc", ".terraform.d"
	if runtime.GOOS == "windows" {
		home, _ = os.UserConfigDir()
		terraformFile, tofuFile, dir = "terraform.rc", "tofu.rc", "terraform.d"
	}
	dirs = []string{filepath.Join(home, dir)}
	if kind != Tofu {
		return []string{filepath.Join(home, terraformFile)}, dirs
	}
	mainFiles = []string{filepath.Join(home, tofuFile), filepath.Join(home, terraformFile)}
	if xdg := env["XDG_CONFIG_HOME"]; xdg != "" {
		mainFiles = append(mainFiles, filepath.Join(xdg, "opentofu", "tofurc"))
		dirs = append(dirs, filepath.Join(xdg, "opentofu"))
	}
	return mainFiles, dirs
}

// firstExisting returns the first path that exists or, if none does, the first.
func firstExisting(paths []string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return paths[0]
}
