package project

// Check holds the settings of tfdev check.
type Check struct {
	Resources []CheckResource `mapstructure:"resources" help:"What check must know about some resources."`
}

// CheckResource tunes the checks of one type or address.
type CheckResource struct {
	Match    string   `mapstructure:"match" help:"An address, a type or a glob."`
	ImportID string   `mapstructure:"import_id" help:"The import id, with attributes in braces, such as {zone}/{id}."`
	Ignore   []string `mapstructure:"ignore" help:"Attributes that the API never returns."`
	Skip     []string `mapstructure:"skip" enum:"plan,import,update,destroy,gone,delete-again,upgrade" help:"Checks that do not apply, such as destroy for a resource with nothing behind it."`
}
