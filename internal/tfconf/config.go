// Package tfconf reads a workspace's configuration without running the engine.
package tfconf

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdev/tfdev/internal/report"
)

// Options says how the engine would read a workspace.
type Options struct {
	// Tofu reads .tofu files, and takes OpenTofu's default host.
	Tofu bool
	Env  map[string]string
	// Piped names the variables of Env that were read from a pipe.
	Piped []string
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

	// definitions holds each root variable's, from the weakest to the strongest.
	definitions map[string][]Definition
	bodies      map[string]hcl.Body
	unfetched   bool
	problems    report.Problems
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
}

const maxDepth = 32

// Load reads the configuration in dir. With an error, it still returns all that it could read.
func Load(dir string, opts Options) (*Config, error) {
	c := &Config{Options: opts, Dir: dir, Files: map[string][]byte{}, bodies: map[string]hcl.Body{}}
	c.loadModule(&Module{Dir: dir}, c.fetched())
	c.loadDefinitions()
	return c, c.problems.Err()
}

// Root is the workspace's own module.
func (c *Config) Root() *Module { return c.Modules[0] }

// Incomplete reports whether some of the configuration did not parse, or is in a module that init has yet to fetch.
func (c *Config) Incomplete() bool { return c.unfetched || len(c.problems) > 0 }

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

// ModuleManifest is the file in which init lists the modules that it installed.
func (c *Config) ModuleManifest() string {
	return filepath.Join(c.DataDir(), "modules", "modules.json")
}

// fetched returns the folder of each module that init installed, by its key, such as "a.b".
func (c *Config) fetched() map[string]string {
	var manifest struct{ Modules []struct{ Key, Dir string } }
	data, _ := os.ReadFile(c.ModuleManifest())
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
		if body := c.read(path); body != nil {
			m.Blocks = append(m.Blocks, blocksOf(body, topLevel)...)
		}
	}
	for _, call := range m.Find("module") {
		child := m.called(call, fetched)
		switch {
		case m.within(child.Dir) || len(child.Path) > 2*maxDepth:
			c.problems = append(c.problems, &report.Problem{
				What:  "this module calls itself",
				Fix:   "Correct its source.",
				Place: c.Place(call.Range),
			})
		case child.Dir == "":
			c.unfetched = true
		default:
			c.loadModule(child, fetched)
		}
	}
}

// called returns the module that a block of m calls. It has no Dir if init has yet to fetch it.
func (m *Module) called(call *Block, fetched map[string]string) *Module {
	path := append(slices.Clone(m.Path), Step{Name: "module"}, Step{Name: call.Labels[0]})
	child := &Module{Path: path, Remote: m.Remote, parent: m, call: call}
	source := filepath.ToSlash(call.Literal("source"))
	if strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
		child.Dir = filepath.Join(m.Dir, source)
		return child
	}
	var names []string
	for i := 1; i < len(path); i += 2 {
		names = append(names, path[i].Name)
	}
	child.Dir, child.Remote = fetched[strings.Join(names, ".")], true
	return child
}

// child returns the module that m calls under a name, or nil.
func (c *Config) child(m *Module, name string) *Module {
	for _, other := range c.Modules {
		if other.parent == m && other.call.Labels[0] == name {
			return other
		}
	}
	return nil
}

func (m *Module) within(dir string) bool {
	return m != nil && (m.Dir == dir || m.parent.within(dir))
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
