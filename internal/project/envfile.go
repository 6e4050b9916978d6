package project

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/subosito/gotenv"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

// Env returns tfdev's environment with the env files over it, and hides the credentials in it.
func (s Settings) Env(r report.Reporter) (Env, error) {
	env := Environ()
	for _, path := range s.EnvFile {
		file, warnings, err := readEnvFile(path)
		if err != nil {
			return nil, err
		}
		for name, value := range file {
			r.Hide(secretsInEnvFile(name, value)...)
		}
		for _, warning := range warnings {
			r.Report(warning)
		}
		env = env.With(file)
	}
	for name, value := range env {
		if secretName.MatchString(name) {
			r.Hide(value)
		}
	}
	return env, nil
}

// PipedNames lists the variables that come from an env file which is a pipe.
func (s Settings) PipedNames() (names []string) {
	for _, path := range s.EnvFile {
		if textfile.IsPipe(path) {
			file, _, _ := readEnvFile(path) // Env reports any fault.
			names = append(names, slices.Collect(maps.Keys(file))...)
		}
	}
	return names
}

// WithoutMissingEnvFiles returns the settings less the env files that are not there yet, as a hook may write them.
func (s Settings) WithoutMissingEnvFiles() Settings {
	s.EnvFile = slices.DeleteFunc(slices.Clone(s.EnvFile), func(path string) bool { return !exists(path) })
	return s
}

var (
	secretName = regexp.MustCompile(
		`(?i)(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|(API|ACCESS|PRIVATE)_?KEY)$|^TF_TOKEN_`)
	// switchName matches the variables that only steer tfdev or the engine, and ports.
	switchName = regexp.MustCompile(
		`^(TFDEV_.*|TF_(LOG|ACC|CLI_CONFIG|PLUGIN_CACHE).*|TF_(WORKSPACE|DATA_DIR|INPUT|IN_AUTOMATION)|(.*_)?PORT)$`)
	// keyLike matches a part of a URL's path that may be a credential, as in a webhook's.
	keyLike = regexp.MustCompile(`[\w-]{20,}`)
)

// secretsInEnvFile returns what to mask of one entry. An env file is where people keep credentials, under any name.
func secretsInEnvFile(name, value string) []string {
	if switchName.MatchString(name) {
		return nil
	}
	u, err := url.Parse(value)
	if err != nil || u.Scheme == "" || u.Host == "" {
		return []string{value}
	}
	if u.User == nil && u.RawQuery == "" && u.Fragment == "" && !keyLike.MatchString(u.Path) {
		return nil
	}
	// A provider takes a URL apart, and may show any part alone.
	secrets := append([]string{value}, keyLike.FindAllString(u.Path+"?"+u.RawQuery, -1)...)
	if password, given := u.User.Password(); given {
		return append(secrets, password)
	}
	if user := u.User.Username(); user != "" {
		return append(secrets, user) // With no password, it is a token.
	}
	return secrets
}

func readEnvFile(path string) (env Env, warnings report.Problems, err error) {
	data, err := textfile.Read(path, maxFileSize)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, nil, &report.Problem{
			What:  "the env file is larger than 1 MiB",
			Fix:   "Check that it is the right file.",
			Place: report.Place{File: path},
		}
	} else if err != nil {
		return nil, nil, &report.Problem{
			What:   "cannot read the env file",
			Detail: err.Error(),
			Fix:    "Create it, or correct --env-file or the env_file setting.",
		}
	}
	text := string(data)
	parsed, err := gotenv.StrictParse(strings.NewReader(text))
	if err != nil {
		// The parser's message quotes the line, secret and all, so it only serves to find the number.
		line := 1 + slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool {
			return strings.Contains(err.Error(), "`"+strings.TrimSpace(line)+"`")
		})
		return nil, nil, &report.Problem{
			What:  "a line of the env file is not NAME=value",
			Fix:   "Correct it, and close any open quote.",
			Place: report.Place{File: path, Line: line},
		}
	}
	for _, altered := range alterations(text, parsed) {
		warnings = append(warnings, &report.Problem{
			Warning: true,
			Kind:    report.Standing,
			What:    fmt.Sprintf("%s changes the value of %s", altered.cause, altered.name),
			Fix:     "To keep the value as it is typed, put it in single quotes. To take in a variable, write ${NAME}.",
			Place:   report.Place{File: path, Line: altered.line},
		})
	}
	return Env(parsed), warnings, nil
}

// An alteration is a value that the parser does not give as it was typed.
type alteration struct {
	name, cause string
	line        int
}

var (
	envLine = regexp.MustCompile(`^\s*(?:export\s+)?([\w.]+)\s*[=:]\s*(.*)`)
	// cutShort matches an unquoted value with a # that is not plainly the start of a comment.
	cutShort = regexp.MustCompile(`^(#\S|[^'"#][^#]*#\S|[^'"#\s]#|[^'"#][^#]*[^#\s]#)`)
	dollar   = regexp.MustCompile(`\\\$|\$\{[A-Z0-9_]+\}|\$`)
)

func alterations(text string, parsed gotenv.Env) (found []alteration) {
	// Read again with each $ disguised, a value differs only if one was expanded.
	const disguise = "\ue000"
	disguised := dollar.ReplaceAllStringFunc(text, func(match string) string {
		name := strings.Trim(match, "${}")
		if match == `\$` || name != "" && (parsed[name] != "" || os.Getenv(name) != "") {
			return match // That is meant.
		}
		return disguise + match[1:]
	})
	typed, _ := gotenv.StrictParse(strings.NewReader(disguised))
	last := map[string]alteration{}
	for i, line := range strings.Split(text, "\n") {
		match := envLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		switch name := match[1]; {
		case strings.ReplaceAll(typed[name], disguise, "$") != parsed[name]:
			last[name] = alteration{name, "a $, read as the start of a variable,", i + 1}
		case parsed[name] != strings.TrimSpace(match[2]) && cutShort.MatchString(match[2]):
			last[name] = alteration{name, "a #, read as the start of a comment,", i + 1}
		default:
			delete(last, name)
		}
	}
	return slices.SortedFunc(maps.Values(last), func(a, b alteration) int { return a.line - b.line })
}
