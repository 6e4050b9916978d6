package project

import (
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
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
var everywhere = regexp.MustCompile(`(?i)^(PATH|HOME|USER|TMPDIR|TMP|TEMP|SYSTEMROOT|USERPROFILE|(LOCAL)?APPDATA|` +
	`(TERRAFORM|TOFU)_CLI_PATH|(XDG|ASDF|MISE|TENV|TFENV|TOFUENV)_.*)$`)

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
