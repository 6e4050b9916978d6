package pulumi

import (
	"bytes"
	"fmt"
	"go/format"
	"maps"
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

const (
	gitignore = `# It may hold secrets, under an empty passphrase.
/Pulumi.` + stack + `.yaml
/node_modules/
/venv/
__pycache__/
`
	packageJSON = `{
  "name": %q,
  "main": "index.ts",
  "dependencies": {
    "@pulumi/pulumi": "^3.147.0",
    "typescript": "^5.0.0"
  }
}
`
	tsconfigJSON = `{
  "compilerOptions": { "strict": true, "target": "es2020", "module": "commonjs", ` +
		`"moduleResolution": "node", "skipLibCheck": true },
  "files": ["index.ts"]
}
`
	goMod = "module %s\n\ngo 1.24\n\nrequire github.com/pulumi/pulumi/sdk/v3 v3.147.0\n"
)

// files returns the project. `pulumi package add` then adds the SDK, and names it in the language's own manifest.
func (p *program) files(language Language) (files map[string][]byte, err error) {
	name := p.pkg.Name + "-example"
	files = map[string][]byte{".gitignore": []byte(gitignore)}
	runtime := scalar(runtimes[language])
	if language == Python {
		runtime = mapping("name", runtime, "options", mapping("toolchain", scalar("pip"), "virtualenv", scalar("venv")))
	}
	project := mapping("name", scalar(name), "runtime", runtime)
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
		files["__main__.py"], files["requirements.txt"] = p.python(), []byte("pulumi>=3.147.0,<4.0.0\n")
	case TypeScript:
		files["index.ts"] = p.typescript()
		files["package.json"] = fmt.Appendf(nil, packageJSON, name)
		files["tsconfig.json"] = []byte(tsconfigJSON)
	case Go:
		files["go.mod"] = fmt.Appendf(nil, goMod, name)
		files["main.go"], err = format.Source(p.golang())
		if err != nil {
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

// variable names a resource in a program. The class on its end keeps it from being a keyword.
func (r *resource) variable() string { return camel(r.name + "_" + class(r.token)) }

// literal words a value with a language's own parts.
func literal(value cty.Value, leaf func(cty.Value) string, list, object string) string {
	if value.IsNull() || value.Type().IsPrimitiveType() {
		return leaf(value)
	}
	var items []string
	for key, item := range value.Elements() {
		text := leaf(item)
		if value.Type().IsMapType() {
			text = strconv.Quote(key.AsString()) + ": " + text
		}
		items = append(items, text)
	}
	if value.Type().IsMapType() {
		list = object
	}
	return fmt.Sprintf(list, strings.Join(items, ", "))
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

// goHead takes the SDK's name and import path.
const goHead = `package main

import (
%s %q
"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
pulumi.Run(func(ctx *pulumi.Context) error {
`

func (p *program) golang() []byte {
	alias := "provider"
	if len(p.resources) == 0 {
		alias = "_" // An unused import does not compile.
	}
	out := fmt.Appendf(nil, goHead, alias, p.pkg.Language.Go.ImportBasePath)
	for _, r := range p.resources {
		const call = "%s, err := provider.New%s(ctx, %q, &provider.%[2]sArgs{\n"
		out = fmt.Appendf(out, call, r.variable(), class(r.token), r.name)
		for _, in := range r.inputs {
			out = fmt.Appendf(out, "%s: %s,\n", capital(in.name), in.golang())
		}
		out = append(out, "})\nif err != nil {\nreturn err\n}\n"...)
		out = fmt.Appendf(out, "ctx.Export(%q, %s.ID())\n\n", camel(r.name+"_id"), r.variable())
	}
	return append(out, "return nil\n})\n}\n"...)
}

// goTypes has the plain types: those that a program holds, alone or in a list or a map.
var goTypes = map[string]string{"string": "String", "number": "Float64", "integer": "Int", "boolean": "Bool"}

func (in input) golang() string {
	if in.source != nil {
		if in.output == "id" {
			return in.source.variable() + ".ID()"
		}
		return in.source.variable() + "." + capital(in.output)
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
