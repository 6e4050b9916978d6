package engine

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	hcl1 "github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"
	"github.com/hashicorp/hcl/hcl/printer"
	"github.com/hashicorp/hcl/hcl/token"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

// CLIConfig is the user's CLI configuration, from every file that the engine would read. It is HCL 1.
type CLIConfig struct {
	Files []string
	// InstallationFile holds the provider_installation block in effect. It is empty if there is none.
	InstallationFile string
	// Methods are that block's ways to install, and Overrides its dev_overrides, by address as written.
	Methods   []Method
	Overrides map[string]string

	kind Kind
	// rest is everything but provider_installation: credentials, hosts, the plugin cache.
	rest []*ast.ObjectItem
}

// A Method is one block in provider_installation.
type Method struct {
	Type             string
	Path             string
	Include, Exclude []string
}

// maxCLIConfigSize is far more than any real file takes.
const maxCLIConfigSize = 16 * textfile.MiB

// ReadCLIConfig reads the configuration that this engine would find with this environment.
func ReadCLIConfig(kind Kind, env project.Env) (*CLIConfig, error) {
	c := &CLIConfig{kind: kind, Overrides: map[string]string{}}
	for _, path := range cliConfigFiles(kind, env) {
		src, err := textfile.Read(path, maxCLIConfigSize)
		if err != nil {
			continue // The engine carries on too.
		}
		file, err := hcl1.ParseBytes(src)
		if err != nil {
			return nil, &report.Problem{
				What:   "the engine's CLI configuration does not parse",
				Detail: err.Error(),
				Fix:    "Correct the file.",
				Place:  report.Place{File: path},
			}
		}
		c.Files = append(c.Files, path)
		for _, item := range children(file.Node) {
			if keyOf(item) != "provider_installation" {
				c.rest = append(c.rest, item)
				continue
			}
			// Of two blocks the engine uses the first. The JSON parser splits one block into an item per method.
			isFirstBlock := c.InstallationFile == "" || c.InstallationFile == path && item.Keys[0].Token.JSON
			if isFirstBlock {
				c.InstallationFile = path
				c.readInstallation(item)
			}
		}
	}
	return c, nil
}

func (c *CLIConfig) readInstallation(block *ast.ObjectItem) {
	methods := children(block.Val)
	// From JSON, the method's name comes as a second key.
	if len(block.Keys) > 1 {
		methods = []*ast.ObjectItem{{Keys: block.Keys[1:], Val: block.Val}}
	}
	for _, item := range methods {
		if keyOf(item) == "dev_overrides" {
			_ = hcl1.DecodeObject(&c.Overrides, item.Val) // The engine reports a malformed block, and skips it too.
			continue
		}
		method := Method{Type: keyOf(item)}
		_ = hcl1.DecodeObject(&method, item.Val)
		c.Methods = append(c.Methods, method)
	}
}

func keyOf(item *ast.ObjectItem) string { return fmt.Sprint(item.Keys[0].Token.Value()) }

func children(node ast.Node) (items []*ast.ObjectItem) {
	switch node := node.(type) {
	case *ast.ObjectList:
		return node.Items
	case *ast.ObjectType:
		return node.List.Items
	case *ast.ListType:
		for _, element := range node.List {
			items = append(items, children(element)...)
		}
	}
	return items
}

// matches reports whether an address as the configuration writes it, wildcards included, means this provider.
func (c *CLIConfig) matches(pattern string, a tfaddr.Provider) bool {
	parts := strings.Split(pattern, "/")
	if len(parts) == 1 {
		parts = append([]string{"hashicorp"}, parts...)
	}
	if len(parts) == 2 {
		parts = append([]string{c.kind.Host()}, parts...)
	}
	address := []string{a.Hostname.String(), a.Namespace, a.Type}
	return slices.EqualFunc(parts, address, func(want, got string) bool {
		return want == "*" || strings.EqualFold(want, got)
	})
}

// Override returns the folder that the user's dev_overrides gives a provider, or nothing.
func (c *CLIConfig) Override(a tfaddr.Provider) string {
	for pattern, dir := range c.Overrides {
		if c.matches(pattern, a) {
			return dir
		}
	}
	return ""
}

// Hides reports whether a plain init would miss a provider in the plugin path at root.
// Any provider_installation block turns off the folders that the engine searches unasked.
func (c *CLIConfig) Hides(root string, a tfaddr.Provider) bool {
	return c.InstallationFile != "" && !slices.ContainsFunc(c.Methods, func(m Method) bool {
		return m.Type == "filesystem_mirror" && filepath.Clean(m.Path) == root && c.serves(m, a)
	})
}

// Offline reports whether a plain init would ask no registry or network mirror for a provider.
func (c *CLIConfig) Offline(a tfaddr.Provider) bool {
	return c.InstallationFile != "" && !slices.ContainsFunc(c.Methods, func(m Method) bool {
		return m.Type != "filesystem_mirror" && c.serves(m, a)
	})
}

func (c *CLIConfig) serves(m Method, a tfaddr.Provider) bool {
	matches := func(pattern string) bool { return c.matches(pattern, a) }
	included := len(m.Include) == 0 || slices.ContainsFunc(m.Include, matches)
	return included && !slices.ContainsFunc(m.Exclude, matches)
}

// withOverrides returns the user's configuration, with these providers served from dir.
// It has no way to install a provider, because init runs on the user's own files.
func (c *CLIConfig) withOverrides(addresses []tfaddr.Provider, dir string) ([]byte, error) {
	var out bytes.Buffer
	for _, item := range c.rest {
		if item.Keys[0].Token.JSON {
			requote(item)
		}
		if err := printer.Fprint(&out, item); err != nil {
			return nil, err
		}
		out.WriteString("\n")
	}
	out.WriteString("provider_installation {\n  dev_overrides {\n")
	for pattern, theirs := range c.Overrides {
		if !slices.ContainsFunc(addresses, func(a tfaddr.Provider) bool { return c.matches(pattern, a) }) {
			fmt.Fprintf(&out, "    %q = %q\n", pattern, theirs)
		}
	}
	for _, a := range addresses {
		fmt.Fprintf(&out, "    %q = %q\n", a, dir)
	}
	out.WriteString("  }\n}\n")
	return out.Bytes(), nil
}

// requote turns JSON's string escapes, which the printer would copy, into HCL's.
func requote(item *ast.ObjectItem) {
	ast.Walk(item, func(node ast.Node) (ast.Node, bool) {
		if literal, ok := node.(*ast.LiteralType); ok && literal.Token.Type == token.STRING {
			literal.Token.Text = strconv.Quote(fmt.Sprint(literal.Token.Value()))
		}
		return node, true
	})
}
