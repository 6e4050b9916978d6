package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"
)

// serve gives a client for a handler, and the requests that it gets.
func serve(t *testing.T, handle http.HandlerFunc) (*Client, *[]string) {
	var requests []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests = append(requests, r.Method+" "+r.URL.RequestURI())
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	client, err := New(Config{
		Endpoint: server.URL, BasePath: "/v1", Ping: "/ping", Credentials: []string{"the-token"}, SecretNames: []string{"pin"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return client, &requests
}

func TestPathEscapes(t *testing.T) {
	if got := Path("/a/{x}?y={y}", "b/c d?é", "1&2").String(); got != "/a/b%2Fc%20d%3F%C3%A9?y=1%262" {
		t.Error(got)
	}
	for _, value := range []string{"", ".", ".."} {
		if Path("/a/{x}", value).err == nil {
			t.Errorf("%q was let through", value)
		}
	}
}

func TestRepeatsOnlyWhatIsSafe(t *testing.T) {
	for _, c := range []struct {
		method       string
		status, want int
	}{
		{"GET", 503, maxAttempts}, {"PUT", 502, maxAttempts}, {"DELETE", 504, maxAttempts}, {"POST", 429, maxAttempts},
		{"POST", 503, 1}, {"PATCH", 502, 1}, {"POST", 500, 1}, {"DELETE", 500, maxAttemptsAfter500}, {"GET", 400, 1},
	} {
		client, requests := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(c.status)
		})
		_, err := client.Do(t.Context(), c.method, Path("/a"), nil)
		if !Failed(err, c.status, "") || len(*requests) != c.want {
			t.Errorf("%v: %d requests, %v", c, len(*requests), err)
		}
	}
}

func TestHonoursTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	client, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(429)
		cancel()
	})
	if _, err := client.Get(ctx, Path("/a")); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestOnlyAReadIsRedirected(t *testing.T) {
	other, reached := serve(t, func(http.ResponseWriter, *http.Request) {})
	client, requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/v1/old":
			http.Redirect(w, r, "/v1/new", 301)
		case "/v1/away":
			http.Redirect(w, r, other.base.String(), 307)
		}
	})
	_, readErr := client.Get(t.Context(), Path("/old"))
	_, deleteErr := client.Delete(t.Context(), Path("/old"))
	_, awayErr := client.Get(t.Context(), Path("/away"))
	if readErr != nil || !Failed(deleteErr, 301, "not followed") || !Failed(awayErr, 307, "") || len(*reached) > 0 {
		t.Error(readErr, deleteErr, awayErr, *requests, *reached)
	}
}

func TestOnlyTheAPISaysNotFound(t *testing.T) {
	for _, c := range []struct {
		status     int
		body       string
		pingStatus int
		want       bool
	}{
		{404, `{"error": "no"}`, 200, true}, {404, "Not Found", 200, true}, {410, "", 403, true},
		{404, `{"error": "no route"}`, 404, false}, {404, "<html>", 200, false}, {403, "{}", 200, false},
		{200, "<html>", 200, false},
	} {
		client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/v1/ping" {
				w.WriteHeader(c.pingStatus)
				return
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		if _, err := client.Get(t.Context(), Path("/a")); err == nil || errors.Is(err, ErrNotFound) != c.want {
			t.Errorf("%v: %v", c, err)
		}
	}
}

func TestPagesToTheEnd(t *testing.T) {
	pages := []string{"[1,2]", "[3]", "[4]", "[]", "[]", "[]"}
	number := func(r *http.Request, name string) int {
		n, _ := strconv.Atoi(r.FormValue(name))
		return n
	}
	for name, c := range map[string]struct {
		paging Paging
		page   func(http.ResponseWriter, *http.Request) string
	}{
		"from 0": {Paging{Page: "p"}, func(_ http.ResponseWriter, r *http.Request) string { return pages[number(r, "p")] }},
		"from 1": {Paging{Page: "p"}, func(_ http.ResponseWriter, r *http.Request) string {
			return pages[max(number(r, "p")-1, 0)]
		}},
		"ignored": {Paging{Page: "p"}, func(http.ResponseWriter, *http.Request) string { return "[1,2,3,4]" }},
		"offset": {Paging{Offset: "o"}, func(_ http.ResponseWriter, r *http.Request) string {
			return pages[max(number(r, "o")-1, 0)]
		}},
		"by POST": {Paging{Offset: "o", ByPost: true}, func(_ http.ResponseWriter, r *http.Request) string {
			var body struct{ O int }
			if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
				t.Error(err)
			}
			return pages[max(body.O-1, 0)]
		}},
		"link": {Paging{}, func(w http.ResponseWriter, r *http.Request) string {
			if n := number(r, "n"); n < 2 {
				w.Header().Set("Link", fmt.Sprintf(`</v1/a>; rel="first", </v1/a?n=%d>; rel="next"`, n+1))
			}
			return pages[number(r, "n")]
		}},
		"next": {Paging{Items: "all", Next: "more"}, func(_ http.ResponseWriter, r *http.Request) string {
			more := []string{`"?n=1"`, `"?n=2"`, "null"}
			return fmt.Sprintf(`{"all": %s, "more": %s}`, pages[number(r, "n")], more[number(r, "n")])
		}},
	} {
		client, requests := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, c.page(w, r)) })
		got := ""
		for item, err := range client.List(t.Context(), Path("/a"), c.paging) {
			if err != nil {
				t.Fatal(name, err)
			}
			got += item.Text("")
		}
		if got != "1234" {
			t.Errorf("%s: %s after %v", name, got, *requests)
		}
	}
}

func TestWaitsForATask(t *testing.T) {
	for _, task := range []Task{{Path: "/jobs/{job.id}"}, {Header: "Location"}} {
		task.Status, task.Done, task.Failed = "state", []string{"ok"}, []string{"bad"}
		states := []string{"busy", "ok", "bad"}
		client, requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/v1/jobs/7" {
				fmt.Fprintf(w, `{"state": %q, "why": "no room"}`, states[0])
				states = states[1:]
				return
			}
			w.Header().Set("Location", "jobs/7")
			w.WriteHeader(202)
			fmt.Fprint(w, `{"job": {"id": 7}}`)
		})
		write, _ := client.Post(t.Context(), Path("/a"), nil)
		_, first := client.Wait(t.Context(), write, task)
		_, second := client.Wait(t.Context(), write, task)
		if first != nil || !errors.Is(second, ErrTaskFailed) || !strings.Contains(second.Error(), "no room") {
			t.Error(first, second, *requests)
		}
	}
}

func TestMasksSecrets(t *testing.T) {
	client, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(400)
		fmt.Fprint(w, `{"message": "the-token may not set 4321", "deep": [{"accessToken": "another"}]}`)
	})
	var log bytes.Buffer
	_, err := client.Post(tflogtest.RootLogger(t.Context(), &log), Path("/a"), map[string]any{"pin": "4321", "name": "shown"})
	all := log.String() + err.Error()
	for _, secret := range []string{"the-token", `4321\"`, "set 4321", "another"} {
		if strings.Contains(all, secret) {
			t.Errorf("%s is in %s", secret, all)
		}
	}
	if !strings.Contains(log.String(), "shown") || !strings.Contains(err.Error(), "may not set") {
		t.Error(all)
	}
}
