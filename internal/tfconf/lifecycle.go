package tfconf

import "slices"

// Lifecycle is what the configuration says about keeping objects.
type Lifecycle struct {
	Imports []Import
	Moves   []Move
	// Released are the targets of removed blocks that do not destroy.
	Released []Address
	// Guards has an entry for every resource block, by its address.
	Guards map[string]Guard
}

// An Import is an import block.
type Import struct {
	To Address
	// Needs is what its id is made from.
	Needs Needs
}

// A Move is a moved block.
type Move struct{ From, To Address }

// A Guard is the argument of a lifecycle block by which a resource's objects must not be destroyed.
type Guard string

// The guards.
const (
	NoGuard        Guard = ""
	PreventDestroy Guard = "prevent_destroy"
	// NeverDestroy makes Terraform 1.16 and OpenTofu 1.12 drop an object from the state where they would destroy it.
	NeverDestroy Guard = "destroy = false"
)

// Lifecycle reads the import, moved and removed blocks, and each resource's guard.
func (c *Config) Lifecycle() Lifecycle {
	l := Lifecycle{Guards: map[string]Guard{}}
	lifecycles := map[string][]*Block{}
	for _, m := range c.Modules {
		for _, b := range m.Blocks {
			switch b.Type {
			case "import":
				l.Imports = append(l.Imports, c.importOf(m, b))
			case "moved":
				l.Moves = append(l.Moves, Move{c.addressIn(m, b, "from"), c.addressIn(m, b, "to")})
			case "removed":
				// With no lifecycle block, OpenTofu forgets the object and Terraform refuses the block.
				if lastLiteral(b.Nested("lifecycle", 0), "destroy", "false") != "true" {
					l.Released = append(l.Released, c.addressIn(m, b, "from"))
				}
			case "resource":
				name := m.Address(b).Resource()
				lifecycles[name] = append(lifecycles[name], b.Nested("lifecycle", 0)...)
			}
		}
	}
	for name, blocks := range lifecycles {
		l.Guards[name] = guardOf(blocks)
	}
	return l
}

func (c *Config) importOf(m *Module, b *Block) Import {
	t := c.newTrail()
	for _, name := range []string{"id", "identity", "for_each"} {
		if expr := b.Attribute(name); expr != nil {
			t.expression(m, expr)
		}
	}
	return Import{To: c.addressIn(m, b, "to"), Needs: t.needs()}
}

// guardOf reads a resource's lifecycle blocks. A value that is no constant counts as a guard.
func guardOf(lifecycles []*Block) Guard {
	switch {
	case lastLiteral(lifecycles, "prevent_destroy", "false") != "false":
		return PreventDestroy
	case lastLiteral(lifecycles, "destroy", "true") != "true":
		return NeverDestroy
	}
	return NoGuard
}

// lastLiteral returns an argument of the last block that has it, as overrides come last.
func lastLiteral(blocks []*Block, name, unset string) string {
	for _, b := range slices.Backward(blocks) {
		if b.Attribute(name) != nil {
			return b.Literal(name)
		}
	}
	return unset
}

// Imported reports whether an import block has a as its target.
func (l Lifecycle) Imported(a Address) bool {
	return slices.ContainsFunc(l.Imports, func(i Import) bool { return i.To.Covers(a) })
}

// Block returns the guard of the resource block that the object at a belongs to, once moved, and whether there is one.
func (l Lifecycle) Block(a Address) (guard Guard, declared bool) {
	guard, declared = l.Guards[l.FinalName(a).Resource()]
	return guard, declared
}

// Names returns a, then each address that moved blocks will take its object through.
func (l Lifecycle) Names(a Address) []Address { return follow(l.Moves, a) }

// FinalName returns the last of Names.
func (l Lifecycle) FinalName(a Address) Address {
	names := l.Names(a)
	return names[len(names)-1]
}

// EarlierNames returns the addresses from which moved blocks lead to a.
func (l Lifecycle) EarlierNames(a Address) []Address {
	reversed := make([]Move, len(l.Moves))
	for i, move := range l.Moves {
		reversed[i] = Move{From: move.To, To: move.From}
	}
	return follow(reversed, a)[1:]
}

func follow(moves []Move, a Address) []Address {
	names := []Address{a}
	for range moves {
		i := slices.IndexFunc(moves, func(move Move) bool { return move.takes(a) })
		if i < 0 {
			break
		}
		a = moves[i].applyTo(a)
		names = append(names, a)
	}
	return names
}

func (m Move) takes(a Address) bool {
	arrived := m.To.Covers(a) && !m.To.Covers(m.From)
	return len(m.To) > 0 && m.From.Covers(a) && !arrived
}

func (m Move) applyTo(a Address) Address {
	moved := slices.Concat(m.To, a[len(m.From):])
	// A move of a whole resource or module keeps each instance's key.
	if last := &moved[len(m.To)-1]; last.Key == "" && m.From[len(m.From)-1].Key == "" {
		last.Key = a[len(m.From)-1].Key
	}
	return moved
}
