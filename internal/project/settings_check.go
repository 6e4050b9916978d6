package project

// Check holds the settings of tfdev check.
type Check struct {
	Warn      []string        `mapstructure:"warn" enum:"apply,plan,import,refresh,update,destroy,gone,delete-again,upgrade,behaviour,secrets,deep,examples" help:"Checks whose findings are warnings, which do not fail the run."`
	Accept    []string        `mapstructure:"accept" help:"Differences from an earlier version that are meant, by the names that check --against and release give them."`
	Resources []CheckResource `mapstructure:"resources" help:"What check must know about some resources."`
}

// CheckResource tunes the checks of one type or address.
type CheckResource struct {
	Match    string              `mapstructure:"match" help:"An address, a type or a glob."`
	ImportID string              `mapstructure:"import_id" help:"The import id, with attributes in braces, such as {zone}/{id}."`
	Ignore   []string            `mapstructure:"ignore" help:"Attributes that the API never returns."`
	Skip     []string            `mapstructure:"skip" enum:"plan,import,refresh,update,destroy,gone,delete-again,upgrade,behaviour,secrets,deep" help:"Checks that do not apply, such as destroy for a resource with nothing behind it."`
	Warn     []string            `mapstructure:"warn" enum:"apply,plan,import,refresh,update,destroy,gone,delete-again,upgrade,behaviour,secrets,deep" help:"Checks whose findings are warnings here."`
	Fixed    []string            `mapstructure:"fixed" help:"Arguments that check --deep must leave as they are."`
	Values   map[string][]string `mapstructure:"values" help:"For each argument, the values that check --deep tries in place of its own. {unique} stands for a unique word."`
}
