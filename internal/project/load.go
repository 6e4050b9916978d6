package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"
	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

// FileName is the optional settings file.
const FileName = "tfdev.yaml"

// fileNames are the names that a settings file may have, in any folder.
var fileNames = []string{FileName, "tfdev.yml"}

// IsSettingsFile reports whether a file of this name is read as settings.
// Letter case does not count, as it does not on macOS and Windows.
func IsSettingsFile(name string) bool { return slices.Contains(fileNames, strings.ToLower(name)) }

const maxFileSize = textfile.MiB

// LoadSettings reads the settings that hold in dir, for a command that needs no provider.
func LoadSettings(dir string, flags *pflag.FlagSet) (Settings, error) {
	return readTrusted(dir, flags, settingsFiles(dir), dir)
}

// readTrusted is readSettings, with no more than protect: from the files that the provider in home cannot trust.
func readTrusted(dir string, flags *pflag.FlagSet, files []string, home string) (Settings, error) {
	trusted, untrusted := splitByTrust(files, home)
	s, err := readSettings(dir, flags, trusted)
	if err != nil {
		return s, err
	}
	s.untrusted = untrusted
	for _, path := range untrusted {
		patterns, err := readProtect(path)
		if err != nil {
			return s, err
		}
		s.Protect = append(s.Protect, patterns...)
	}
	return s, nil
}

// settingsFiles lists each tfdev.yaml from the top of dir's repository down to dir.
func settingsFiles(dir string) (files []string) {
	for at := range upward(dir) {
		for _, name := range fileNames {
			if path := filepath.Join(at, name); exists(path) {
				files = append(files, path)
			}
		}
		if exists(filepath.Join(at, ".git")) {
			break
		}
	}
	slices.Reverse(files)
	return files
}

// readSettings layers flags over variables over files. A later file outranks an earlier one.
func readSettings(dir string, flags *pflag.FlagSet, files []string) (s Settings, err error) {
	v := viper.New()
	var protect []string
	for _, path := range files {
		file, err := readFile(path)
		if err != nil {
			return s, err
		}
		protect = append(protect, list(file, "protect")...)
		if err := v.MergeConfigMap(file.AllSettings()); err != nil {
			return s, err
		}
	}
	for _, key := range Keys() {
		if key.Default != "" {
			v.SetDefault(key.Name, key.Default)
		}
		v.MustBindEnv(key.Name, key.Variable())
		if flag := settingFlag(flags, key); flag != nil {
			if err := v.BindPFlag(key.Name, flag); err != nil {
				return s, err
			}
		}
	}
	resolvePaths(v, dir)
	if err := v.UnmarshalExact(&s); err != nil {
		return s, &report.Problem{
			What:   "a TFDEV_* variable has a value of the wrong kind",
			Detail: err.Error(),
			Fix:    "Correct it, or unset it.",
			Usage:  true,
		}
	}
	// Protection only ever adds up: a nearer source must not drop a farther one's.
	s.Protect = slices.Compact(slices.Sorted(slices.Values(append(protect, s.Protect...))))
	return s, s.normalize()
}

// SettingFlag is the annotation that binds a flag to the setting that it names.
const SettingFlag = "tfdev-setting"

func settingFlag(flags *pflag.FlagSet, key Key) (found *pflag.Flag) {
	if flags != nil {
		flags.VisitAll(func(f *pflag.Flag) {
			if f.Changed && slices.Contains(f.Annotations[SettingFlag], key.Name) {
				found = f
			}
		})
	}
	return found
}

// parseFile reads a settings file as YAML, and no further.
func parseFile(path string) (*viper.Viper, error) {
	text, err := textfile.Read(path, maxFileSize)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, faultIn(path, "the settings file is larger than 1 MiB", "", "Check that it is the right file.")
	} else if err != nil {
		return nil, faultIn(path, "cannot read the settings", err.Error(), "Make the file readable, or remove it.")
	}
	values, err := decodeYAML(text)
	if err != nil {
		const fix = "Correct the file: a setting is `key: value`, indented with spaces. " +
			"Inside [ ], put quotes around an item that has a brace or a bracket."
		return nil, faultIn(path, "the settings are not valid YAML", err.Error(), fix)
	}
	v := viper.New()
	return v, v.MergeConfigMap(values)
}

