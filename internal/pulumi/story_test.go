package pulumi_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/modfile"

	"github.com/tfdev/tfdev/internal/e2e"
)

// Pulumi's service and its downloads are a loopback server, $DOWNLOADS, that has only the story's downloads/.
// Beside pulumi are the bridge, which is the program dynamic, and Pulumi's library for Node.js.
func TestStories(t *testing.T) {
	e2e.Run(t, e2e.Options{
		Setup: func(env *testscript.Env) error {
			downloads := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(env.WorkDir, "downloads"))))
			env.Defer(downloads.Close)
			program, _ := exec.LookPath("pulumi")
			env.Vars = append(env.Vars,
				"REPOSITORY="+e2e.Root,
				"TOOLS="+filepath.Dir(program),
				"BRIDGE="+filepath.Join(filepath.Dir(program), "dynamic"),
				"DOWNLOADS="+downloads.URL,
				// With the flags that .ci/run built Pulumi with, go's cache has the bridge already.
				"QUICK_GOFLAGS="+env.Getenv("GOFLAGS")+" '-gcflags=all=-N -l -dwarf=false'",
				// Pulumi goes by the account's home, not by $HOME.
				"PULUMI_HOME="+filepath.Join(env.Getenv("HOME"), ".pulumi"),
				"PULUMI_API="+downloads.URL,
				"PULUMI_PLUGIN_DOWNLOAD_URL_OVERRIDES=.*="+downloads.URL+"/nothing",
				"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
				"PULUMI_DISABLE_REGISTRY_RESOLVE=true",
				"PULUMI_SKIP_UPDATE_CHECK=true",
				"npm_config_offline=true",
				"npm_config_update_notifier=false",
			)
			return nil
		},
		Commands: map[string]e2e.Command{"counter": counter, "ci-versions": ciVersions},
	})
}

// counter DIR makes the files provider, with a resource whose id is a number, a workspace that uses it, and docs.
func counter(ts *testscript.TestScript, args []string) {
	dir := ts.MkAbs(args[0])
	ts.Check(os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "counter"))))
	ts.Check(e2e.Fixture(dir))
	ts.Check(e2e.Replace(filepath.Join(dir, "internal", "provider", "provider.go"),
		"return &item{} }", "return &item{} }, func() resource.Resource { return &counter{} }"))
}

// ci-versions GO.MOD asserts that a module has the versions of .ci/pulumi. With others, CI compiles the bridge twice.
func ciVersions(ts *testscript.TestScript, args []string) {
	versions := map[string]string{}
	for _, path := range []string{filepath.Join(e2e.Root, ".ci", "pulumi", "go.mod"), args[0]} {
		goMod, err := modfile.Parse(path, []byte(ts.ReadFile(path)), nil)
		ts.Check(err)
		for _, required := range goMod.Require {
			if inCI := versions[required.Mod.Path]; inCI != "" && inCI != required.Mod.Version {
				ts.Fatalf("%s has %s, but .ci/pulumi/go.mod has %s", path, required.Mod, inCI)
			}
			versions[required.Mod.Path] = required.Mod.Version
		}
	}
}
