package service

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

func TestDecide(t *testing.T) {
	var (
		up          = record{Service: "a", Setup: "s", SetUp: true}
		setupFailed = record{Service: "a", Setup: "s"}
		hooksOnly   = record{Setup: "s", SetUp: true}

		first  = circumstances{alone: true}
		idle   = circumstances{alone: true, running: true}
		beside = circumstances{running: true}
		again  = circumstances{alone: true, joined: true}

		afresh  = plan{forget: true, start: true, setup: true}
		rehook  = plan{teardown: true, setup: true}
		restart = plan{teardown: true, stop: true, start: true, setup: true}
	)
	for name, c := range map[string]struct {
		have record
		want wish
		in   circumstances
		plan plan
	}{
		"the first command":            {record{}, wish{"a", "s"}, first, afresh},
		"left running":                 {up, wish{"a", "s"}, idle, plan{}},
		"beside another":               {up, wish{"a", "s"}, beside, plan{}},
		"dead":                         {up, wish{"a", "s"}, first, afresh},
		"dead beside another":          {up, wish{"a", "s"}, circumstances{}, afresh},
		"killed before the setup":      {record{Service: "a"}, wish{"a", "s"}, idle, plan{setup: true}},
		"a failed setup":               {setupFailed, wish{"a", "s"}, idle, rehook},
		"another's failed setup":       {setupFailed, wish{"a", "t"}, beside, rehook},
		"another service":              {up, wish{"b", "s"}, idle, restart},
		"another service, in use":      {up, wish{"b", "s"}, beside, plan{wait: true}},
		"another setup":                {up, wish{"a", "t"}, idle, rehook},
		"another setup, in use":        {up, wish{"a", "t"}, beside, plan{wait: true}},
		"no service any more":          {up, wish{"", "s"}, idle, plan{teardown: true, stop: true, setup: true}},
		"hooks after a kill":           {hooksOnly, wish{"", "s"}, first, plan{forget: true, setup: true}},
		"hooks beside another":         {hooksOnly, wish{"", "s"}, circumstances{}, plan{}},
		"hooks at the next save":       {hooksOnly, wish{"", "s"}, again, plan{}},
		"other hooks at the next save": {hooksOnly, wish{"", "t"}, again, rehook},
		"a service joins the hooks":    {hooksOnly, wish{"a", "s"}, again, plan{teardown: true, start: true, setup: true}},
	} {
		if got := decide(c.have, c.want, c.in); got != c.plan {
			t.Errorf("%s: got %+v, want %+v", name, got, c.plan)
		}
	}
}

func TestExpandAll(t *testing.T) {
	settings := project.Service{
		Run: []string{"db", "--data=${DATA}", "${EMPTY}", "$PWD", "$${PWD}", "${ODD}", "${a b}"},
		Env: []string{"DATA=${PWD}/data"},
	}
	argv, env, err := expandAll(settings, project.Env{"PWD": "/my work", "EMPTY": "", "ODD": "${PWD} $1"})
	want := []string{"db", "--data=/my work/data", "", "$PWD", "${PWD}", "${PWD} $1", "${a b}"}
	if err != nil || !slices.Equal(argv, want) || env["DATA"] != "/my work/data" {
		t.Errorf("got %q, %v and %v, want %q", argv, env, err, want)
	}
	if _, _, err := expandAll(settings, nil); err == nil || !strings.Contains(err.Error(), "${PWD}, which is not set") {
		t.Errorf("with no variables: %v", err)
	}
}

func TestSecretsIn(t *testing.T) {
	for words, want := range map[string]string{
		"meilisearch --master-key abc --http-addr 127.0.0.1:7700": "abc",
		"server --api-token=abc --port=80":                        "abc",
		"DB_PASSWORD=a=b MODE=dev":                                "a=b",
		"DSN=postgres://dev:abc@localhost/db":                     "abc",
		"http://dev:abc@localhost/health":                         "abc",
		"server --no-password --verbose":                          "",
		"server token list --token":                               "",
	} {
		if got := secretsIn(strings.Fields(words)); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q, want %q", words, got, want)
		}
	}
}

func TestLogEnd(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	for name, c := range map[string]struct{ log, want string }{
		"empty":            {"", ""},
		"colour and CRLF":  {"\x1b[1;31mone\x1b[0m\r\ntwo\r\n", "one\ntwo"},
		"many lines":       {strings.Repeat("x\n", 20000) + "end\n", strings.Repeat("x\n", shownLines-1) + "end"},
		"no half of lines": {strings.Repeat("x", 2*shownBytes) + "\nend", "end"},
	} {
		if err := os.WriteFile(path, []byte(c.log), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := logEnd(path, report.Discard); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestMeansReady(t *testing.T) {
	ready := map[int]bool{200: true, 302: true, 401: true, 403: true, 400: false, 404: false, 503: false}
	for status, want := range ready {
		if meansReady(status) != want {
			t.Errorf("%d: want %t", status, want)
		}
	}
}
