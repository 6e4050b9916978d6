package build

import (
	"cmp"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// errorLine matches FILE:LINE:COLUMN: MESSAGE, where the column may be missing.
var errorLine = regexp.MustCompile(`^(\S.*?\.(?:go|mod|work|s|c|h)):(\d+)(?::(\d+))?: (.*)$`)

// Problems reads what go printed in dir when it failed with cause. Text that names no place is kept as it is.
func Problems(dir, output string, cause error) (problems report.Problems) {
	var unplaced []string
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		if isNoise(line) {
			continue
		}
		match := errorLine.FindStringSubmatch(line)
		continuation, continues := strings.CutPrefix(line, "\t")
		switch {
		case match != nil:
			path := project.Abs(dir, match[1])
			src, _ := os.ReadFile(path)
			row, _ := strconv.Atoi(match[2])
			column, _ := strconv.Atoi(match[3])
			problems = append(problems, &report.Problem{What: match[4], Place: report.At(path, src, row, column)})
		case continues && len(problems) > 0:
			last := problems[len(problems)-1]
			last.Detail = strings.TrimPrefix(last.Detail+"\n"+continuation, "\n")
		default:
			unplaced = append(unplaced, line)
		}
	}
	if len(problems) == 0 {
		detail := cmp.Or(strings.Join(unplaced, "\n"), cause.Error())
		return report.Problems{{What: "the provider does not build", Detail: detail}}
	}
	return problems
}

// isNoise reports whether a line of go's says nothing of what is wrong.
func isNoise(line string) bool {
	return line == "" ||
		strings.HasPrefix(line, "# ") ||
		strings.HasPrefix(line, "go: downloading ") ||
		strings.HasSuffix(line, "too many errors")
}
