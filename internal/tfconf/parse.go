package tfconf

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

const maxFileSize = 64 * textfile.MiB

// read returns a file's body, or nil. It keeps the bytes as they are, since the engine will be given them.
func (c *Config) read(path string) hcl.Body {
	if body, seen := c.bodies[path]; seen {
		return body
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileSize {
		c.problems = append(c.problems, &report.Problem{
			What:  "the file is larger than 64 MiB",
			Fix:   "Split it, or move it out of the workspace.",
			Place: report.Place{File: path},
		})
		return nil
	}
	src, err := os.ReadFile(path)
	if err != nil {
		c.problems = append(c.problems, unreadable(err))
		return nil
	}
	return c.add(path, src)
}

func unreadable(err error) *report.Problem {
	if errors.Is(err, textfile.ErrTooLarge) {
		return &report.Problem{What: err.Error(), Fix: "Check that it is the right file."}
	}
	return &report.Problem{What: err.Error(), Fix: "Put the file back, or stop naming it."}
}

// add makes a file part of the configuration, and returns its body.
func (c *Config) add(path string, src []byte) hcl.Body {
	body, diags := parse(path, src)
	c.Files[path], c.bodies[path] = src, body
	// One slip sets off a run of follow-on errors, so the first is the one to show.
	if len(diags) > 0 {
		problem := &report.Problem{What: diags[0].Summary, Detail: diags[0].Detail, Place: report.Place{File: path}}
		if diags[0].Subject != nil {
			problem.Place = c.Place(*diags[0].Subject)
		}
		c.problems = append(c.problems, problem)
	}
	return body
}

// A parsedFile is the last reading of one path.
type parsedFile struct {
	src   []byte
	body  hcl.Body
	diags hcl.Diagnostics
}

// A cycle loads the configuration before each step, so that a save counts at once. Only what has changed is parsed.
var (
	parsedFiles = map[string]parsedFile{}
	parsedMutex sync.Mutex
)

// mostParsedFiles bounds the memory of a long watch, in which each sandbox brings new paths.
const mostParsedFiles = 4096

func parse(path string, src []byte) (hcl.Body, hcl.Diagnostics) {
	parsedMutex.Lock()
	defer parsedMutex.Unlock()
	if last, ok := parsedFiles[path]; ok && bytes.Equal(last.src, src) {
		return last.body, last.diags
	}
	var file *hcl.File
	parsed := parsedFile{src: src}
	if strings.HasSuffix(path, ".json") {
		file, parsed.diags = json.Parse(src, path)
	} else {
		file, parsed.diags = hclsyntax.ParseConfig(src, path, hcl.InitialPos)
	}
	if file != nil {
		parsed.body = file.Body
	}
	if len(parsedFiles) >= mostParsedFiles {
		clear(parsedFiles)
	}
	parsedFiles[path] = parsed
	return parsed.body, parsed.diags
}
