package tfconf

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// mostModules bounds the work on folders that each call the next more than once.
const mostModules = 10_000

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

func (c *Config) addModule(m *Module) {
	m.folder, _ = os.Stat(m.Dir)
	c.Modules = append(c.Modules, m)
	for _, path := range configFiles(m.Dir, c.Tofu) {
		if body := c.read(path); body != nil {
			m.Blocks = append(m.Blocks, blocksOf(body, topLevel)...)
		}
	}
}

// loadCalls adds the modules below the scope's. It reports false if it gave up.
func (c *Config) loadCalls(s *scope, fetched map[string]string) bool {
	refuse := func(call *Block, what, fix string) {
		c.problems = append(c.problems, &report.Problem{What: what, Fix: fix, Place: c.Place(call.Range)})
	}
	for _, call := range s.Find("module") {
		child := s.called(call, fetched)
		switch {
		case child.Dir == "":
			c.unfetched = true
		case s.within(child.Dir):
			refuse(call, "this module calls itself", "Correct its source.")
		case len(c.Modules) > mostModules:
			refuse(call, fmt.Sprintf("the workspace calls more than %d modules", mostModules),
				"Try the provider in a smaller one.")
			return false
		default:
			c.addModule(child)
			if !c.loadCalls(s.enter(child, instance{}), fetched) {
				return false
			}
		}
	}
	return true
}

// called returns the module that a block of the scope's calls. It has no Dir if init has yet to fetch it.
func (s *scope) called(call *Block, fetched map[string]string) *Module {
	path := append(slices.Clone(s.Path), Step{Name: "module"}, Step{Name: call.Labels[0]})
	child := &Module{Path: path, Remote: s.Remote, parent: s.Module, call: call}
	source := filepath.ToSlash(asText(s.argument([]*Block{call}, "source")))
	if strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
		child.Dir = filepath.Join(s.Dir, source)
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

// within reports whether a folder is that of m or of a module above it. A link may give it another path.
func (m *Module) within(dir string) bool {
	folder, err := os.Stat(dir)
	for ; err == nil && m != nil; m = m.parent {
		if os.SameFile(m.folder, folder) {
			return true
		}
	}
	return false
}
