package project

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEndpoint(t *testing.T) {
	for ready, want := range map[string]Endpoint{
		"5432":                     {Address: "localhost:5432"},
		":5432":                    {Address: "localhost:5432"},
		" 127.0.0.1:80 ":           {Address: "127.0.0.1:80"},
		"[::1]:80":                 {Address: "[::1]:80"},
		"localhost:3000":           {Address: "localhost:3000"},
		"http://localhost:3000/up": {"localhost:3000", "http://localhost:3000/up"},
		"HTTPS://localhost":        {"localhost:443", "HTTPS://localhost"},
		"localhost":                {},
		"localhost:3000/up":        {},
		"postgres://localhost:1":   {},
		"http://":                  {},
		"0":                        {},
		"65536":                    {},
	} {
		if got := (Service{Ready: ready}).Endpoint(); got != want {
			t.Errorf("%q: got %+v, want %+v", ready, got, want)
		}
	}
}

func readService(t *testing.T, yaml string) (Service, error) {
	dir := files{FileName: "service: " + yaml}.write(t)
	settings, err := readSettings(dir, nil, []string{filepath.Join(dir, FileName)})
	if err != nil {
		return Service{}, err
	}
	return settings.Service, settings.Service.validate()
}

func TestServiceIsReadAsTyped(t *testing.T) {
	s, err := readService(t, `{run: [db, true, 1.10, 0700, 1e3, ~, "", "a, b"], ready: 5432, env: [Key=a=b], timeout: 90}`)
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"db", "true", "1.10", "0700", "1e3", "~", "", "a, b"}; !slices.Equal(s.Run, want) {
		t.Errorf("run is %q, want %q", s.Run, want)
	}
	if s.Endpoint().Address != "localhost:5432" || s.Env[0] != "Key=a=b" || s.TimeLimit() != 90*time.Second {
		t.Errorf("got %+v", s)
	}
}

func TestServiceFaults(t *testing.T) {
	for yaml, want := range map[string]string{
		`{ready: 80}`:                           "has no program",
		`{run: [""], ready: 80}`:                "has no program",
		`{run: [db]}`:                           "has no service.ready",
		`{run: [db], ready: soon}`:              "neither an http or https URL nor a port",
		`{run: [db], ready: 80, timeout: -1}`:   "not a length of time",
		`{run: [db], ready: 80, timeout: long}`: "not a length of time",
		`{run: [db], ready: 80, env: [KEY]}`:    "not NAME=value",
		`{run: [db], ready: 80, env: {A: b}}`:   "service.env takes a list",
		`[db, --port, 80]`:                      "service takes keys",
		`{command: [db]}`:                       "unknown setting",
	} {
		if _, err := readService(t, yaml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", yaml, err, want)
		}
	}
}
