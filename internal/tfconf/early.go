package tfconf

import (
	"slices"
	"strings"
)

// early follows what the engine evaluates as it loads the configuration: where the modules come from, and where
// and how the state is kept. OpenTofu 1.8 lets variables into all of those, and Terraform 1.15 into the first.
func (c *Config) early() *trail {
	t := c.newTrail()
	for _, m := range c.Modules {
		for _, call := range m.Find("module") {
			for _, name := range []string{"source", "version"} {
				if expr := call.Attribute(name); expr != nil {
					t.texts = append(t.texts, m.Path.String(), call.Label(), name)
					t.expression(m, expr)
				}
			}
		}
	}
	if backend := c.Backend(); backend != nil {
		t.block(c.Root(), backend)
	}
	return t
}

// EarlyVars returns EffectiveVars if the engine needs a variable just to load the configuration or the state,
// and else nothing. Only an engine that allows such a variable takes -var in commands such as show.
func (c *Config) EarlyVars() []Var {
	t := c.early()
	for _, settings := range c.Root().Find("terraform") {
		for _, encryption := range settings.Nested("encryption", 0) {
			t.block(c.Root(), encryption)
		}
	}
	if len(t.variables) == 0 {
		return nil
	}
	return c.EffectiveVars()
}

// InitInputs returns the parts of the configuration that init acts on. They may hold secrets.
func (c *Config) InitInputs() (inputs []string) {
	for _, r := range c.Requirements() {
		inputs = append(inputs, r.Address.String()+" "+r.Constraint)
	}
	inputs = slices.Compact(slices.Sorted(slices.Values(inputs)))
	// A module's own default may decide a source, and the trail leaves those out.
	for _, m := range c.Modules {
		inputs = append(inputs, m.Dir)
	}
	return append(inputs, c.BackendText(), strings.Join(c.early().texts, " "))
}
