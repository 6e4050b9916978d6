package port

import (
	_ "embed"
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/migrate/sdk"
	"github.com/tfdev/tfdev/internal/naming"
)

//go:embed component.go.tmpl
var componentTemplate string

// componentData fills that template. Its strings are code.
type componentData struct {
	TypeName, Label            string
	Package, Interface         string
	GoType, Constructor, Model string
	Interfaces                 []string
	// Meta is the field for what the provider configured. MetaType is empty unless the code tells it.
	Meta, MetaType string
	Fields         string
	Timeouts       string
	SetHashes      string
	Notes, Schema  string
	Methods        []method
	Upgraders      string
}

// write gives the framework's type with its methods, and fills ported with the functions that they call.
func (p *port) write(metaType ast.Expr) (string, error) {
	p.start()
	data := componentData{
		TypeName: p.Name, Label: p.Kind.Label(), Interface: p.kindName(),
		Package: strings.TrimSuffix(p.out.Codef(naming.Joined(string(p.Kind))+".%s", ""), "."),
		GoType:  p.goType(), Constructor: p.constructor(), Model: p.model(),
		Meta:   "meta",
		Fields: p.modelFields(), Timeouts: p.defaultTimeouts(), SetHashes: p.setHashes(p.Resource, ""),
	}
	if data.MetaType = p.copyOf(sdk.Value{Expr: metaType}, false); data.MetaType != "" {
		data.Meta = "client"
	}
	if p.Version > 0 && p.isResource() {
		data.Schema = fmt.Sprintf("Version: %d,\n", p.Version)
		data.Upgraders = p.upgraders("r." + data.Meta)
	}
	data.Schema += p.describe(p.Description, p.Deprecation) + p.object(p.Resource, false)
	data.Methods = p.methods("r." + data.Meta)
	for len(p.queue) > 0 {
		next := p.queue[0]
		p.queue = p.queue[1:]
		p.ported[next] = p.portFunction(next)
	}

	abilities := []string{"Configure"}
	if p.isResource() {
		abilities = append(abilities, "ModifyPlan")
	}
	if p.Fields.Has("Importer") && p.isResource() {
		abilities = append(abilities, "ImportState")
	}
	if data.Upgraders != "" {
		abilities = append(abilities, "UpgradeState")
	}
	for _, ability := range abilities {
		data.Interfaces = append(data.Interfaces, data.Package+"."+data.Interface+"With"+ability)
	}

	data.Notes = p.unportedFields()
	code, err := p.out.Fill(componentTemplate, data)
	if err != nil {
		return "", err
	}
	hoisted := strings.Join(p.hoisted, "")
	data.Notes = p.remainingComments(code+hoisted) + data.Notes
	code, err = p.out.Fill(componentTemplate, data)
	return code + hoisted, err
}

// withID adds the id that SDKv2 gives every schema.
func withID(r *sdk.Resource) {
	if r.Attribute("id") == nil {
		id := &sdk.Schema{Name: "id", Type: sdk.String, Fields: sdk.Fields{"Computed": ""}}
		r.Attributes = slices.Insert(r.Attributes, 0, id)
	}
}

func (p *port) modelFields() (code string) {
	for _, s := range p.Attributes {
		code += p.out.Codef("%s types.%s `tfsdk:%q`\n", p.field(s.Name), s.Type, s.Name)
	}
	if p.hasTimeouts() {
		code += p.out.Codef("Timeouts types.Object `tfsdk:\"timeouts\"`\n")
	}
	return code
}

func (p *port) defaultTimeouts() (code string) {
	for _, name := range slices.Sorted(maps.Keys(p.Timeouts)) {
		timeout, unit, unitName := p.Timeouts[name], time.Nanosecond, "Nanosecond"
		for larger, largerName := range map[time.Duration]string{
			time.Millisecond: "Millisecond", time.Second: "Second", time.Minute: "Minute", time.Hour: "Hour",
		} {
			if larger > unit && timeout%larger == 0 {
				unit, unitName = larger, largerName
			}
		}
		code += p.out.Codef("%q: %d * time.%s,\n", name, int64(timeout/unit), unitName)
	}
	return code
}

// setHashes gives a map's entries for the hash functions of the sets in an object, which may be nil.
func (p *port) setHashes(object *sdk.Resource, prefix string) (code string) {
	if object == nil {
		return ""
	}
	for _, s := range object.Attributes {
		if hash := p.function(s, "Set"); hash != "" && s.Type == sdk.Set {
			code += fmt.Sprintf("%q: %s,\n", prefix+s.Name, hash)
		}
		code += p.setHashes(s.Object, prefix+s.Name+".")
	}
	return code
}

// carriedFields are those of a schema.Resource, other than its operations, that a port has an answer to.
var carriedFields = strings.Fields(`Schema SchemaFunc SchemaVersion StateUpgraders Exists Importer Timeouts
	Description DeprecationMessage UseJSONNumber EnableLegacyTypeSystemApplyErrors EnableLegacyTypeSystemPlanErrors`)

// advice says where the framework does the work of a field that is not carried over.
var advice = map[string]string{
	"CustomizeDiff":                  " Write it in ModifyPlan.",
	"MigrateState":                   " Write it in UpgradeState.",
	"Identity":                       " Write it in IdentitySchema.",
	"ValidateRawResourceConfigFuncs": " Write it in ValidateConfig.",
}

func (p *port) unportedFields() (marks string) {
	carried := slices.Clone(carriedFields)
	for _, operation := range operations {
		carried = append(carried, sdk.Spellings(operation)...)
	}
	for _, field := range slices.Sorted(maps.Keys(p.Fields)) {
		if !slices.Contains(carried, field) {
			marks += p.todo(p.program.Field(p.Source, field), "%s is not carried over.%s", field, advice[field]) + "\n"
		}
	}
	return marks
}

// remainingComments gives those of the code that made the schema.Resource which have found no other place.
func (p *port) remainingComments(code string) (comments string) {
	var seen []*sdk.Decl
	for _, step := range p.program.Follow(p.Source)[1:] {
		decl := p.program.DeclAround(step.Expr)
		if decl == p.program.DeclAround(p.Entry) || slices.Contains(seen, decl) {
			continue
		}
		seen = append(seen, decl)
		for _, comment := range decl.File.Comments(decl.Start(), decl.End()) {
			if !strings.Contains(code, comment.Text) {
				comments += strings.Replace(comment.Text, "// "+decl.Objects[0].Name()+" ", "// Schema ", 1) + "\n"
			}
		}
	}
	return comments
}
