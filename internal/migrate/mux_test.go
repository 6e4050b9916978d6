package migrate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/codebase"
)

const acceptanceTests = `package provider_test

import "github.com/hashicorp/terraform-plugin-testing/helper/resource"

var (
	old   = resource.TestCase{Providers: providers}
	newer = resource.TestCase{Steps: []resource.TestStep{{ProviderFactories: factories(t)}}}
	alone = sdk.GRPCProvider()
)
`

func TestMuxServesMainAndTests(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS("testdata/shelf")); err != nil {
		t.Fatal(err)
	}
	const testFile = "internal/provider/box_test.go"
	saved := strings.ReplaceAll(acceptanceTests, "\n", "\r\n")
	if err := os.WriteFile(filepath.Join(root, testFile), []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	code, err := codebase.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	if err := addMux(code); err != nil {
		t.Fatal(err)
	}

	for _, c := range []struct{ path, want string }{
		{"main.go", `provider.NewMuxServer(provider.New("dev")())`},
		{"main.go", `ProviderAddr: "registry.terraform.io/example/shelf"`},
		{testFile, "ProtoV5ProviderFactories: muxProviders(providers)"},
		{testFile, "ProtoV5ProviderFactories: muxFactories(factories(t))"},
		{"internal/provider/mux_external_test.go", "return provider.NewMuxServer(sdk)"},
	} {
		if text := code.Plan.File(c.path).Text; !strings.Contains(text, c.want) {
			t.Errorf("want %q in %s:\n%s", c.want, c.path, text)
		}
	}
	if doubts := code.Plan.Doubts; len(doubts) != 1 || doubts[0].Path != testFile || doubts[0].Line != 8 {
		t.Errorf("want one doubt, about the provider that is served alone; got %+v", doubts)
	}
}
