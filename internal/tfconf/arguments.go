package tfconf

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/mattn/go-shellwords"

	"github.com/tfdev/tfdev/internal/textfile"
)

// extraDefinitions returns what -var and -var-file define in the TF_CLI_ARGS variables, by variable.
// Which of them count depends on the engine's command, so they serve only to find secrets.
func (c *Config) extraDefinitions() map[string][]Definition {
	extra := &Config{
		Dir: c.Dir, Modules: c.Modules,
		Files: map[string][]byte{}, bodies: map[string]hcl.Body{}, definitions: map[string][]Definition{},
	}
	for name, arguments := range c.Env {
		if !strings.HasPrefix(name, "TF_CLI_ARGS") {
			continue
		}
		for _, v := range varsIn(arguments) {
			if v.File == "" {
				extra.defineByText(v.Name, v.Value, FromArgument)
			} else if path := c.abs(v.File); !textfile.IsPipe(path) {
				extra.defineByFile(extra.read(path), FromArgument)
			}
		}
	}
	return extra.definitions
}

func varsIn(arguments string) (vars []Var) {
	words, _ := shellwords.Parse(arguments) // The engine reads them so too, and explains a fault.
	for i, word := range words {
		flag, value, inline := strings.Cut(word, "=")
		if !inline && i+1 < len(words) {
			value = words[i+1]
		}
		switch flag {
		case "-var", "--var":
			name, text, _ := strings.Cut(value, "=")
			vars = append(vars, Var{Name: name, Value: text})
		case "-var-file", "--var-file":
			vars = append(vars, Var{File: value})
		}
	}
	return vars
}
