package tfconf

// typed has the blocks whose first label is a provider's type, and check, which may hold one.
var typed = layout{"resource": 2, "data": 2, "ephemeral": 2, "action": 2, "check": 1}

// Types lists the providers' types that the modules have blocks of, in no order and with repeats.
func (c *Config) Types() (types []string) {
	for _, body := range c.bodies {
		if body == nil {
			continue
		}
		for _, b := range blocksOf(body, typed) {
			if b.Type != "check" {
				types = append(types, b.Label())
				continue
			}
			for _, data := range b.Nested("data", 2) {
				types = append(types, data.Label())
			}
		}
	}
	return types
}
