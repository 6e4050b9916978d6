package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/spec"
)

var (
	// The engine folds the provider's own errors about its schema into one of its own.
	schemaErrors = regexp.MustCompile(`(?s)failed\s+to\s+retrieve\s+schema\s+from\s+provider\s+"[^"]+":\s+(.*)`)
	severalStart = regexp.MustCompile(`^\d+\s+problems:`)
	// frameworkError starts one of the framework's checks of an attribute.
	frameworkError = regexp.MustCompile(`(?m)^(?:- )?(Schema Using Attribute Default For Non-Computed Attribute` +
		`|Invalid Attribute Implementation|Invalid Block Implementation` +
		`|Invalid Attribute/Block Name|Reserved Root Attribute/Block Name): `)
	// forUsers matches the sentences in those that tell a user to turn to the author.
	forUsers = regexp.MustCompile(`When validating the [\w ]*schema, an implementation issue was found\. ?` +
		`|This is (?:always )?an issue with the provider and should be reported to the provider developers\.+ ?`)
	attributePath = regexp.MustCompile(`(?:^|Attribute )"([^"]+)" `)
)

// splitSchemaErrors gives each of the framework's errors about a schema a diagnostic of its own again.
func splitSchemaErrors(diagnostics []engine.Diagnostic) (all []engine.Diagnostic) {
	for _, d := range diagnostics {
		folded := severalStart.ReplaceAllString(firstGroup(schemaErrors, d.Summary+"\n"+d.Detail), "")
		details := frameworkError.Split(folded, -1)
		hasOthers := strings.TrimSpace(details[0]) != ""
		if hasOthers || len(details) == 1 {
			all = append(all, d)
			continue
		}
		for i, heading := range frameworkError.FindAllStringSubmatch(folded, -1) {
			detail := strings.TrimRight(forUsers.ReplaceAllString(oneLine(details[i+1]), ""), ". ") + "."
			own := tfjson.Diagnostic{Severity: d.Severity, Summary: heading[1], Detail: detail}
			all = append(all, engine.Diagnostic{Diagnostic: own})
		}
	}
	return all
}

// faultyAttribute finds the attribute that one of those is about. The framework does not say whose it is.
func (e Explainer) faultyAttribute(p *report.Problem, _ *engine.Outcome) bool {
	path := firstGroup(attributePath, p.Detail)
	if path == "" || !frameworkError.MatchString(p.What+": ") {
		return false
	}
	wanted := locate.Attribute{Name: path[strings.LastIndex(path, ".")+1:]}
	switch {
	case strings.Contains(p.Detail, "must be computed when using default"):
		wanted.With, wanted.Without = "Default", []string{"Computed"}
		p.What, p.Detail = fmt.Sprintf("the attribute %s has a Default, but is not Computed", path), ""
		p.Fix = "Add Computed: true beside Optional: true. A default is a value that the provider sets."
	case strings.Contains(p.Detail, "missing the CustomType or ElementType"):
		wanted.Without = []string{"ElementType", "CustomType", "NestedObject"}
	case strings.Contains(p.Detail, "missing the AttributeTypes or CustomType"):
		wanted.Without = []string{"AttributeTypes", "CustomType", "Attributes"}
	case strings.Contains(p.Detail, "has a default value of"):
		wanted.With = "Default"
	}
	places := wanted.Places(e.Project.Root)
	if len(places) == 1 {
		p.Place = places[0]
		return true
	}
	const shown = 5
	for _, place := range places[:min(len(places), shown)] {
		p.Detail = strings.TrimSpace(fmt.Sprintf("%s\nsee %s:%d", p.Detail, place.File, place.Line))
	}
	return true
}

var unsupportedType = regexp.MustCompile(
	`does not support (resource|data source|ephemeral resource|list resource|action)(?: type)? "([\w-]+)"`)

// listings gives, by the engine's word for a kind of type, the method in which a framework provider lists those.
var listings = map[string]struct {
	kind   spec.Kind
	method string
}{
	"resource":           {spec.Resource, "Resources"},
	"data source":        {spec.DataSource, "DataSources"},
	"ephemeral resource": {spec.EphemeralResource, "EphemeralResources"},
	"list resource":      {spec.ListResource, "ListResources"},
	"action":             {spec.Action, "Actions"},
}

// unservedType explains a type that the provider has code for, and does not serve.
func (e Explainer) unservedType(p *report.Problem, _ *engine.Outcome) bool {
	text := oneLine(p.Detail)
	match := unsupportedType.FindStringSubmatch(text)
	if match == nil || !e.isNamedIn(text) && !strings.HasPrefix(match[2], e.Project.Name+"_") {
		return false
	}
	listing, typeName := listings[match[1]], match[2]
	code := locate.Component(e.Project.Root, listing.kind, typeName)
	if code.Receiver == "" {
		p.Fix = "Check the spelling, and that the provider lists the type: in its " + listing.method +
			" method or, with SDKv2, in its map."
		return true
	}
	p.What += fmt.Sprintf(": the provider has the code of %s, but does not serve it", typeName)
	p.Detail = ""
	p.Fix = fmt.Sprintf("Add a function that makes a %s to the list that the provider's %s method returns.",
		code.Receiver, listing.method)
	p.Place = cmp.Or(code.ListedIn(listing.method), code.Place("Metadata"), p.Place)
	return true
}
