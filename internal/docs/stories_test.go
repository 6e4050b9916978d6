package docs_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfdev/tfdev/internal/e2e"
)

func TestStories(t *testing.T) {
	cache := t.TempDir() // shared, so that tfplugindocs is not built for every story
	e2e.Run(t, e2e.Options{Setup: func(env *testscript.Env) error {
		env.Setenv("XDG_CACHE_HOME", cache)
		return nil
	}})
}
