package project

import (
	"bytes"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/subosito/gotenv"

	"github.com/tfdev/tfdev/internal/report"
)

// Env is a process's environment.
type Env map[string]string

// Environ returns tfdev's own environment.
func Environ() Env {
	env := Env{}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); name != "" {
			env[name] = value
		}
	}
	return env
}

// With returns a copy of e with more added.
func (e Env) With(more Env) Env {
	env := make(Env, len(e)+len(more))
	maps.Copy(env, e)
	for name, value := range more {
		if runtime.GOOS == "windows" {
			maps.DeleteFunc(env, func(old, _ string) bool { return strings.EqualFold(old, name) })
		}
		env[name] = value
	}
	return env
}

// Without returns a copy of e less the variables that start with one of the prefixes.
func (e Env) Without(prefixes ...string) Env {
	env := e.With(nil)
	maps.DeleteFunc(env, func(name, _ string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
	})
	return env
}

// everywhere matches the system's own variables, and those by which a wrapper or a version manager finds the engine.
var everywhere = regexp.MustCompile(`(?i)^(PATH|HOME|USER|TMPDIR|TMP|TEMP|SYSTEMROOT|USERPROFILE|(LOCAL)?APPDATA|(TERRAFORM|TOFU)_CLI_PATH|(XDG|ASDF|MISE|TENV|TFENV|TOFUENV)_.*)$`)

// Bare returns only what any user's machine has, without the author's own variables.
func (e Env) Bare() Env {
	env := e.With(nil)
	maps.DeleteFunc(env, func(name, _ string) bool {
		return !everywhere.MatchString(name)
	})
	return env
}

// List returns e in the form that exec.Cmd takes.
func (e Env) List() []string {
	entries := make([]string, 0, len(e))
	for _, name := range slices.Sorted(maps.Keys(e)) {
		entries = append(entries, name+"="+e[name])
	}
	return entries
}

var secretName = regexp.MustCompile(`(?i)(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|(API|ACCESS|PRIVATE)_?KEY)$|^TF_TOKEN_`)

// Env returns tfdev's environment with the env files over it, and hides the credentials in it.
func (s Settings) Env(r report.Reporter) (Env, error) {
	env := Environ()
	for _, path := range s.EnvFile {
		file, err := readEnvFile(path)
		if err != nil {
			return nil, err
		}
		for name, value := range file {
			// Short values are ports and switches; the workspace says which variables are sensitive.
			if len(value) >= 8 && !strings.HasPrefix(name, "TF_") {
				r.Hide(value)
			}
		}
		env = env.With(Env(file))
	}
	for name, value := range env {
		if secretName.MatchString(name) {
			r.Hide(value)
		}
	}
	return env, nil
}

func readEnvFile(path string) (gotenv.Env, error) {
	place := report.Place{File: path}
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileSize {
		return nil, &report.Problem{What: "the env file is larger than 1 MiB", Fix: "Check that it is the right file.", Place: place}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, &report.Problem{What: "cannot read the env file", Detail: err.Error(), Fix: "Create it, or correct --env-file or the env_file setting."}
	}
	env, err := gotenv.StrictParse(bytes.NewReader(data))
	if err != nil {
		// The parser's message quotes the line, secret and all, so it only serves to find the number.
		place.Line = 1 + slices.IndexFunc(strings.Split(string(data), "\n"), func(line string) bool {
			return strings.Contains(err.Error(), "`"+strings.TrimSpace(line)+"`")
		})
		return nil, &report.Problem{What: "a line of the env file is not NAME=value", Fix: "Correct it, and close any open quote.", Place: place}
	}
	return env, nil
}
