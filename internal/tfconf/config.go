// Package tfconf reads a workspace's configuration without running the engine.
package tfconf

import (
	"os"
	"path/filepath"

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
	// folder is nil if Dir does not exist.
	folder os.FileInfo
}

// Load reads the configuration in dir. With an error, it still returns all that it could read.
func Load(dir string, opts Options) (*Config, error) {
	c := &Config{Options: opts, Dir: dir, Files: map[string][]byte{}, bodies: map[string]hcl.Body{}}
	c.addModule(&Module{Dir: dir})
	// A module's source may rest on a variable.
	c.loadDefinitions()
	c.loadCalls(c.rootScope(c.allFunctions(), nil), c.fetched())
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
