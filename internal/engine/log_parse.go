package engine

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

// quotedValue is a field's value in quotes. The engine's logger escapes a quote in it, but not a backslash.
const quotedValue = `"(?:\\"|[^"])*"`

var (
	logRecord = regexp.MustCompile(`(?m)^\d{4}-\d\d-\d\dT\S+ \[(\w+)\] +`)
	printed   = regexp.MustCompile(`(?s)^unexpected data:\s+"?\S*/([^/\s]+):std(?:out|err)"?=(.*)`)
	// ownField matches what the SDK and the engine add to each tflog line.
	ownField = regexp.MustCompile(`\s+(@caller|@module|tf_\w+|timestamp)=(` + quotedValue + `|\S*)`)
	goPlugin = regexp.MustCompile(`^(plugin address|configuring server automatic mTLS):`)
	// standardLine matches what package log puts first, under any of its flags, and then the usual mark of a level.
	standardLine = regexp.MustCompile(`^(?:\d{4}/\d\d/\d\d )?(?:\d\d:\d\d:\d\d(?:\.\d+)? )?` +
		`(?:(\S+\.go:\d+: )?\[(TRACE|DEBUG|INFO|WARN|WARNING|ERR|ERROR)\]:? *)?`)
	quotedBlock = regexp.MustCompile(`\n *\| ?`)
)

// A logParser picks a provider's lines out of the engine's log, which it is given piece by piece.
type logParser struct {
	// types are the names that the provider is served under.
	types []string
	// dump is the request or response that has begun, and has yet to end.
	dump *report.Log
}

func (p *logParser) parse(text string) (lines []report.Log) {
	bodies := logRecord.Split(text, -1)
	for i, head := range logRecord.FindAllStringSubmatch(text, -1) {
		body := strings.TrimRight(bodies[i+1], " \n")
		if match := printed.FindStringSubmatch(body); match != nil && slices.Contains(p.types, match[1]) {
			lines = append(lines, printedLines(match[2])...)
			continue
		}
		source, message, _ := strings.Cut(body+" ", ": ")
		name, fromProvider := strings.CutPrefix(strings.TrimSpace(source), "provider."+plugin.Prefix)
		fromOurs := fromProvider && slices.Contains(p.types, strings.TrimSuffix(name, ".exe"))
		if fromOurs && !goPlugin.MatchString(message) {
			level := report.Level(strings.ToLower(head[1]))
			lines = append(lines, p.take(level, strings.TrimSuffix(message, " "))...)
		}
	}
	return lines
}

// take reads one record of the provider's. Unless SDKv2 serves the provider, the engine makes a record of each line
// of a dump. They are put together again, to have their level, and so that a secret is seen beside its name.
func (p *logParser) take(level report.Level, message string) []report.Log {
	if p.dump != nil {
		p.dump.Text += "\n" + message
	} else {
		line := providerLog(level, message)
		switch {
		case message == "":
			return nil
		case !dumpStart.MatchString(line.Text):
			return []report.Log{line}
		}
		p.dump = &line
	}
	if !strings.HasSuffix(p.dump.Text, dumpEnd) {
		return nil
	}
	whole := *p.dump
	whole.Text, p.dump = plainDump(whole.Text), nil
	return []report.Log{whole}
}

// printedLines reads what a provider printed. The engine logs it in quotes, or as a block with a bar before each line.
func printedLines(logged string) (lines []report.Log) {
	unquoted, _ := strconv.Unquote(logged)
	text := cmp.Or(unquoted, quotedBlock.ReplaceAllString(logged, "\n"))
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		lines = append(lines, PlainLog(line))
	}
	return lines
}

func providerLog(level report.Level, message string) report.Log {
	own := map[string]string{}
	for _, field := range ownField.FindAllStringSubmatch(message, -1) {
		own[field[1]] = field[2]
	}
	if own["timestamp"] == "" {
		return PlainLog(message)
	}
	text := strings.TrimRight(ownField.ReplaceAllString(message, ""), ": \n")
	switch {
	case own["@module"] == "":
		return StandardLog(level, text)
	case own["tf_http_op_type"] != "":
		text = httpExchange(message)
	}
	return report.Log{Level: level, Text: text, Resource: cmp.Or(own["tf_resource_type"], own["tf_data_source_type"])}
}

// PlainLog reads a line from package log or fmt. One that names no level counts as info.
func PlainLog(line string) report.Log { return StandardLog(report.Info, line) }

// StandardLog reads a line from package log that came with a level. The line's own mark outranks that:
// SDKv2 misses a mark that has the date before it, and passes the line on as info.
func StandardLog(level report.Level, line string) report.Log {
	match := standardLine.FindStringSubmatch(line)
	place, mark := match[1], strings.ToLower(match[2])
	mark = cmp.Or(map[string]string{"warning": "warn", "err": "error"}[mark], mark)
	return report.Log{Level: cmp.Or(report.Level(mark), level), Text: place + line[len(match[0]):]}
}
