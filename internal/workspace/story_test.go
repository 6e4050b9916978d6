package workspace

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfdev/tfdev/internal/e2e"
)

// A story's $BACKEND is the address of an http state backend.
func TestStories(t *testing.T) {
	e2e.Run(t, e2e.Options{Setup: func(env *testscript.Env) error {
		var (
			mu    sync.Mutex
			state []byte
		)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			if r.Method == http.MethodPost {
				state, _ = io.ReadAll(r.Body)
			}
			_, _ = w.Write(state)
		}))
		env.Defer(server.Close)
		env.Setenv("BACKEND", server.URL)
		return nil
	}})
}
