package engine

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// SDKv2 has two transports that log HTTP. Both are shown as the request or response went over the wire.

// logging.NewTransport writes a dump through package log, between two rules.
var (
	dumpStart = regexp.MustCompile(`^.* API (?:Request|Response) Details:(?:$|\n---\[ )`)
	dumpEnd   = "\n" + strings.Repeat("-", 53)
	dumpRule  = regexp.MustCompile(`\n---\[ (?:REQUEST|RESPONSE) \]-+`)
)

func plainDump(text string) string {
	text = dumpRule.ReplaceAllString(strings.TrimSuffix(text, dumpEnd), "")
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}

// anyField matches a field of a tflog line. Its value is a block, in quotes, a list, or bare.
var anyField = regexp.MustCompile(
	`\s([@\w.-]+)=((?:\n  \|.*)+|` + quotedValue + `|\[(?:` + quotedValue + `|[^\]"])*\]|\S*)`)

// httpExchange words a line of logging.NewLoggingHTTPTransport, which has a field for each part and header.
func httpExchange(message string) string {
	fields := map[string]string{}
	for _, field := range anyField.FindAllStringSubmatch(message, -1) {
		fields[field[1]] = fieldValue(field[2])
	}
	title, _, _ := strings.Cut(message, ": ")
	start := []string{fields["tf_http_req_method"], fields["tf_http_req_uri"], fields["tf_http_req_version"]}
	if fields["tf_http_op_type"] == "response" {
		start = []string{fields["tf_http_res_version"], fields["tf_http_res_status_reason"]}
	}
	lines := []string{title + ":", strings.Join(start, " ")}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !ownField.MatchString(" " + name + "=") {
			lines = append(lines, name+": "+fields[name])
		}
	}
	lines = append(lines, "", fields["tf_http_req_body"]+fields["tf_http_res_body"])
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func fieldValue(logged string) string {
	switch {
	case strings.HasPrefix(logged, "\n"):
		return quotedBlock.ReplaceAllString(logged, "\n")[1:]
	case len(logged) > 1 && strings.HasPrefix(logged, `"`):
		return strings.ReplaceAll(logged[1:len(logged)-1], `\"`, `"`)
	}
	return logged
}
