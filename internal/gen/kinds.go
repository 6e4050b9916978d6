package gen

import "github.com/tfdev/tfdev/internal/spec"

// kindInfo is how the framework and its tools spell a kind, and since when they have it.
type kindInfo struct {
	// Package is under the framework's module.
	Package string
	// Interface is in Package. The provider's method that lists the kind is its plural.
	Interface string
	// FirstEngine is the tfversion variable of the first engine with the kind, if any engine lacks it.
	FirstEngine string

	dataField      string // of the provider's ConfigureResponse; empty if Configure needs no new line
	firstFramework string // the first version with today's API
	firstTesting   string // the first terraform-plugin-testing that the acceptance test compiles with
	exampleFile    string // the one that tfplugindocs looks for
	description    string // the default one, in which NAME stands for the component's name
}

var kinds = map[spec.Kind]kindInfo{
	spec.Resource: {
		Package: "resource", Interface: "Resource",
		firstFramework: "v1.3.0", firstTesting: "v1.0.0",
		exampleFile: "resource.tf", description: "Manages one NAME.",
	},
	spec.DataSource: {
		Package: "datasource", Interface: "DataSource", dataField: "DataSourceData",
		firstFramework: "v1.3.0", firstTesting: "v1.0.0",
		exampleFile: "data-source.tf", description: "Looks up one NAME.",
	},
	spec.Function: {
		Package: "function", Interface: "Function",
		FirstEngine: "Version1_8_0", firstFramework: "v1.8.0", firstTesting: "v1.7.0",
		exampleFile: "function.tf", description: "Returns its first argument unchanged.",
	},
	spec.EphemeralResource: {
		Package: "ephemeral", Interface: "EphemeralResource", dataField: "EphemeralResourceData",
		FirstEngine: "Version1_10_0", firstFramework: "v1.13.0", firstTesting: "v1.11.0",
		exampleFile: "ephemeral-resource.tf", description: "Gives a temporary NAME.",
	},
	spec.ListResource: {
		Package: "list", Interface: "ListResource", dataField: "ListResourceData",
		FirstEngine: "Version1_14_0", firstFramework: "v1.16.0", firstTesting: "v1.14.0",
		exampleFile: "list-resource.tfquery.hcl", description: "Lists every NAME.",
	},
	spec.Action: {
		Package: "action", Interface: "Action", dataField: "ActionData",
		FirstEngine: "Version1_14_0", firstFramework: "v1.16.0", firstTesting: "v1.14.0",
		exampleFile: "action.tf", description: "Runs NAME.",
	},
}

const (
	firstFrameworkWithIdentity     = "v1.15.0"
	firstFrameworkWithNonNullState = "v1.17.0"
)
