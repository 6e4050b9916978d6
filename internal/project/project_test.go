package project

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/tfdev/tfdev/internal/report"
)

type files map[string]string

func (fs files) write(t *testing.T) string {
	top := t.TempDir()
	for name, content := range fs {
		path := filepath.Join(top, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return top
}

// program is a main package that imports one of the SDKs' servers.
func program(server, body string) string {
	const format = "package main\nimport \"github.com/hashicorp/terraform-plugin-%s\"\nfunc main() {\n%s\n}\n"
	return fmt.Sprintf(format, server, body)
}

var (
	anonymous = program("sdk/v2/plugin", "plugin.Serve(&plugin.ServeOpts{})")
	blog      = program("framework/providerserver",
		`providerserver.Serve(ctx, New, providerserver.ServeOpts{Address: "registry.terraform.io/acme/blog"})`)
	muxed = program("go/tfprotov6/tf6server", `tf6server.Serve(host+"/acme/muxed", server)`) +
		`const host = "registry.opentofu.org"`
)

const shopExample = `terraform {
  required_providers {
    shop = { source = "acme/shop" }
  }
}`

const inhouseProvider = `package p
import fw "github.com/hashicorp/terraform-plugin-framework/provider"
const name = "inhouse"
func (p *P) Metadata(_ C, _ fw.MetadataRequest, resp *fw.MetadataResponse) { resp.TypeName = name }`

func addRemote(t *testing.T, dir, url string) {
	t.Helper()
	for _, args := range [][]string{{"init", dir}, {"-C", dir, "remote", "add", "origin", url}} {
		if out, err := exec.Command("git", args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
}

func TestDetection(t *testing.T) {
	for name, c := range map[string]struct {
		files              files
		from, remote       string
		provider, mainPath string
	}{
		"the served address outranks the remote": {
			files:    files{"go.mod": "module x", "main.go": blog},
			remote:   "git@example.com:fork/terraform-provider-blog.git",
			provider: "acme/blog", mainPath: ".",
		},
		"a muxed server under cmd, from a tools module": {
			files: files{
				"go.mod": "module x/v2", "tools/go.mod": "module tools",
				"cmd/gen/main.go": "package main", "vendor/y/main.go": blog, "cmd/server/main.go": muxed,
			},
			from:     "tools",
			provider: "acme/muxed", mainPath: "./cmd/server",
		},
		"the remote": {
			files:    files{"go.mod": "module example.com/old/terraform-provider-old", "main.go": anonymous},
			remote:   "https://example.com/Acme/terraform-provider-pg",
			provider: "acme/pg", mainPath: ".",
		},
		"the examples": {
			files:    files{"go.mod": "module x", "main.go": anonymous, "examples/provider/main.tf": shopExample},
			provider: "acme/shop", mainPath: ".",
		},
		"the TypeName": {
			files:    files{"go.mod": "module x", "main.go": anonymous, "p/p.go": inhouseProvider},
			provider: "inhouse", mainPath: ".",
		},
		"a /v2 module path": {
			files:    files{"go.mod": "module example.com/acme/terraform-provider-two/v2", "main.go": anonymous},
			provider: "acme/two", mainPath: ".",
		},
		"a go.work": {
			files: files{
				"go.work": "use (\n./client\n./tf\n)", "client/go.mod": "module client",
				"tf/go.mod": "module x", "tf/main.go": blog,
			},
			from:     "client",
			provider: "acme/blog", mainPath: ".",
		},
		"half-typed code with CRLF": {
			files:    files{"go.mod": "module x\r\n", "main.go": strings.ReplaceAll(blog, "\n", "\r\n") + "func ("},
			provider: "acme/blog", mainPath: ".",
		},
		"the settings": {
			files: files{
				"go.mod": "module x", "a/main.go": blog, "b/main.go": anonymous,
				"tfdev.yaml": "\ufeffMain: b\r\naddress: Acme/Set\r\n",
			},
			provider: "acme/set", mainPath: "./b",
		},
	} {
		t.Run(name, func(t *testing.T) {
			top := c.files.write(t)
			if c.remote != "" {
				addRemote(t, top, c.remote)
			}
			p, err := Load(filepath.Join(top, c.from), nil)
			if err != nil {
				t.Fatal(err)
			}
			if p.String() != c.provider || p.Main != c.mainPath {
				t.Errorf("found %s in %s, want %s in %s", p, p.Main, c.provider, c.mainPath)
			}
			if got := Identify(p.Root).Name; got != p.Name {
				t.Errorf("Identify calls it %q, and Load %q", got, p.Name)
			}
		})
	}
}

func TestIdentifyNeedsNeitherAMainPackageNorSoundSettings(t *testing.T) {
	top := files{"go.mod": "module example.com/terraform-provider-lib", "tfdev.yaml": "a: [\n"}.write(t)
	if got := Identify(top); got != (Identity{Name: "lib"}) {
		t.Errorf("got %+v", got)
	}
}

func TestRefusalsNameTheSetting(t *testing.T) {
	for want, fs := range map[string]files{
		"Set address:":           {"go.mod": "module x", "main.go": anonymous},
		"set main:":              {"go.mod": "module x", "a/main.go": blog, "b/main.go": blog},
		"Set main:":              {"go.mod": "module x\nrequire github.com/hashicorp/terraform-plugin-go v1.0.0"},
		`Did you mean "protect"`: {"tfdev.yaml": "protcet: [a]"},
		`"hooks.setup"`:          {"tfdev.yaml": "setup: [a]"},
		"Correct the file":       {"tfdev.yaml": "a: [\n"},
		"the right file":         {"tfdev.yaml": strings.Repeat("# padding\n", 200_000)},
	} {
		_, err := Load(fs.write(t), nil)
		problems := report.ProblemsOf(err)
		if len(problems) != 1 || !strings.Contains(problems[0].Fix, want) {
			t.Errorf("got %v, want a fix with %q", err, want)
		}
	}
}

func TestPrecedence(t *testing.T) {
	top := files{
		"go.mod":              "module x",
		"main.go":             blog,
		"tfdev.yaml":          "engine: file\nstate: Keep\nversion: v1.2.3\nprotect: [outer]\nenv_file: my env",
		"scenario/main.tf":    "",
		"scenario/tfdev.yaml": "protect: [inner]\nversion: 2.0.0",
	}.write(t)
	t.Setenv("TFDEV_ENGINE", "variable")
	t.Setenv("TFDEV_STATE", "fresh")
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.String("engine", "", "")
	if err := flags.SetAnnotation("engine", SettingFlag, []string{"engine"}); err != nil {
		t.Fatal(err)
	}
	if err := flags.Set("engine", "flag"); err != nil {
		t.Fatal(err)
	}

	p, err := Load(filepath.Join(top, "scenario"), flags)
	if err != nil {
		t.Fatal(err)
	}
	s := p.Settings
	for rule, holds := range map[string]bool{
		"a flag outranks a variable":             s.Engine == "flag",
		"a variable outranks a file":             s.State == Fresh,
		"a nearer file outranks a farther":       s.Version == "2.0.0",
		"protection adds up":                     slices.Equal(s.Protect, []string{"inner", "outer"}),
		"a path is relative to its file":         slices.Equal(s.EnvFile, []string{filepath.Join(top, "my env")}),
		"a folder of .tf files is the workspace": p.Workspace == filepath.Join(top, "scenario"),
	} {
		if !holds {
			t.Errorf("%s, but the settings are %+v in %s", rule, s, p.Workspace)
		}
	}
}

func TestEnvFiles(t *testing.T) {
	top := files{
		"a":   "\ufeff# comment\r\nexport ONE=\"two words\"\r\nTWO=first\r\n",
		"b":   "TWO='pa$$word'\n",
		"bad": "ONE=1\nhunter2\n",
	}.write(t)
	env, err := Settings{EnvFile: []string{filepath.Join(top, "a"), filepath.Join(top, "b")}}.Env(report.Discard)
	if err != nil || env["ONE"] != "two words" || env["TWO"] != "pa$$word" {
		t.Errorf("got %q and %q, with %v", env["ONE"], env["TWO"], err)
	}

	_, err = Settings{EnvFile: []string{filepath.Join(top, "bad")}}.Env(report.Discard)
	problems := report.ProblemsOf(err)
	if len(problems) != 1 || problems[0].Line != 2 || strings.Contains(problems[0].Detail+problems[0].Source, "hunter2") {
		t.Errorf("got %v, want line 2 without its text", err)
	}
}
