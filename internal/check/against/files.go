package against

import (
	"bytes"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfdev/tfdev/internal/textfile"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// files holds contents by path.
type files map[string][]byte

// filesIn returns the configuration files of one folder, by absolute path.
func filesIn(config *tfconf.Config, dir string) files {
	found := files{}
	for path, content := range config.Files {
		if filepath.Dir(path) == dir && tfconf.IsConfigFile(filepath.Base(path)) {
			found[path] = textfile.Decode(content)
		}
	}
	return found
}

func isJSON(path string) bool { return filepath.Ext(path) == ".json" }

// parse reads a file that tfconf has read without an error.
func parse(content []byte) *hclwrite.File {
	file, diags := hclwrite.ParseConfig(content, "", hcl.InitialPos)
	if diags.HasErrors() {
		return hclwrite.NewEmptyFile()
	}
	return file
}

// nameOf returns what a module's other blocks call one, such as acme_server.web, var.size or data.acme_image.a.
func nameOf(blockType string, labels []string) string {
	switch blockType {
	case "resource":
		return strings.Join(labels, ".")
	case "variable":
		blockType = "var"
	}
	return strings.Join(append([]string{blockType}, labels...), ".")
}

// attributesIn lists a body's at any depth.
func attributesIn(body *hclwrite.Body) []*hclwrite.Attribute {
	all := slices.Collect(maps.Values(body.Attributes()))
	for _, block := range body.Blocks() {
		all = append(all, attributesIn(block.Body())...)
	}
	return all
}

// expressionOf returns nil for one that it cannot read.
func expressionOf(attribute *hclwrite.Attribute) hclsyntax.Expression {
	// A heredoc ends only with a line break.
	source := append(attribute.Expr().BuildTokens(nil).Bytes(), '\n')
	expr, diags := hclsyntax.ParseExpression(source, "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	return expr
}

// withoutBlocks returns a file without the blocks at some paths. In a path, a star stands for a label.
func withoutBlocks(name string, content []byte, paths ...[]string) []byte {
	if isJSON(name) {
		return withoutInJSON(content, paths...)
	}
	file := parse(content)
	for _, path := range paths {
		removeBlocks(file.Body(), slices.DeleteFunc(slices.Clone(path), func(step string) bool { return step == "*" }))
	}
	return file.Bytes()
}

func removeBlocks(body *hclwrite.Body, types []string) {
	for _, block := range body.Blocks() {
		switch {
		case block.Type() != types[0]:
		case len(types) == 1:
			body.RemoveBlock(block)
		default:
			removeBlocks(block.Body(), types[1:])
		}
	}
}

func withoutInJSON(content []byte, paths ...[]string) []byte {
	var whole any
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	if decoder.Decode(&whole) != nil {
		return content
	}
	for _, path := range paths {
		removeKeys(whole, path)
	}
	content, _ = json.MarshalIndent(whole, "", "  ") // It came from JSON.
	return content
}

// removeKeys allows for a list of objects wherever an object may stand, as the engines do.
func removeKeys(value any, path []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			removeKeys(item, path)
		}
	case map[string]any:
		for key, inner := range value {
			if key != path[0] && path[0] != "*" {
				continue
			}
			if len(path) > 1 {
				removeKeys(inner, path[1:])
			}
			// An object that should hold labels may not be empty.
			labels, isObject := inner.(map[string]any)
			if len(path) == 1 || isObject && len(labels) == 0 && !slices.Contains(path, "provisioner") {
				delete(value, key)
			}
		}
	}
}

// jsonPaths gives the keys that lead to some named blocks.
func jsonPaths(names []string) (paths [][]string) {
	for _, name := range names {
		path := strings.Split(name, ".")
		if path[0] != "data" && path[0] != "module" {
			path = slices.Insert(path, 0, "resource")
		}
		paths = append(paths, path)
	}
	return paths
}
