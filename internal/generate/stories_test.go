package generate_test

import (
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfdev/tfdev/internal/e2e"
)

func TestStories(t *testing.T) {
	e2e.Run(t, e2e.Options{Commands: map[string]e2e.Command{
		// server NAME starts a server until the story ends, and sets NAME_ENDPOINT and its credentials.
		"server": func(ts *testscript.TestScript, args []string) {
			map[string]func(*testscript.TestScript){
				"gitea": startGitea, "pdns": startPowerDNS, "meili": startMeilisearch, "shapes": startShapes,
			}[args[0]](ts)
		},
		// correct API_YAML FILE adds the lines under each name in FILE to the fields of the resource of that name.
		"correct": func(ts *testscript.TestScript, args []string) {
			for _, match := range correction.FindAllStringSubmatch(ts.ReadFile(args[1]), -1) {
				heading := "\n  " + match[1] + ":\n"
				fields := "    fields:" + strings.ReplaceAll(match[2], "\n", "\n    ") + "\n"
				ts.Check(e2e.Replace(ts.MkAbs(args[0]), heading, heading+fields))
			}
		},
	}})
}

var correction = regexp.MustCompile(`(?m)^(\w+):((?:\n  .*)+)`)

func startShapes(ts *testscript.TestScript) {
	server := httptest.NewServer(newShapes())
	ts.Defer(server.Close)
	ts.Setenv("SHAPES_ENDPOINT", server.URL)
	ts.Setenv("SHAPES_CLIENT_ID", "robot")
	ts.Setenv("SHAPES_CLIENT_SECRET", "client-secret-value")
}
