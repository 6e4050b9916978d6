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

var placed = regexp.MustCompile(`^(\S.*?\.(?:go|mod|work|s|c|h)):(\d+)(?::(\d+))?: (.*)$`)

// Problems reads what go printed in dir when it failed with cause. Text that names no place is kept as it is.
func Problems(dir, output string, cause error) (problems report.Problems) {
	var rest []string
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		match := placed.FindStringSubmatch(line)
		switch {
		case line == "", strings.HasPrefix(line, "# "), strings.HasPrefix(line, "go: downloading "), strings.HasSuffix(line, "too many errors"):
		case match != nil:
			path := project.Abs(dir, match[1])
			src, _ := os.ReadFile(path)
			row, _ := strconv.Atoi(match[2])
			column, _ := strconv.Atoi(match[3])
			problems = append(problems, &report.Problem{What: match[4], Place: report.At(path, src, row, column)})
		case strings.HasPrefix(line, "\t") && len(problems) > 0:
			last := problems[len(problems)-1]
			last.Detail = strings.TrimPrefix(last.Detail+"\n"+line[1:], "\n")
		default:
			rest = append(rest, line)
		}
	}
	if len(problems) == 0 {
		return report.Problems{{What: "the provider does not build", Detail: cmp.Or(strings.Join(rest, "\n"), cause.Error())}}
	}
	return problems
}
