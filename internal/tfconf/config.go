// Package tfconf reads a workspace's configuration without running the engine.
package tfconf

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"

	"github.com/tfdev/tfdev/internal/report"
)

// Options says how the engine would read a workspace.
type Options struct {
	// Tofu reads .tofu files, and takes OpenTofu's default host.
	Tofu bool
	Env  map[string]string
	// Vars are the -var and -var-file arguments, in order.
	Vars []Var
}

// Config is a workspace's modules and variable values at one moment.
type Config struct {
	Options
	Dir string
	// Modules starts with the root. A module that init has yet to fetch is missing.
	Modules []*Module
	// Files holds each file that was read, by absolute path.
	Files map[string][]byte

	values   map[string][]value
	parser   *hclparse.Parser
	problems report.Problems
}

// A Module is one call of a folder of configuration.
type Module struct {
	Path   Address
	Dir    string
	Blocks []*Block
	// Remote modules were fetched by init.
	Remote bool

	parent *Module
	call   *Block
	scope  *hcl.EvalContext
}

const (
	maxFileSize = 64 << 20
	maxDepth    = 32
)

// Load reads the configuration in dir. With an error, it still returns all that it could read.
func Load(dir string, opts Options) (*Config, error) {
	c := &Config{Options: opts, Dir: dir, Files: map[string][]byte{}, parser: hclparse.NewParser()}
	c.loadModule(&Module{Dir: dir}, c.fetched())
	c.loadValues()
	return c, c.problems.Err()
}

// Root is the workspace's own module.
func (c *Config) Root() *Module { return c.Modules[0] }

// DataDir is where init keeps its work.
func (c *Config) DataDir() string {
	if dir := c.Env["TF_DATA_DIR"]; dir != "" {
		return c.abs(dir)
	}
	return filepath.Join(c.Dir, ".terraform")
}

func (c *Config) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Dir, path)
}

// fetched returns the folder of each module that init installed, by its key, such as "a.b".
func (c *Config) fetched() map[string]string {
	var manifest struct{ Modules []struct{ Key, Dir string } }
	data, _ := os.ReadFile(filepath.Join(c.DataDir(), "modules", "modules.json"))
	_ = json.Unmarshal(data, &manifest) // No manifest, no modules: init comes first.
	dirs := map[string]string{}
	for _, m := range manifest.Modules {
		dirs[m.Key] = c.abs(m.Dir)
	}
	return dirs
}

func (c *Config) loadModule(m *Module, fetched map[string]string) {
	c.Modules = append(c.Modules, m)
	for _, path := range configFiles(m.Dir, c.Tofu) {
		if body := c.parse(path); body != nil {
			m.Blocks = append(m.Blocks, blocksOf(body, topLevel)...)
		}
	}
	for _, call := range m.Find("module") {
		child := &Module{Path: append(slices.Clone(m.Path), Step{Name: "module"}, Step{Name: call.Labels[0]}), Remote: m.Remote, parent: m, call: call}
		if source := filepath.ToSlash(call.Literal("source")); strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
			child.Dir = filepath.Join(m.Dir, source)
		} else {
			var key []string
			for i := 1; i < len(child.Path); i += 2 {
				key = append(key, child.Path[i].Name)
			}
			child.Dir, child.Remote = fetched[strings.Join(key, ".")], true
		}
		switch {
		case m.within(child.Dir) || len(child.Path) > 2*maxDepth:
			c.problems = append(c.problems, &report.Problem{What: "this module calls itself", Fix: "Correct its source.", Place: c.Place(call.Range)})
		case child.Dir != "":
			c.loadModule(child, fetched)
		}
	}
}

func (m *Module) within(dir string) bool {
	return m != nil && (m.Dir == dir || m.parent.within(dir))
}

func (c *Config) parse(path string) hcl.Body {
	if file, seen := c.parser.Files()[path]; seen {
		return file.Body
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileSize {
		c.problems = append(c.problems, &report.Problem{What: "the file is larger than 64 MiB", Fix: "Split it, or move it out of the workspace.", Place: report.Place{File: path}})
		return nil
	}
	src, err := os.ReadFile(path)
	if err != nil {
		c.problems = append(c.problems, &report.Problem{What: err.Error(), Fix: "Put the file back, or stop naming it."})
		return nil
	}
	c.Files[path] = src
	parse := c.parser.ParseHCL
	if strings.HasSuffix(path, ".json") {
		parse = c.parser.ParseJSON
	}
	file, diags := parse(src, path)
	// One slip sets off a run of follow-on errors, so the first is the one to show.
	if len(diags) > 0 {
		problem := &report.Problem{What: diags[0].Summary, Detail: diags[0].Detail, Place: report.Place{File: path}}
		if diags[0].Subject != nil {
			problem.Place = c.Place(*diags[0].Subject)
		}
		c.problems = append(c.problems, problem)
	}
	if file == nil {
		return nil
	}
	return file.Body
}

// Place returns where a range starts. It never quotes a file of variable values, which is where secrets are kept.
func (c *Config) Place(r hcl.Range) report.Place {
	path := c.abs(r.Filename)
	var src []byte
	if IsConfigFile(filepath.Base(path)) {
		src = c.Files[path]
	}
	return report.At(path, src, r.Start.Line, r.Start.Column)
}

// Text returns an expression as it was written.
func (c *Config) Text(expr hcl.Expression) string {
	return string(expr.Range().SliceBytes(c.Files[expr.Range().Filename]))
}
