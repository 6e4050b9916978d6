package engine

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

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
		"TF_LOG":          GeneralLogLevel(r.logs),
		"TF_LOG_PATH":     r.logPath(),
		"TF_LOG_CORE":     "warn",
		"TF_LOG_PROVIDER": level,
	})
}

// GeneralLogLevel returns the TF_LOG for a provider whose lines are shown from a level up.
// SDKv2's logging.NewTransport, and many a client, log requests only if it is debug or trace.
// It also makes the engine log more, so it is set only then.
func GeneralLogLevel(shown report.Level) string {
	if !shown.Shows(report.Debug) {
		return ""
	}
	return strings.ToUpper(string(shown))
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
		parser := logParser{types: r.types}
		for last := r.logs == ""; !last; {
			select {
			case <-ended:
				last = true
			case <-time.After(20 * time.Millisecond):
			}
			// The engine writes a whole record at a time.
			text, _ := io.ReadAll(file)
			for _, line := range parser.parse(string(text)) {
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
		return (&logParser{types: r.types}).parse(string(text))
	}
}
