package pulumi_test

import (
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfdev/tfdev/internal/e2e"
)

// Pulumi's service and its downloads are a loopback server that has nothing.
// The bridge is the program dynamic, beside pulumi.
func TestStories(t *testing.T) {
	e2e.Run(t, e2e.Options{Setup: func(env *testscript.Env) error {
		nothing := httptest.NewServer(http.NotFoundHandler())
		env.Defer(nothing.Close)
		program, _ := exec.LookPath("pulumi")
		env.Vars = append(env.Vars,
			"BRIDGE="+filepath.Join(filepath.Dir(program), "dynamic"),
			"PULUMI_API="+nothing.URL,
			"PULUMI_PLUGIN_DOWNLOAD_URL_OVERRIDES=.*="+nothing.URL,
			"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
			"PULUMI_DISABLE_REGISTRY_RESOLVE=true",
		)
		return nil
	}})
}
