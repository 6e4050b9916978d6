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

// takeSecrets moves the secrets out of tfdev's environment, so that no program that it starts inherits them.
func takeSecrets(r report.Reporter) secrets {
	env := project.Environ()
	held := []string{"GPG_PRIVATE_KEY", "PASSPHRASE", "GITHUB_TOKEN", "GH_TOKEN"}
	var values []string
	for _, name := range held {
		values = append(values, env[name])
	}
	r.Hide(values...)
	for name, value := range env {
		// A workflow may have given one a second name. A short passphrase could equal anything.
		if slices.Contains(held, name) || len(value) >= 12 && slices.Contains(values, value) {
			_ = os.Unsetenv(name) // It fails only for a malformed name.
		}
	}
	return secrets{env["GPG_PRIVATE_KEY"], env["PASSPHRASE"], strings.TrimSpace(cmp.Or(env["GITHUB_TOKEN"], env["GH_TOKEN"]))}
}