func faultIn(path, what, detail, fix string) error {
	return &report.Problem{What: what, Detail: detail, Fix: fix, Place: report.Place{File: path}}
}

// readFile reads a settings file, and checks each key and value.
func readFile(path string) (*viper.Viper, error) {
	v, err := parseFile(path)
	if err != nil {
		return nil, err
	}
	keys := Keys()
	for _, name := range slices.Sorted(slices.Values(v.AllKeys())) {
		known := slices.ContainsFunc(keys, func(k Key) bool {
			return k.Name == name || strings.HasPrefix(k.Name, name+".") || strings.HasPrefix(name, k.Name+".")
		})
		if !known {
			fix := fmt.Sprintf("Did you mean %q?", nearest(name, keys).Name)
			return nil, faultIn(path, fmt.Sprintf("unknown setting %q", name), "", fix)
		}
		if what, fix := misshapen(name, v.Get(name) != nil, keys); what != "" {
			return nil, faultIn(path, what, "", fix)
		}
	}
	if err := v.UnmarshalExact(new(Settings)); err != nil {
		const fix = "See docs/reference.md for what each setting takes."
		return nil, faultIn(path, "a setting has a value of the wrong kind", err.Error(), fix)
	}
	resolvePaths(v, filepath.Dir(path))
	return v, nil
}

// resolvePaths makes the path settings absolute, so that each is relative to where it was written.
func resolvePaths(v *viper.Viper, base string) {
	for _, key := range Keys() {
		switch {
		case !v.IsSet(key.Name):
		case key.path && key.Type.Kind() == reflect.Slice:
			paths := list(v, key.Name)
			for i := range paths {
				paths[i] = Abs(base, paths[i])
			}
			v.Set(key.Name, paths)
		case key.path, key.Name == "engine" && strings.ContainsAny(v.GetString(key.Name), `/\`):
			v.Set(key.Name, Abs(base, v.GetString(key.Name)))
		}
	}
}

// list reads a list as Unmarshal does. GetStringSlice would split a lone path at its spaces.
func list(v *viper.Viper, key string) (values []string) {
	_ = v.UnmarshalKey(key, &values) // The whole struct's Unmarshal reports a wrong kind.
	return values
}

// Abs resolves a path as a user wrote it against base. It leaves an empty one empty.
func Abs(base, path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

func (s *Settings) normalize() error {
	wrong := func(what, fix string) error { return &report.Problem{What: what, Fix: fix, Usage: true} }
	s.State = StateMode(strings.ToLower(strings.TrimSpace(string(s.State))))
	if s.State != Fresh && s.State != Keep {
		return wrong(fmt.Sprintf("unknown state mode %q", s.State), "Use fresh or keep.")
	}
	s.Logs = report.Level(strings.ToLower(strings.TrimSpace(string(s.Logs))))
	if s.Logs != "" && !slices.Contains(report.Levels, s.Logs) {
		const fix = "Use trace, debug, info, warn or error, as in --logs=info."
		return wrong(fmt.Sprintf("unknown log level %q", s.Logs), fix)
	}
	s.Version = strings.TrimPrefix(strings.TrimSpace(s.Version), "v")
	if semver.Canonical("v"+s.Version) != "v"+s.Version {
		const fix = "Give three numbers, such as 0.0.1."
		return wrong(fmt.Sprintf("the version setting %q is not a version", s.Version), fix)
	}
	for _, assignment := range s.Var {
		if !strings.Contains(assignment, "=") {
			return wrong("an entry of the var setting has no =", "Write each as NAME=value, in a list.")
		}
	}
	s.Build.Cgo = s.Build.Cgo || os.Getenv("CGO_ENABLED") == "1"
	return nil
}
