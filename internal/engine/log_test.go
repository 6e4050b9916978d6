package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/report"
)

func TestProvidersLines(t *testing.T) {
	const (
		date  = "2026/01/02 03:04:05 "
		stamp = " timestamp=2026-01-02T03:04:05.000Z"
		rule  = "---[ REQUEST ]-------"
	)
	end := strings.Repeat("-", 53)
	dump := report.Log{Level: "debug", Text: "X API Request Details:\nGET / HTTP/1.1\n\n{}"}
	for _, test := range []struct {
		name string
		// records are those of the engine's log, which are all at the level info here.
		records []string
		want    report.Log
	}{
		{"package log", []string{date + "[ERROR] x"}, report.Log{Level: "error", Text: "x"}},
		{"package log under SDKv2", []string{date + "[ERROR] x:" + stamp}, report.Log{Level: "error", Text: "x"}},
		{"no level under SDKv2", []string{date + "x:" + stamp}, report.Log{Level: "info", Text: "x"}},
		{"other flags", []string{"03:04:05.123 a.go:7: [WARNING] x"}, report.Log{Level: "warn", Text: "a.go:7: x"}},
		{
			"tflog keeps its level",
			[]string{`[ERROR] x: @module=files tf_rpc="a\\"b" n=1 tf_resource_type=files_a` + stamp},
			report.Log{Level: "info", Text: "[ERROR] x: n=1", Resource: "files_a"},
		},
		{
			"a dump under SDKv2",
			[]string{date + "[DEBUG] X API Request Details:\n" + rule + "\nGET / HTTP/1.1\r\n\r\n{}\n" + end + ":" + stamp},
			dump,
		},
		{
			"a dump line by line",
			[]string{date + "[DEBUG] X API Request Details:", rule, "GET / HTTP/1.1", "", "{}", end},
			dump,
		},
		{
			"a request in fields",
			[]string{`Sending: tf_http_req_body="{\"a\":\"b\\" c=d\"}" Z=[a, "b] c"] tf_http_req_uri="/?a=b" @module=files ` +
				`tf_http_op_type=request A="b c" tf_http_req_method=PUT tf_http_req_version=HTTP/1.1` + stamp},
			report.Log{Level: "info", Text: "Sending:\nPUT /?a=b HTTP/1.1\nA: b c\nZ: [a, \"b] c\"]\n\n" + `{"a":"b\" c=d"}`},
		},
		{
			"a response in fields",
			[]string{"Received: tf_http_op_type=response\n  tf_http_res_body=\n  | a=1\n  | b\n   @module=files " +
				`tf_http_res_version=HTTP/1.1 tf_http_res_status_reason="200 OK"` + stamp},
			report.Log{Level: "info", Text: "Received:\nHTTP/1.1 200 OK\n\na=1\nb"},
		},
	} {
		parser := logParser{types: []string{"files"}}
		var got []report.Log
		for _, record := range test.records {
			line := "2026-01-02T03:04:05.000Z [INFO]  provider.terraform-provider-files: " + record
			got = append(got, parser.parse(strings.TrimSuffix(line, ": ")+"\n")...)
		}
		if !slices.Equal(got, []report.Log{test.want}) {
			t.Errorf("%s: got %q", test.name, got)
		}
	}
}
