package generate_test

import (
	"bytes"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"

	"github.com/tfdev/tfdev/internal/e2e"
)

func TestStories(t *testing.T) {
	e2e.Run(t, e2e.Options{Commands: map[string]e2e.Command{
		// server NAME starts a server until the story ends, and sets NAME_ENDPOINT and its credentials.
		"server": func(ts *testscript.TestScript, args []string) {
			map[string]func(*testscript.TestScript){
				"gitea": startGitea, "pdns": startPowerDNS, "meili": startMeilisearch,
				"shapes": startShapes, "quirks": startQuirks,
			}[args[0]](ts)
		},
		// exercised PERCENT asserts that the last deep check tried at least this share of the arguments.
		"exercised": func(ts *testscript.TestScript, args []string) {
			var least, tried, all int
			_, summary, _ := strings.Cut(ts.ReadFile("stdout"), "  deep: ")
			_, err := fmt.Sscanf(args[0]+" "+summary, "%d %d of %d", &least, &tried, &all)
			if err != nil || tried*100 < least*all {
				ts.Fatalf("%d of %d arguments were exercised: %v", tried, all, err)
			}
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

func startQuirks(ts *testscript.TestScript) {
	server := httptest.NewServer(newQuirks())
	ts.Defer(server.Close)
	ts.Setenv("QUIRKS_ENDPOINT", server.URL)
}

func TestManualHasTheLinesThatEachServerNeeds(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(e2e.Root, "docs", "openapi.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, server := range []string{"gitea", "powerdns", "meilisearch"} {
		story, err := txtar.ParseFile(filepath.Join("testdata", "once", server+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		if lines := story.Files[0]; lines.Name != "corrections.yaml" || !bytes.Contains(manual, lines.Data) {
			t.Errorf("docs/openapi.md lacks these lines for %s:\n%s", server, lines.Data)
		}
	}
}
