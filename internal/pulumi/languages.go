package pulumi

import (
	"bytes"
	"fmt"
	"go/format"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"
)

// A Language is one that a program can be written in.
type Language string

// The languages.
const (
	YAML       Language = "yaml"
	Python     Language = "python"
	TypeScript Language = "typescript"
	Go         Language = "go"
)

var runtimes = map[Language]string{YAML: "yaml", Python: "python", TypeScript: "nodejs", Go: "go"}

// files returns the project. `pulumi package add` then adds the SDK, and names it in the language's own manifest.
func (p *program) files(language Language) (files map[string][]byte, err error) {
	name := p.pkg.Name + "-example"
	files = map[string][]byte{".gitignore": []byte("# It may hold secrets, under an empty passphrase.\n/Pulumi." + stack + ".yaml\n/node_modules/\n/venv/\n__pycache__/\n")}
	project := mapping("name", scalar(name), "runtime", scalar(runtimes[language]))
	if len(p.config) > 0 {
		config := mapping()
		for _, key := range slices.Sorted(maps.Keys(p.config)) {
			add(config, p.pkg.Name+":"+key, mapping("value", scalar(text(p.config[key]))))
		}
		add(project, "config", config)
	}
	switch language {
	case YAML:
		p.yaml(project)
	case Python:
		project.Content[3] = mapping("name", scalar("python"), "options", mapping("toolchain", scalar("pip"), "virtualenv", scalar("venv")))
		files["__main__.py"], files["requirements.txt"] = p.python(), []byte("pulumi>=3.147.0,<4.0.0\n")
	case TypeScript:
		files["index.ts"] = p.typescript()
		files["package.json"] = fmt.Appendf(nil, "{\n  \"name\": %q,\n  \"main\": \"index.ts\",\n  \"dependencies\": {\n    \"@pulumi/pulumi\": \"^3.147.0\",\n    \"typescript\": \"^5.0.0\"\n  }\n}\n", name)
		files["tsconfig.json"] = []byte("{\n  \"compilerOptions\": { \"strict\": true, \"target\": \"es2020\", \"module\": \"commonjs\", \"moduleResolution\": \"node\", \"skipLibCheck\": true },\n  \"files\": [\"index.ts\"]\n}\n")
	case Go:
		files["go.mod"] = fmt.Appendf(nil, "module %s\n\ngo 1.24\n\nrequire github.com/pulumi/pulumi/sdk/v3 v3.147.0\n", name)
		if files["main.go"], err = format.Source(p.golang()); err != nil {
			return nil, err
		}
	}
	var encoded bytes.Buffer
	encoder := yaml.NewEncoder(&encoded)
	encoder.SetIndent(2)
	err = encoder.Encode(project)
	files["Pulumi.yaml"] = encoded.Bytes()
	return files, err
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func add(to *yaml.Node, key string, value *yaml.Node) {
	to.Content = append(to.Content, scalar(key), value)
}

// mapping takes a key and a node in turn.
func mapping(pairs ...any) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for pair := range slices.Chunk(pairs, 2) {
		add(node, pair[0].(string), pair[1].(*yaml.Node))
	}
	return node
}

func (p *program) yaml(project *yaml.Node) {
	resources, outputs := mapping(), mapping()
	for _, r := range p.resources {
		properties := mapping()
		for _, in := range r.inputs {
			if in.source != nil {
				add(properties, in.name, scalar("${"+in.source.name+"."+in.output+"}"))
			} else {
				add(properties, in.name, yamlValue(in.value))
			}
		}
		add(resources, r.name, mapping("type", scalar(p.pkg.Name+":"+class(r.token)), "properties", properties))
		add(outputs, camel(r.name+"_id"), scalar("${"+r.name+".id}"))
	}
	add(project, "resources", resources)
	add(project, "outputs", outputs)
}

func yamlValue(value cty.Value) *yaml.Node {
	// Pulumi reads ${ as a reference, and $$ as one dollar sign.
	escape := strings.NewReplacer("$", "$$").Replace
	switch t := value.Type(); {
	case value.IsNull() || t == cty.Number || t == cty.Bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: asJSON(value)}
	case t == cty.String:
		return scalar(escape(value.AsString()))
	case t.IsMapType():
		node := mapping()
		for key, item := range value.Elements() {
			add(node, escape(key.AsString()), yamlValue(item))
		}
		return node
	}
	node := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range value.Elements() {
		node.Content = append(node.Content, yamlValue(item))
	}
	return node
}

