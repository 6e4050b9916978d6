package importer

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// A rendering is the workspace's files as the present choices give them.
type rendering struct {
	*linker
	files     map[string][]byte
	variables []variable
	secrets   secretSet
}

func (j *Job) render() *rendering {
	r := &rendering{linker: newLinker(j.objects, j.schema.ResourceSchemas), secrets: j.secrets()}
	imports, resources := hclwrite.NewEmptyFile(), map[string]*hclwrite.File{}
	for _, o := range j.objects {
		if resources[o.Type] == nil {
			resources[o.Type] = hclwrite.NewEmptyFile()
		}
		body := resources[o.Type].Body().AppendNewBlock("resource", []string{o.Type, o.Name}).Body()
		resources[o.Type].Body().AppendNewline()
		if !j.provider.implies(o.Type) {
			body.SetAttributeTraversal("provider", hcl.Traversal{hcl.TraverseRoot{Name: j.provider.name}})
		}
		r.resource(body, o, j.schema.Of("resource", o.Type))
		j.importBlock(imports.Body(), o, o.Name, false)
		imports.Body().AppendNewline()
	}
	r.files = j.provider.files(r.variables)
	r.files["imports.tf"] = format(imports)
	for resourceType, file := range resources {
		// The engine reads NAME_override.tf as changes to other files' blocks.
		name := resourceType
		if strings.HasSuffix(name, "_override") {
			name += "s"
		}
		r.files[name+".tf"] = format(file)
	}
	return r
}

func format(file *hclwrite.File) []byte {
	return []byte(strings.TrimSpace(string(hclwrite.Format(file.Bytes()))) + "\n")
}
