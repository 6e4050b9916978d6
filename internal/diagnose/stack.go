package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A stack is the lines that Go prints when a program crashes, from "panic: " on.
type stack []string

var (
	stackStart     = regexp.MustCompile(`^(panic|fatal error): `)
	goroutineStart = regexp.MustCompile(`^goroutine \d+ .*\[`)
	frameLocation  = regexp.MustCompile(`^\s*(.+\.(?:go|s)):(\d+)(?: \+0x.*| fp=.*)?$`)
)

// findStack returns the stack at the end of a log, or nil.
// The provider may have logged the word panic before, so only the last one above a goroutine counts.
func findStack(log []string) stack {
	for i := slices.IndexFunc(log, goroutineStart.MatchString); i >= 0; i-- {
		if stackStart.MatchString(log[i]) {
			return log[i:]
		}
	}
	return nil
}

// message returns the first line of what the panic said, and the next few if it has more.
func (s stack) message() (headline string, more []string) {
	const shown = 3
	for _, line := range s[1:min(len(s), 1+shown)] {
		if line == "" || strings.HasPrefix(line, "goroutine ") || strings.HasPrefix(line, "[signal ") {
			break
		}
		more = append(more, line)
	}
	return stackStart.ReplaceAllString(s[0], ""), more
}

// A frame is one call of a stack.
type frame struct {
	// function has its package's name, but not its path: provider.(*server).Create.
	function string
	file     string
	line     int
}

// frames reads the first goroutine, which is the one that failed. The innermost call comes first.
func (s stack) frames() (frames []frame) {
	for i := 1; i < len(s); i++ {
		if len(frames) > 0 && strings.HasPrefix(s[i], "goroutine ") {
			break
		}
		// A frame is two lines: the call, and then its location.
		if location := frameLocation.FindStringSubmatch(s[i]); location != nil {
			line, _ := strconv.Atoi(location[2])
			frames = append(frames, frame{function: functionOf(s[i-1]), file: location[1], line: line})
		}
	}
	return frames
}

// functionOf takes the import path and the arguments off a call.
func functionOf(call string) string {
	arguments := strings.LastIndex(call, "(")
	if arguments < 0 {
		return ""
	}
	name := call[:arguments]
	return name[strings.LastIndex(name, "/")+1:]
}

var (
	// The SDKs' own frames say which request was being served.
	serverMethod = regexp.MustCompile(`^(?:fwserver\.\(\*Server\)|tf[56]server\.\(\*server\))\.([A-Z]\w+)$`)
	sdkv2Method  = regexp.MustCompile(`^schema\.\(\*Resource\)\.(create|read|update|delete)$`)
)

// authorsNames gives the names that a provider's author knows those methods by.
var authorsNames = map[string]string{
	"CreateResource":      "Create",
	"ReadResource":        "Read",
	"UpdateResource":      "Update",
	"DeleteResource":      "Delete",
	"ImportResourceState": "ImportState",
	"create":              "Create",
	"read":                "Read",
	"update":              "Update",
	"delete":              "Delete",
}

// operationOf names what the provider had been asked to do, or nothing. The innermost frame is the most exact.
func operationOf(frames []frame) string {
	for _, f := range frames {
		if method := cmp.Or(firstGroup(serverMethod, f.function), firstGroup(sdkv2Method, f.function)); method != "" {
			return cmp.Or(authorsNames[method], method)
		}
	}
	return ""
}
