package packaging

import (
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
)

// The model does not mind unused imports, so every file has them all.
const testImports = `
import (
	"context"
	fw "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
	"example.com/p/v2/a"
	"example.com/p/v2/b"
)
`

func TestFindUpstream(t *testing.T) {
	const sdk, framework = "func Provider() *schema.Provider {}\n", "func New(version string) func() fw.Provider {}\n"
	for _, c := range []struct{ about, main, a, b, want string }{
		{
			about: "the scaffold",
			main:  "providerserver.Serve(ctx, a.New(version), opts)",
			a:     framework + "func NewForTests() fw.Provider {}",
			want:  "framework tf.New(Version)()",
		},
		{
			about: "a function as a value, of the provider's own type",
			main:  "providerserver.Serve(ctx, a.New, opts)",
			a:     "func New(...Option) *p {}\nfunc (p) Resources() {}\nfunc (p) DataSources() {}",
			want:  "framework tf.New()",
		},
		{
			about: "arguments of every kind",
			main:  `providerserver.Serve(ctx, a.New(ctx, "acme", build.Version, commit, *debug, nil), opts)`,
			a:     "func New(c context.Context, name, v, commit string, debug bool, t Transport) (fw.Provider, error) {}",
			want:  `framework must(tf.New(ctx, "acme", Version, "", false, nil))`,
		},
		{
			about: "SDKv2 in a wrapper",
			main:  "plugin.Serve(&plugin.ServeOpts{ProviderFunc: wrap}) }\nfunc wrap() *schema.Provider { return a.Provider()",
			a:     sdk,
			want:  "sdkv2 tf.Provider()",
		},
		{
			about: "SDKv2's own type of function",
			main:  "plugin.Serve(&plugin.ServeOpts{ProviderFunc: a.New()})",
			a:     "func New() plugin.ProviderFunc {}",
			want:  "sdkv2 tf.New()()",
		},
		{
			about: "a mux in main",
			main:  "tf5muxserver.NewMuxServer(ctx, a.Provider().GRPCProvider, providerserver.NewProtocol5(b.New(version)()))",
			a:     sdk, b: framework,
			want: "muxed tf.Provider() tf2.New(Version)()",
		},
		{
			about: "a mux whose framework provider takes SDKv2's client",
			main:  "a.Server()",
			a: sdk + "func Server() (func() tfprotov5.ProviderServer, *schema.Provider, error) {" +
				"primary := Provider(); providerserver.NewProtocol5(b.New(primary)) }",
			b:    "func New(primary interface{ Meta() any }) fw.Provider {}",
			want: "muxed tf.Provider() tf2.New(sdk)",
		},
		{
			about: "a mux whose framework provider is not exported",
			main:  "a.Server(a.Provider())",
			a: sdk + "func Server(p *schema.Provider) (tfprotov5.ProviderServer, error) {" +
				"tf5muxserver.NewMuxServer(ctx, p.GRPCProvider, providerserver.NewProtocol5(&own{p})) }",
			want: "server tf.Provider() must(tf.Server(sdk))",
		},
		{
			about: "a mux with a part that speaks the protocol itself",
			main:  "a.Server()",
			a: sdk + "func Server() tfprotov5.ProviderServer {" +
				"tf5muxserver.NewMuxServer(ctx, Provider().GRPCProvider, b.Bare) }",
			b:    "func Bare() tfprotov5.ProviderServer {}",
			want: "server tf.Server()",
		},
		{
			about: "the bare protocol",
			main:  "tf6server.Serve(name, a.Bare)",
			a:     "func Bare() tfprotov6.ProviderServer {}",
			want:  "server tf.Bare()",
		},
		{
			about: "the same mux in main, where either part alone would lose the other's types",
			main:  "tf5muxserver.NewMuxServer(ctx, a.Provider().GRPCProvider, b.Bare)",
			a:     sdk, b: "func Bare() tfprotov5.ProviderServer {}",
			want: "Provider (a/a.go:14) makes only a part of it",
		},
		{
			about: "all in main",
			main:  "providerserver.Serve(ctx, New(version), opts) }\nfunc New() fw.Provider {",
			want:  "New (main.go:15) is in package main",
		},
		{
			about: "an argument that only main has",
			main:  "providerserver.Serve(ctx, a.New(region), opts)",
			a:     "func New(region string) fw.Provider {}",
			want:  "New (a/a.go:14) has the parameter region, for which tfdev has no value",
		},
	} {
		goMod := &modfile.File{}
		if err := goMod.AddModuleStmt("example.com/p/v2"); err != nil {
			t.Fatal(err)
		}
		m := source.NewModule(goMod, []*source.File{
			source.Parse("main.go", "package main"+testImports+"func main() { "+c.main+" }"),
			source.Parse("a/a.go", "package a"+testImports+c.a),
			source.Parse("b/b.go", "package b"+testImports+c.b),
		}, nil)
		u, err := findUpstream(m, project.Source{Main: "."})
		got := strings.Join(strings.Fields(strings.Join([]string{string(u.Kind), u.SDK, u.Framework, u.Server}, " ")), " ")
		if err != nil {
			got = report.ProblemsOf(err)[0].Objects[0]
		}
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.about, got, c.want)
		}
	}
}
