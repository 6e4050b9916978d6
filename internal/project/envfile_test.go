package project

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestAlteredValuesGetAWarning(t *testing.T) {
	t.Setenv("KNOWN", "known")
	for line, cause := range map[string]string{
		`A=pa$SWORD1`:      "$",
		`A="pa$KNOWN"`:     "$",
		`A=x${UNSET_NAME}`: "$",
		`A=pass#word`:      "#",
		`A=pass#`:          "#",
		`A=#word`:          "#",
		`A=pass #word`:     "#",
		`A='pa$SWORD#1'`:   "",
		`A="pass#word"`:    "",
		`A=pa\$SWORD`:      "",
		`A=pa$sword`:       "",
		`A=${KNOWN}/x`:     "",
		`A=${FIRST}/x`:     "",
		`A=word # comment`: "",
		`A= # comment`:     "",
		`# A=pa$SWORD`:     "",
	} {
		dir := files{"env": "FIRST=1\r\n" + line + "\r\n"}.write(t)
		_, warnings, err := readEnvFile(filepath.Join(dir, "env"))
		if err != nil {
			t.Fatal(err)
		}
		warned := len(warnings) == 1 && warnings[0].Line == 2 && strings.HasPrefix(warnings[0].What, "a "+cause)
		if cause == "" && len(warnings) > 0 || cause != "" && !warned {
			t.Errorf("%s: got %v, want a warning of %q", line, warnings, cause)
		}
		if warned && strings.Contains(strings.ToLower(warnings[0].What+warnings[0].Source), "word") {
			t.Errorf("%s: the warning gives the value away: %v", line, warnings)
		}
	}
}

func TestWhatIsSecretInAnEnvFile(t *testing.T) {
	const key = "T0123456789abcdefghij"
	for entry, want := range map[string]string{
		"AUTH=hunt3r2":                   "[hunt3r2]",
		"TF_VAR_conn=word":               "[word]",
		"TF_LOG=debug":                   "[]",
		"DB_PORT=5432":                   "[]",
		"URL=http://localhost:3000/api/": "[]",
		"URL=postgres://u:pw@host/db":    "[postgres://u:pw@host/db pw]",
		"URL=https://host/hook/" + key:   "[https://host/hook/" + key + " " + key + "]",
	} {
		name, value, _ := strings.Cut(entry, "=")
		if got := fmt.Sprint(secretsInEnvFile(name, value)); got != want {
			t.Errorf("%s: got %s, want %s", entry, got, want)
		}
	}
}
