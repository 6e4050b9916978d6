package service

import (
	"cmp"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// command returns the service's, and makes the folder that it runs in.
func command(p *project.Project, r report.Reporter) (*exec.Cmd, error) {
	settings := p.Settings.Service
	dir := cmp.Or(settings.Dir, p.Root)
	outer, err := p.Settings.WithoutMissingEnvFiles().Env(r)
	if err != nil {
		return nil, err
	}
	argv, env, err := expandAll(settings, outer.With(project.Env{"PWD": dir}))
	if err != nil {
		return nil, err
	}
	r.Hide(secretsIn(argv)...)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		const fix = "Correct service.dir."
		return nil, &report.Problem{What: "cannot make the service's folder", Detail: err.Error(), Fix: fix}
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, env.List()
	return cmd, nil
}

// reference matches ${NAME}, and $${NAME}, which stands for that very text.
var reference = regexp.MustCompile(`\$?\$\{\w+\}`)

// expandAll fills in the variables of service.env, in order, and then of service.run. Some servers take
// only absolute paths, which settings that a team shares can give only as ${PWD}. A value is never split.
func expandAll(s project.Service, env project.Env) (argv []string, _ project.Env, err error) {
	expand := func(text string) string {
		return reference.ReplaceAllStringFunc(text, func(match string) string {
			if strings.HasPrefix(match, "$$") {
				return match[1:]
			}
			value, isSet := env[strings.Trim(match, "${}")]
			if !isSet && err == nil {
				err = &report.Problem{
					What: "the service setting uses " + match + ", which is not set",
					Fix:  "Set it, in the environment or an env file. For the text itself, write $" + match + ".",
				}
			}
			return value
		})
	}
	for _, assignment := range s.Env {
		name, value, _ := strings.Cut(assignment, "=")
		env = env.With(project.Env{name: expand(value)})
	}
	for _, word := range s.Run {
		argv = append(argv, expand(word))
	}
	return argv, env, err
}
