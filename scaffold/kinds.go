package scaffold

// Kind is a sort of thing that a provider serves.
type Kind string

// The kinds that [Add] writes.
const (
	Resource          Kind = "resource"
	DataSource        Kind = "data-source"
	Function          Kind = "function"
	EphemeralResource Kind = "ephemeral-resource"
	ListResource      Kind = "list-resource"
	Action            Kind = "action"
)

// kindInfo is how the framework spells a kind. Templates read it.
type kindInfo struct {
	Kind      Kind
	Package   string // under the framework's module
	Interface string // in Package; the provider's method is its plural
	dataField string // of ConfigureResponse
	framework string // the first version with today's API
	testing   string // the first terraform-plugin-testing that the acceptance test compiles with
	example   string // the file that tfplugindocs looks for
	fallback  string // the attribute to write when none is given
}

var kinds = []kindInfo{
	{Resource, "resource", "Resource", "", "v1.3.0", "v1.0.0", "resource.tf", "name:string"},
	{DataSource, "datasource", "DataSource", "DataSourceData", "v1.3.0", "v1.0.0", "data-source.tf", "name:string:computed"},
	{Function, "function", "Function", "", "v1.8.0", "v1.7.0", "function.tf", "input:string"},
	{EphemeralResource, "ephemeral", "EphemeralResource", "EphemeralResourceData", "v1.13.0", "v1.11.0", "ephemeral-resource.tf", "token:string:computed:sensitive"},
	{ListResource, "list", "ListResource", "ListResourceData", "v1.16.0", "v1.14.0", "list-resource.tfquery.hcl", ""},
	{Action, "action", "Action", "ActionData", "v1.16.0", "v1.14.0", "action.tf", "message:string"},
}
