package tfconf

import (
	"encoding/base64"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfdev/tfdev/internal/textfile"
)

var unchanged = stdlib.MakeToFunc(cty.DynamicPseudoType)

// exactFunctions give what the engine's do even though tfdev converts no variable to its declared type.
var exactFunctions = map[string]function.Function{
	"abspath": unchanged, "sensitive": unchanged,
	"format": stdlib.FormatFunc, "join": stdlib.JoinFunc, "trimspace": stdlib.TrimSpaceFunc,
}

// likelyFunctions are good enough to find a file or a secret, where a wrong guess costs little.
var likelyFunctions = map[string]function.Function{
	"nonsensitive": unchanged, "tolist": unchanged, "tomap": unchanged, "toset": unchanged,
	"tostring": stdlib.MakeToFunc(cty.String), "try": tryfunc.TryFunc,
	"chomp": stdlib.ChompFunc, "lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "trim": stdlib.TrimFunc,
	"trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc, "replace": stdlib.ReplaceFunc,
	"split": stdlib.SplitFunc, "substr": stdlib.SubstrFunc, "coalesce": stdlib.CoalesceFunc,
	"concat": stdlib.ConcatFunc, "element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc,
	"keys": stdlib.KeysFunc, "values": stdlib.ValuesFunc, "length": stdlib.LengthFunc,
	"lookup": stdlib.LookupFunc, "merge": stdlib.MergeFunc, "zipmap": stdlib.ZipmapFunc,
	"csvdecode": stdlib.CSVDecodeFunc, "jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
	"pathexpand": onText(func(path string) (string, error) { return expandHome(path), nil }),
	"base64encode": onText(func(text string) (string, error) {
		return base64.StdEncoding.EncodeToString([]byte(text)), nil
	}),
	"base64decode": onText(func(text string) (string, error) {
		decoded, err := base64.StdEncoding.DecodeString(text)
		return string(decoded), err
	}),
}

// allFunctions adds those that read files to the other two sets.
func (c *Config) allFunctions() map[string]function.Function {
	all := maps.Clone(exactFunctions)
	maps.Copy(all, likelyFunctions)
	all["file"] = onText(c.readData)
	// A template gets the set as it is now, so it cannot include itself.
	all["templatefile"] = c.templateFunction(maps.Clone(all))
	return all
}

func onText(convert func(string) (string, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}},
		Type:   function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			text, err := convert(args[0].AsString())
			return cty.StringVal(text), err
		},
	})
}

func (c *Config) templateFunction(functions map[string]function.Function) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}, {Type: cty.DynamicPseudoType}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			text, err := c.readData(args[0].AsString())
			if err != nil {
				return cty.NilVal, err
			}
			template, diags := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
			if diags.HasErrors() {
				return cty.NilVal, diags
			}
			value, _ := template.Value(&hcl.EvalContext{Variables: args[1].AsValueMap(), Functions: functions})
			return value, nil
		},
	})
}

// readData reads a file that the configuration names. It leaves a pipe for the engine.
func (c *Config) readData(path string) (string, error) {
	path = c.dataPath(path)
	if textfile.IsPipe(path) {
		return "", errors.New("it is a pipe")
	}
	content, err := textfile.Read(path, textfile.MiB)
	return string(content), err
}

// dataPath resolves a path as the engine's file functions do.
func (c *Config) dataPath(path string) string { return c.abs(expandHome(path)) }

func expandHome(path string) string {
	rest, inHome := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/")
	if home, err := os.UserHomeDir(); inHome && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

// calls visits the function calls in an expression.
func calls(expr hcl.Expression, visit func(*hclsyntax.FunctionCallExpr)) {
	walk(expr, func(node hclsyntax.Node) {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && len(call.Args) > 0 {
			visit(call)
		}
	})
}

// walk visits the parts of an expression in the native syntax.
func walk(expr hcl.Expression, visit func(hclsyntax.Node)) {
	if native, ok := expr.(hclsyntax.Expression); ok {
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			visit(node)
			return nil
		})
	}
}

// filesRead lists the files that an expression names to file, templatefile and their kin.
func (s *scope) filesRead(expr hcl.Expression, in instance) (paths []string) {
	calls(expr, func(call *hclsyntax.FunctionCallExpr) {
		readsFile := strings.HasPrefix(call.Name, "file") && call.Name != "fileset" || call.Name == "templatefile"
		if !readsFile {
			return
		}
		if path := asText(s.value(call.Args[0], in)); path != "" {
			paths = append(paths, s.config.dataPath(path))
		}
	})
	return paths
}

// DataFiles lists the files that the configuration reads, as far as their paths are known before a plan.
func (c *Config) DataFiles() (paths []string) {
	for _, s := range c.rootScope(c.allFunctions(), nil).all() {
		for _, b := range s.Blocks {
			attributes := b.Attributes()
			for _, in := range s.instances(b) {
				for _, attribute := range attributes {
					paths = append(paths, s.filesRead(attribute.Expr, in)...)
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}