// variable names a resource in a program. The class on its end keeps it from being a keyword.
func (r *resource) variable() string { return camel(r.name + "_" + class(r.token)) }

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func snake(name string) string {
	name = strings.ToLower(wordStart.ReplaceAllString(strings.ReplaceAll(name, "-", "_"), "${1}_$2"))
	// Pulumi's SDKs mark a Python keyword so.
	if slices.Contains(strings.Fields("and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield"), name) {
		name += "_"
	}
	return name
}

// literal words a value with a language's own parts.
func literal(value cty.Value, leaf func(cty.Value) string, list, object string) string {
	if value.IsNull() || value.Type().IsPrimitiveType() {
		return leaf(value)
	}
	var items []string
	for key, item := range value.Elements() {
		if items = append(items, leaf(item)); value.Type().IsMapType() {
			items[len(items)-1] = strconv.Quote(key.AsString()) + ": " + leaf(item)
		}
	}
	if value.Type().IsMapType() {
		list = object
	}
	return fmt.Sprintf(list, strings.Join(items, ", "))
}

func (p *program) python() []byte {
	out := fmt.Appendf(nil, "import pulumi\nimport pulumi_%s as provider\n", strings.ReplaceAll(p.pkg.Name, "-", "_"))
	leaf := func(value cty.Value) string {
		if word, ok := map[string]string{"true": "True", "false": "False", "null": "None"}[asJSON(value)]; ok {
			return word
		}
		return asJSON(value)
	}
	for _, r := range p.resources {
		out = fmt.Appendf(out, "\n%s = provider.%s(\n    %q,\n", snake(r.variable()), class(r.token), r.name)
		for _, in := range r.inputs {
			if in.source != nil {
				out = fmt.Appendf(out, "    %s=%s.%s,\n", snake(in.name), snake(in.source.variable()), snake(in.output))
			} else {
				out = fmt.Appendf(out, "    %s=%s,\n", snake(in.name), literal(in.value, leaf, "[%s]", "{%s}"))
			}
		}
		out = fmt.Appendf(out, ")\npulumi.export(%q, %s.id)\n", camel(r.name+"_id"), snake(r.variable()))
	}
	return out
}

func (p *program) typescript() []byte {
	out := fmt.Appendf(nil, "import * as provider from \"@pulumi/%s\";\n", p.pkg.Name)
	for _, r := range p.resources {
		out = fmt.Appendf(out, "\nconst %s = new provider.%s(%q, {\n", r.variable(), class(r.token), r.name)
		for _, in := range r.inputs {
			if in.source != nil {
				out = fmt.Appendf(out, "    %s: %s.%s,\n", in.name, in.source.variable(), in.output)
			} else {
				out = fmt.Appendf(out, "    %s: %s,\n", in.name, asJSON(in.value))
			}
		}
		out = fmt.Appendf(out, "});\nexport const %s = %s.id;\n", camel(r.name+"_id"), r.variable())
	}
	return out
}

func (p *program) golang() []byte {
	alias := map[bool]string{true: "provider", false: "_"}[len(p.resources) > 0]
	out := fmt.Appendf(nil, "package main\n\nimport (\n%s %q\n\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n)\n\nfunc main() {\npulumi.Run(func(ctx *pulumi.Context) error {\n", alias, p.pkg.Language.Go.ImportBasePath)
	for _, r := range p.resources {
		out = fmt.Appendf(out, "%s, err := provider.New%s(ctx, %q, &provider.%[2]sArgs{\n", r.variable(), class(r.token), r.name)
		for _, in := range r.inputs {
			out = fmt.Appendf(out, "%s: %s,\n", capital(in.name), in.golang())
		}
		out = fmt.Appendf(out, "})\nif err != nil {\nreturn err\n}\nctx.Export(%q, %s.ID())\n\n", camel(r.name+"_id"), r.variable())
	}
	return append(out, "return nil\n})\n}\n"...)
}

// goTypes has the plain types: those that a program holds, alone or in a list or a map.
var goTypes = map[string]string{"string": "String", "number": "Float64", "integer": "Int", "boolean": "Bool"}

func (in input) golang() string {
	if in.source != nil {
		return in.source.variable() + "." + map[bool]string{true: "ID()", false: capital(in.output)}[in.output == "id"]
	}
	wrapper := "pulumi." + goTypes[in.kind.element()]
	return literal(in.value, func(value cty.Value) string {
		switch {
		case value.IsNull():
			return "nil"
		case value.Type() == cty.String:
			return wrapper + "(" + strconv.Quote(value.AsString()) + ")"
		}
		return wrapper + "(" + asJSON(value) + ")"
	}, wrapper+"Array{%s}", wrapper+"Map{%s}")
}
