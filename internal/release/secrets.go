package release

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

type secrets struct{ key, passphrase, token string }

var secretVariables = []string{"GPG_PRIVATE_KEY", "PASSPHRASE", "GITHUB_TOKEN", "GH_TOKEN"}

// A shorter value could equal a secret by chance.
const minDistinctiveLength = 12

// takeSecrets moves the secrets out of tfdev's environment, so that no program that it starts inherits them.
func takeSecrets(r report.Reporter) secrets {
	env := project.Environ()
	var values []string
	for _, name := range secretVariables {
		values = append(values, env[name])
	}
	r.Hide(values...)
	for name, value := range env {
		// A workflow may have given a secret a second name.
		isCopy := len(value) >= minDistinctiveLength && slices.Contains(values, value)
		if isCopy || slices.Contains(secretVariables, name) {
			_ = os.Unsetenv(name) // It fails only for a malformed name.
		}
	}
	return secrets{
		key:        env["GPG_PRIVATE_KEY"],
		passphrase: env["PASSPHRASE"],
		token:      strings.TrimSpace(cmp.Or(env["GITHUB_TOKEN"], env["GH_TOKEN"])),
	}
}
