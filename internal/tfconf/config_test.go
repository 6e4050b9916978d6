package tfconf

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/zclconf/go-cty/cty"
)

type files map[string]string

func (f files) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (f files) load(t *testing.T, opts Options) *Config {
	t.Helper()
	dir := f.write(t)
	for i, v := range opts.Vars {
		if v.File != "" {
			opts.Vars[i].File = filepath.Join(dir, v.File)
		}
	}
	config, err := Load(dir, opts)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestWhichFilesCount(t *testing.T) {
	dir := files{"a.tf": "", "a.tofu": "", "b.tf.json": "", "a_override.tf": "", ".#c.tf": "", "d.txt": ""}.write(t)
	for tofu, want := range map[bool]string{
		false: "a.tf b.tf.json a_override.tf",
		true:  "a.tofu b.tf.json a_override.tf",
	} {
		var names []string
		for _, path := range configFiles(dir, tofu) {
			names = append(names, filepath.Base(path))
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("for tofu %t: got %s, want %s", tofu, got, want)
		}
	}
}

func TestOnlyWhatChangedIsParsedAgain(t *testing.T) {
	dir := files{"a.tf": "locals {}", "b.tf": "locals {}"}.write(t)
	first, _ := Load(dir, Options{})
	if err := os.WriteFile(filepath.Join(dir, "b.tf"), []byte("locals { x = 1 }"), 0o644); err != nil {
		t.Fatal(err)
	}
	second, _ := Load(dir, Options{})
	was, is := first.Root().Blocks, second.Root().Blocks
	if was[0].Body != is[0].Body || is[1].Literal("x") != "1" {
		t.Errorf("a.tf was parsed again: %t; b.tf gives %q", was[0].Body != is[0].Body, is[1].Literal("x"))
	}
}

func TestVariablesRankAsInTheEngine(t *testing.T) {
	declare := func(names ...string) (text string) {
		for _, name := range names {
			text += fmt.Sprintf("variable %q { default = \"default\" }\n", name)
		}
		return text
	}
	config := files{
		"main.tf":          declare("a", "b", "c", "d", "e", "f") + `variable "list" { type = list(string) }`,
		"terraform.tfvars": "\ufeffc = \"tfvars\"\r\nd = \"tfvars\"\r\n",
		"a.auto.tfvars":    "d = \"auto\"\ne = \"auto\"",
		"given.json":       `{"e": "file", "f": "file"}`,
	}.load(t, Options{
		Env:  map[string]string{"TF_VAR_b": "env", "TF_VAR_c": "env", "TF_VAR_list": `["x"]`},
		Vars: []Var{{Name: "e", Value: "early"}, {File: "given.json"}, {Name: "f", Value: "flag"}},
	})
	for name, want := range map[string]Definition{
		"a":    {Value: cty.StringVal("default"), Source: FromDefault},
		"b":    {Value: cty.StringVal("env"), Source: FromEnvironment},
		"c":    {Value: cty.StringVal("tfvars"), Source: FromAutoFile},
		"d":    {Value: cty.StringVal("auto"), Source: FromAutoFile},
		"e":    {Value: cty.StringVal("file"), Source: FromArgument},
		"f":    {Value: cty.StringVal("flag"), Source: FromArgument},
		"list": {Value: cty.TupleVal([]cty.Value{cty.StringVal("x")}), Source: FromEnvironment},
	} {
		if got := config.Variable(name); !got.Value.RawEquals(want.Value) || got.Source != want.Source {
			t.Errorf("%s is %#v from %d", name, got.Value, got.Source)
		}
	}
	if got := config.EffectiveVars(); len(got) != 2 || got[1].Name != "f" {
		t.Errorf("got %v, want the file and f, with no e to outrank the file", got)
	}
}

func TestSecrets(t *testing.T) {
	home := files{"token": "from home\n"}.write(t)
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	const others = `
		variable "users" { default = { a = "one", b = "two" } }
		locals {
		  first  = local.second
		  second = "${local.third}!"
		  third  = local.fourth
		  fourth = "deep"
		  ring   = local.ring
		}
		module "m" { source = "./m" }`
	known := func(address string) cty.Value {
		if address == "x_key.known" {
			return cty.ObjectVal(map[string]cty.Value{"result": cty.StringVal("in the state")})
		}
		return cty.DynamicVal
	}
	tests := []struct {
		arguments, want string
		partial         bool
	}{
		{`pass = "literal"`, "literal", false},
		{`other = sensitive("marked")`, "marked", false},
		{`login = { user = "u", pass = "nested" }`, "nested", false},
		{"for_each = var.users\npass = each.value", "one two", false},
		{"for_each = toset([\"k\"])\npass = upper(each.key)", "K", false},
		{"count = 2\npass = \"n${count.index}\"", "n0 n1", false},
		{`pass = local.first`, "deep!", false},
		{`pass = trimspace(file("~/token"))`, "from home", false},
		{`pass = chomp(file(pathexpand("~/token")))`, "from home", false},
		{`pass = templatefile("t.tpl", { a = "x" })`, "t-${a} t-x", false},
		{`pass = module.m.out`, "inner", false},
		{`pass = x_key.known.result`, "in the state", false},
		{`pass = x_key.unknown.result`, "", true},
		{`pass = bcrypt("x")`, "", true},
		{`pass = local.ring`, "", true},
	}
	for _, test := range tests {
		config := files{
			"main.tf":   "resource \"x_user\" \"a\" {\n" + test.arguments + "\n}" + others,
			"t.tpl":     "t-${a}",
			"m/main.tf": `output "out" { value = "inner" }`,
		}.load(t, Options{})
		secrets := config.Secrets(func(_ *Block, name string) bool { return name == "pass" }, known)
		got := strings.Join(slices.Compact(slices.Sorted(slices.Values(secrets.Values))), " ")
		if got != test.want || secrets.Partial != test.partial {
			t.Errorf("%s: got %q, partial %t", test.arguments, got, secrets.Partial)
		}
	}
}

func TestReferences(t *testing.T) {
	home := files{"account": "mine"}.write(t)
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	config := files{"main.tf": `
		variable "url" { default = "https://a" }
		variable "net" { default = { "net-1" = true } }
		locals { parent = x_a.parent.id }
		provider "x" {
		  url     = var.url
		  account = file("~/account")
		}
		data "x_a" "d" { id = "read-1" }
		resource "x_a" "parent" {}
		resource "x_a" "child" {
		  path = "pasted-1/${local.parent}/${data.x_a.d.name}"
		  nets = var.net
		}`}.load(t, Options{})
	needs := config.Needs(ParseAddress("x_a.child[0]"))
	if !slices.Equal(needs.Resources, []string{"data.x_a.d", "x_a.parent"}) {
		t.Errorf("it needs %q", needs.Resources)
	}
	for _, value := range []string{"pasted-1/", "read-1", "net-1"} {
		if !slices.Contains(needs.Values, value) {
			t.Errorf("%q lacks %q", needs.Values, value)
		}
	}
	if got := config.ProviderVariables(); len(got) != 1 || !got["url"] {
		t.Errorf("the provider rests on %v", got)
	}
	account := filepath.Join(home, "account")
	connection := config.Connection([]tfaddr.Provider{tfaddr.MustParseProviderSource("hashicorp/x")})
	if connection.Files[account] != "mine" || !slices.Contains(connection.Texts, `"https://a"`) {
		t.Errorf("the connection is %v", connection)
	}
	if got := config.DataFiles(); !slices.Equal(got, []string{account}) {
		t.Errorf("the data files are %q", got)
	}
}

func TestNeedsThroughProvidersAndModules(t *testing.T) {
	config := files{
		"main.tf": `
			resource "x_a" "cluster" {}
			resource "x_a" "parents" {}
			resource "x_a" "plain" {}
			provider "x" {
			  alias = "inside"
			  url   = x_a.cluster.url
			}
			module "m" {
			  source    = "./m"
			  for_each  = x_a.parents
			  providers = { x = x.inside }
			}`,
		"m/main.tf": `resource "x_a" "child" {}`,
	}.load(t, Options{})
	for address, want := range map[string]string{`module.m["k"].x_a.child`: "x_a.cluster x_a.parents", "x_a.plain": ""} {
		if got := strings.Join(config.Needs(ParseAddress(address)).Resources, " "); got != want {
			t.Errorf("%s needs %q, want %q", address, got, want)
		}
	}
}

func TestSecretsInTheEnginesExtraArguments(t *testing.T) {
	config := files{"main.tf": `variable "a" { sensitive = true }`, "more.tfvars": `a = "in a file"`}.load(t, Options{
		Env: map[string]string{"TF_CLI_ARGS_apply": `-var 'a=two words' -var=b=plain -var-file more.tfvars`},
	})
	got := config.Secrets(func(*Block, string) bool { return false }, nil).Values
	if !slices.Equal(got, []string{"two words", "in a file"}) {
		t.Errorf("got %q", got)
	}
}

func TestHidesState(t *testing.T) {
	for inside, want := range map[string]bool{
		``: false, `backend "local" {}`: false, `backend "s3" {}`: true, `cloud {}`: true, `encryption {}`: true,
	} {
		if got := HidesState("main.tf", []byte("terraform {\n"+inside+"\n}")); got != want {
			t.Errorf("%s: got %t", inside, got)
		}
	}
}
