package cmd

import (
	"strings"
	"testing"
)

func TestAMistypedVariableIsNotEchoed(t *testing.T) {
	for line, want := range map[string]string{
		"up --var pw:SECRET":      "invalid argument for --var: write it as NAME=value",
		"watch --var pw:SECRET==": "invalid argument for --var: write it as NAME=value",
		"tf --var=SECRET plan":    "invalid argument for --var: write it as NAME=value",
		"up -var=pw=SECRET":       "unknown flag: -var",
	} {
		root := newRoot(&app{})
		root.SetArgs(strings.Fields(line))
		if err := root.Execute(); err == nil || err.Error() != want {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
