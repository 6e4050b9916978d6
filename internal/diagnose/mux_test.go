package diagnose

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

const muxedCode = `package main

import (
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

func (network) Metadata(_ C, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "files_network"
}

var older = sdk.Provider{ResourcesMap: map[string]*sdk.Resource{"files_network": {}}}
`

const muxedArguments = `
var arguments = map[string]schema.Attribute{
	"dir": nil, "auth": nil, "username": nil, "password": nil, "token": nil, "base_url": nil, "zone": nil,
}`

// The files hold what an engine said of a real mux.
func TestMuxFaults(t *testing.T) {
	for _, c := range []struct{ file, code, arguments, detail string }{
		{"unlike.txt", "", "base_url, token, zone, verbose, proxy", "token: only the first has it"},
		{"unnamed.txt", muxedArguments, "base_url, token, retry.wait", "token: Sensitive is true in the first, and false"},
		{
			"unnamed.txt", "",
			"the one that follows auth in the alphabet, the one that follows password in the alphabet, retry.wait",
			"retry.wait: Required is false in the first",
		},
	} {
		root := t.TempDir()
		if err := os.WriteFile(filepath.Join(root, "main.go"), []byte(muxedCode+c.code), 0o600); err != nil {
			t.Fatal(err)
		}
		said, err := os.ReadFile(filepath.Join("testdata", "mux", c.file))
		if err != nil {
			t.Fatal(err)
		}
		d := parseText(string(said))[0]
		e := Explainer{Project: &project.Project{Source: project.Source{Root: root}, Name: "files"}}
		problems := e.muxFaults(&report.Problem{What: d.Summary, Detail: d.Detail})
		if len(problems) != 2 {
			t.Fatalf("%s: got %v", c.file, problems)
		}
		differ, twice := problems[0], problems[1]
		if !strings.HasSuffix(differ.What, "differ, in "+c.arguments) || !strings.Contains(differ.Detail, c.detail) {
			t.Errorf("%s: got %s\n%s", c.file, differ.What, differ.Detail)
		}
		hasBothPlaces := twice.Line == 8 && strings.HasSuffix(twice.Detail, "main.go:12.")
		if !strings.HasSuffix(twice.What, "the resource files_network") || !hasBothPlaces {
			t.Errorf("%s: got %v\n%s", c.file, twice, twice.Detail)
		}
	}
}
