package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParseChoice(t *testing.T) {
	for setting, want := range map[string]choice{
		"":                       {},
		"terraform":              {kind: Terraform},
		" OpenTofu@V1.8 ":        {kind: Tofu, version: "1.8"},
		"terraform@1.10":         {kind: Terraform, version: "1.10"},
		"tofu@1.8.3":             {kind: Tofu, version: "1.8.3"},
		"/opt/Tofu@1.8/bin/tofu": {program: "/opt/Tofu@1.8/bin/tofu"},
	} {
		if got, err := parseChoice(setting); got != want || err != nil {
			t.Errorf("%q: got %#v, %v", setting, got, err)
		}
	}
	for _, v := range []string{"", "1", "latest", "1.9.x", "1.9.0-rc1", ">= 1.9", "1.9@1.8", "1.99999999999999999999"} {
		if _, err := parseChoice("tofu@" + v); err == nil {
			t.Errorf("%q was taken for a version", v)
		}
	}
}

func TestAChosenVersionPicksItsNewestPatch(t *testing.T) {
	released := []string{"1.9.0", "1.9.8", "1.9.10", "1.9.11-rc1", "1.10.0", "1.90.0"}
	for chosen, want := range map[string]string{"": "1.90.0", "1.9": "1.9.10", "1.9.8": "1.9.8", "1.8": ""} {
		c := choice{kind: Terraform, version: chosen}
		if got := newest(released, c.wanted(Terraform, "")); got != want {
			t.Errorf("%q: got %q, want %q", chosen, got, want)
		}
	}
}

func TestAVersionThatCouldNeverDoIsRefused(t *testing.T) {
	workspace := t.TempDir()
	config := []byte(`terraform { required_version = ">= 1.9.3" }`)
	if err := os.WriteFile(filepath.Join(workspace, "main.tf"), config, 0o600); err != nil {
		t.Fatal(err)
	}
	for chosen, want := range map[string]string{
		"1.9": "", "1.9.3": "", "1.10": "", "1.9.2": "cannot run", "1.8": "cannot run", "1.4": "too old", "0.15.5": "too old",
	} {
		err := choice{kind: Terraform, version: chosen}.checkVersion(workspace)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", chosen, err, want)
		}
	}
}
