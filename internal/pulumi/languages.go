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
func (p *program) files() (files map[string][]byte, err error) {
	name := p.pkg.Name + "-example"
	files = map[string][]byte{".gitignore": []byte(gitignore)}
	runtime := scalar(runtimes[p.language])
	if p.language == Python {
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
	switch p.language {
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

// export names its id among the stack's outputs.
func (r *resource) export() string { return camel(r.name + "_id") }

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
