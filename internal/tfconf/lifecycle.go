package tfconf

import "slices"

// Lifecycle is what the configuration says about keeping objects.
type Lifecycle struct {
	// Imports are the targets of import blocks; Released those of removed blocks that do not destroy.
	Imports, Released []Address
	moves             [][2]Address
	preventDestroy    map[string]bool
}

// Lifecycle reads the import, moved and removed blocks, and prevent_destroy.
func (c *Config) Lifecycle() *Lifecycle {
	l := &Lifecycle{preventDestroy: map[string]bool{}}
	for _, m := range c.Modules {
		for _, b := range m.Blocks {
			switch b.Type {
			case "import":
				l.Imports = append(l.Imports, c.addressIn(m, b, "to"))
			case "moved":
				l.moves = append(l.moves, [2]Address{c.addressIn(m, b, "from"), c.addressIn(m, b, "to")})
			case "removed":
				// With no lifecycle block, OpenTofu forgets the object and Terraform refuses the block.
				if !slices.ContainsFunc(b.Nested("lifecycle", 0), func(n *Block) bool { return n.Literal("destroy") == "true" }) {
					l.Released = append(l.Released, c.addressIn(m, b, "from"))
				}
			case "resource":
				name := append(slices.Clone(m.Path), Step{Name: b.Labels[0]}, Step{Name: b.Labels[1]}).Resource()
				prevented := l.preventDestroy[name]
				for _, lifecycle := range b.Nested("lifecycle", 0) {
					if lifecycle.Attribute("prevent_destroy") != nil {
						prevented = lifecycle.Literal("prevent_destroy") != "false"
					}
				}
				l.preventDestroy[name] = prevented
			}
		}
	}
	return l
}

// PreventsDestroy reports the prevent_destroy of the resource at a, and whether a block declares that resource.
func (l *Lifecycle) PreventsDestroy(a Address) (prevented, declared bool) {
	prevented, declared = l.preventDestroy[a.Resource()]
	return prevented, declared
}

// Names returns a, then each address that moved blocks will take its object through.
func (l *Lifecycle) Names(a Address) []Address {
	names := []Address{a}
	for range l.moves {
		i := slices.IndexFunc(l.moves, func(move [2]Address) bool { return move[0].Covers(a) && len(move[1]) > 0 && !move[1].Covers(a) })
		if i < 0 {
			break
		}
		from, to := l.moves[i][0], l.moves[i][1]
		next := slices.Concat(to, a[len(from):])
		if last := &next[len(to)-1]; last.Key == "" && from[len(from)-1].Key == "" {
			last.Key = a[len(from)-1].Key
		}
		a = next
		names = append(names, a)
	}
	return names
}

// AnyCovers reports whether one of the addresses covers a.
func AnyCovers(addresses []Address, a Address) bool {
	return slices.ContainsFunc(addresses, func(outer Address) bool { return outer.Covers(a) })
}
