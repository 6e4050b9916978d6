package debug

import (
	"testing"

	"github.com/tfdev/tfdev/internal/report"
)

func TestReadLog(t *testing.T) {
	for _, c := range []struct {
		line string
		want report.Log
	}{
		{`2026/01/02 03:04:05 [WARN] x`, report.Log{Level: "warn", Text: "x"}},
		{`{"@level":"info","@message":"2026/01/02 03:04:05 [ERROR] x"}`, report.Log{Level: "error", Text: "x"}},
		{
			`{"@level":"debug","@message":"x","@module":"a","tf_rpc":"b","tf_http_req_uri":"/c","d":1}`,
			report.Log{Level: "debug", Text: `x d=1 tf_http_req_uri="/c"`},
		},
	} {
		if got := readLog(c.line); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.line, got, c.want)
		}
	}
}
