package port

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/migrate/sdk"
	"github.com/tfdev/tfdev/internal/naming"
)

var operations = []string{"Create", "Read", "Update", "Delete"}

// A method is one of the framework's, which has a function of sdkcompat run a step.
type method struct {
	Name, Runner string
	// Body is the step's, and is empty if there is nothing to do.
	Body string
}

// methods takes the code for what the provider configured.
func (p *port) methods(meta string) (all []method) {
	add := func(name, runner, body string) {
		if cause, isAbandoned := p.Abandoned[name]; isAbandoned {
			body = p.abandon(name, cause, body)
		}
		all = append(all, method{Name: name, Runner: runner, Body: body})
	}
	if !p.isResource() {
		var defaults string
		for _, s := range p.Attributes {
			defaults += p.dataDefault(s) + p.blockDefaults(s, s, "")
		}
		add("Read", "ReadData", defaults+p.operation("Read", meta))
		return all
	}
	add("Create", "Create", p.operation("Create", meta))
	add("Read", "Read", p.exists(meta)+p.operation("Read", meta))
	add("Update", "Update", p.operation("Update", meta))
	add("Delete", "Delete", p.operation("Delete", meta))
	if p.Fields.Has("Importer") {
		add("ImportState", "Import", p.importer(meta))
	}
	return all
}

func (p *port) operation(name, meta string) string {
	i := slices.IndexFunc(sdk.Spellings(name), p.Fields.Has)
	if i < 0 {
		return ""
	}
	field := sdk.Spellings(name)[i]
	switch strings.TrimPrefix(p.Fields[field], sdk.SchemaPackage+".") {
	case "Noop", "NoopContext", "RemoveFromState":
		return "return nil\n"
	}
	function, problem := p.step(p.Source, p.Fields, field, name)
	switch {
	case problem != "":
		return problem
	case field == name:
		return p.out.Codef("return sdkcompat.FromErr(%s(d, %s))\n", function, meta)
	}
	var code string
	if field == name+"Context" {
		code = p.out.Codef("ctx, cancel := context.WithTimeout(ctx, d.Op.Timeout(%q))\ndefer cancel()\n",
			strings.ToLower(name))
	}
	if p.KeepsDiagnostics {
		return code + p.out.Codef("return sdkcompat.FromSDK(%s(ctx, d, %s))\n", function, meta)
	}
	return code + fmt.Sprintf("return %s(ctx, d, %s)\n", function, meta)
}

// step gives the code for the ported function in a field, or else statements that say why there is none, and fail.
func (p *port) step(owner sdk.Value, fields sdk.Fields, field, verb string) (function, problem string) {
	written := p.program.Function(owner, fields, field)
	function = p.copyOf(written, true)
	if function == "" {
		mark := p.todo(written, "port %s, which fails until then. tfdev cannot follow the code that sets it to %s.",
			field, fields[field])
		return "", mark + p.out.Codef("panic(sdkcompat.NotPorted(%q))\n", p.Name+": "+field)
	}
	if closure, ok := written.Expr.(*ast.FuncLit); ok {
		function = p.free(strings.ToLower(verb) + naming.Exported(p.short) + p.kindName())
		code := rewriter{port: p, isPorting: true, root: written}.functionText(function, closure, closure.Body)
		p.hoisted = append(p.hoisted, "\nfunc "+function+strings.TrimPrefix(code, "func")+"\n")
	}
	return function, ""
}

// exists gives what SDKv2 does before a Read.
func (p *port) exists(meta string) string {
	if !p.Fields.Has("Exists") {
		return ""
	}
	function, problem := p.step(p.Source, p.Fields, "Exists", "Find")
	if problem != "" {
		return problem
	}
	return p.out.Codef(`if exists, err := %s(d, %s); err != nil || !exists {
		d.Op.SetId("")
		return sdkcompat.FromErr(err)
	}
	`, function, meta)
}

func (p *port) importer(meta string) string {
	field, arguments := "State", "d, "+meta
	if p.Importer.Has("StateContext") {
		field, arguments = "StateContext", "ctx, "+arguments
	}
	if !p.Importer.Has(field) || strings.HasPrefix(p.Importer[field], sdk.SchemaPackage+".ImportStatePassthrough") {
		return ""
	}
	function, problem := p.step(p.program.Field(p.Source, "Importer"), p.Importer, field, "Import")
	if problem != "" {
		return problem
	}
	return p.out.Codef("imported, err := %s(%s)\nreturn sdkcompat.Imported(d, imported, err)\n", function, arguments)
}

// dataDefault gives the statement that sets the default of a data source's argument, or "".
func (p *port) dataDefault(s *sdk.Schema) string {
	if s.Fields.Has("Default") && s.IsPrimitive() {
		return p.out.Codef("if d.%[1]s.IsNull() {\nd.%[1]s = types.%[2]sValue(%[3]s)\n}\n",
			p.field(s.Name), s.Type, literal(s))
	}
	if function := p.function(s, "DefaultFunc"); function != "" {
		return p.out.Codef("if err := sdkcompat.SetDefault(&d.%s, %s); err != nil {\nreturn sdkcompat.FromErr(err)\n}\n",
			p.field(s.Name), function)
	}
	return ""
}

// blockDefaults gives the statements that set the defaults in a data source's block, at any depth below a top one.
func (p *port) blockDefaults(top, block *sdk.Schema, prefix string) (code string) {
	if !block.IsBlock {
		return ""
	}
	for _, s := range block.Object.Attributes {
		if s.Fields.Has("Default") && s.IsPrimitive() {
			code += p.out.Codef("sdkcompat.SetBlockDefault(&d.%s, %q, types.%sValue(%s))\n",
				p.field(top.Name), prefix+s.Name, s.Type, literal(s))
		}
		code += p.blockDefaults(top, s, prefix+s.Name+".")
	}
	return code
}

// upgraders gives the body of UpgradeState. SDKv2's upgraders work on plain maps, so they need no change.
func (p *port) upgraders(meta string) string {
	written := p.program.Field(p.Source, "StateUpgraders")
	list := p.program.End(written)
	lit, _ := list.Expr.(*ast.CompositeLit)
	_, isAbandoned := p.Abandoned["UpgradeState"]

	var steps string
	for i, version := range p.UpgraderVersions {
		var function string
		if lit != nil && len(lit.Elts) == len(p.UpgraderVersions) && !isAbandoned {
			function = p.copyOf(p.program.Field(list.With(lit.Elts[i]), "Upgrade"), false)
		}
		if function == "" {
			return p.todo(written, "port StateUpgraders. Until then, no state of an earlier version loads.") + "return nil\n"
		}
		steps += fmt.Sprintf("\n%d: %s,", version, function)
	}
	if steps != "" {
		steps += "\n"
	}
	code := p.out.Codef("sdkcompat.Upgraders(%d, %s, sdkcompat.Steps{%s})", p.Version, meta, steps)
	if !p.Fields.Has("MigrateState") {
		return "return " + code + "\n"
	}
	// Passing on as it is a state that MigrateState would have changed could lose values.
	first := slices.Min(append(slices.Clone(p.UpgraderVersions), p.Version))
	return fmt.Sprintf("upgraders := %s\n// These went through MigrateState.\nfor version := range int64(%d) {\n"+
		"delete(upgraders, version)\n}\nreturn upgraders\n", code, first)
}
