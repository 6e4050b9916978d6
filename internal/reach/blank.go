package reach

import (
	"bytes"
	"slices"
)

// A splice puts other text in the place of a span, on the same lines.
type splice struct {
	span
	with string
}

// emptyBody suits any function, as it never returns.
const emptyBody = "{for{}}"

// Text returns what is left of a file. Every line stays where it is.
func (c *Cut) Text(f *File) []byte {
	var splices []splice
	for _, d := range f.decls {
		switch {
		case !c.stays[d]:
			splices = append(splices, splice{span: d.span})
		case c.isEmptied(d):
			splices = append(splices, splice{d.body, emptyBody})
		default:
			for _, e := range d.entries {
				if c.dropped[e] {
					splices = append(splices, splice{span: e.span})
				}
			}
		}
	}
	if len(splices) == 0 {
		return f.Text
	}
	return spliced(f.Text, slices.Concat(c.unusedImports(f), splices))
}

// unusedImports turns each import that only the blanked code used into _, so that its package still starts.
// One that the author left unused stays, for the compiler to refuse.
func (c *Cut) unusedImports(f *File) (splices []splice) {
	var before, after [][]mention
	for _, d := range f.decls {
		before = append(before, mentionsIn(d)...)
		if c.stays[d] {
			after = append(after, c.mentionsLeft(d)...)
		}
	}
	for _, spec := range f.imports {
		name := c.program.nameOfImport(spec)
		uses := func(mentions []mention) bool {
			return slices.ContainsFunc(mentions, func(m mention) bool { return m.first == name })
		}
		if name != "" && slices.ContainsFunc(before, uses) && !slices.ContainsFunc(after, uses) {
			splices = append(splices, splice{spec.aliasAt, " _ "})
		}
	}
	return splices
}

// spliced applies splices that are in order.
func spliced(text []byte, splices []splice) (result []byte) {
	at := 0
	for _, s := range splices {
		result = append(append(result, text[at:s.start]...), s.with...)
		result = append(result, bytes.Repeat([]byte("\n"), countLines(text[s.start:s.end]))...)
		at = s.end
	}
	return append(result, text[at:]...)
}
