package engine

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// The engine's log is the only place where both engines put all that a provider
// says: its standard error under the provider's name, and what it prints as a warning of the core's.

func (r *Runner) logPath() string { return filepath.Join(r.scratch, "engine.log") }

func (r *Runner) logEnv() project.Env {
	level := "debug"
	if r.logs == "trace" {
		level = "trace"
	}
	return QuietSDK.With(project.Env{
		"TF_LOG":          "",
		"TF_LOG_PATH":     r.logPath(),
		"TF_LOG_CORE":     "warn",
		"TF_LOG_PROVIDER": level,
	})
}

// QuietSDK turns off the hundreds of lines that a provider's SDK logs for each object, and that the engine would parse.
var QuietSDK = project.Env{
	"TF_LOG_SDK":               "off",
	"TF_LOG_SDK_PROTO":         "off",
	"TF_LOG_SDK_FRAMEWORK":     "off",
	"TF_LOG_SDK_HELPER_SCHEMA": "off",
	"TF_LOG_SDK_MUX":           "off",
}

// logTail is how much of the log's end is searched for a crash.
const logTail = 4 << 20

// follow starts a new log, and reports the provider's lines in it as they come.
// The function that it returns stops that, and gives the provider's last lines if asked.
func (r *Runner) follow() (stop func(collect bool) []report.Log) {
	file, err := os.OpenFile(r.logPath(), os.O_CREATE|os.O_TRUNC|os.O_RDWR, 0o600)
	if err != nil {
		return func(bool) []report.Log { return nil }
	}
	ended, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for last := r.logs == ""; !last; {
			select {
			case <-ended:
				last = true
			case <-time.After(20 * time.Millisecond):
			}
			// The engine writes a whole record at a time.
			text, _ := io.ReadAll(file)
			for _, line := range r.parseLog(string(text)) {
				if r.logs.Shows(line.Level) {
					r.r.Report(line)
				}
			}
		}
	}()
	return func(collect bool) []report.Log {
		close(ended)
		<-done
		defer file.Close()
		info, err := file.Stat()
		if err != nil || !collect {
			return nil
		}
		text, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-logTail), logTail))
		return r.parseLog(string(text))
	}
}

var (
	logRecord = regexp.MustCompile(`(?m)^\d{4}-\d\d-\d\dT\S+ \[(\w+)\] +`)
	printed   = regexp.MustCompile(`(?s)^unexpected data:\s+"?\S*/([^/\s]+):std(?:out|err)"?=(.*)`)
	// ownField matches what the SDK and the engine add to each tflog line.
	ownField     = regexp.MustCompile(`\s+(@caller|@module|tf_\w+|timestamp)=("(?:[^"\\]|\\.)*"|\S*)`)
	goPlugin     = regexp.MustCompile(`^(plugin address|configuring server automatic mTLS):`)
	standardLine = regexp.MustCompile(
		`^(?:\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(?:\.\d+)? )?(?:\[(TRACE|DEBUG|INFO|WARN|ERROR)\] *)?`)
	quotedBlock = regexp.MustCompile(`\n *\| ?`)
)

// parseLog picks the provider's lines out of the engine's log.
func (r *Runner) parseLog(text string) (lines []report.Log) {
	bodies := logRecord.Split(text, -1)
	for i, head := range logRecord.FindAllStringSubmatch(text, -1) {
		body := strings.TrimRight(bodies[i+1], " \n")
		if match := printed.FindStringSubmatch(body); match != nil && slices.Contains(r.types, match[1]) {
			lines = append(lines, printedLines(match[2])...)
			continue
		}
		source, message, _ := strings.Cut(body+" ", ": ")
		name, fromProvider := strings.CutPrefix(source, "provider."+plugin.Prefix)
		fromOurs := fromProvider && slices.Contains(r.types, strings.TrimSuffix(name, ".exe"))
		if fromOurs && !goPlugin.MatchString(message) {
			level := report.Level(strings.ToLower(head[1]))
			lines = append(lines, providerLog(level, strings.TrimSuffix(message, " ")))
		}
	}
	return lines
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
	fields := ownField.FindAllStringSubmatch(message, -1)
	if !slices.ContainsFunc(fields, func(field []string) bool { return field[1] == "timestamp" }) {
		return PlainLog(message)
	}
	line := report.Log{Level: level, Text: strings.TrimRight(ownField.ReplaceAllString(message, ""), ": \n")}
	for _, field := range fields {
		if field[1] == "tf_resource_type" || field[1] == "tf_data_source_type" {
			line.Resource = field[2]
		}
	}
	return line
}

// PlainLog reads a line from package log or fmt. One that names no level counts as info.
func PlainLog(line string) report.Log {
	match := standardLine.FindStringSubmatch(line)
	return report.Log{Level: cmp.Or(report.Level(strings.ToLower(match[1])), report.Info), Text: line[len(match[0]):]}
}
