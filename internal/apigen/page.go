package apigen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/infer"
)

// A page is one of the registry's. It is what tfplugindocs would write, so that tfdev docs finds nothing to change,
// and writing it here needs no build.
type page struct {
	Name, Kind, Provider string
	Description          string
	Example, Import      string
	entries              []entry
}

// An entry is an attribute on a page.
type entry struct {
	name, kind, text string
	mode             infer.Mode
	isSensitive      bool
	isNested         bool
	children         []entry
}

func (p *provider) page(files Files) page {
	return page{
		Name:        p.Name,
		Description: p.Description(),
		Example:     files["examples/provider/provider.tf"],
		entries: mapped(p.Settings(), func(s setting) entry {
			return entry{name: s.Name, kind: "String", text: s.Description(), mode: infer.Optional, isSensitive: s.IsSecret}
		}),
	}
}

func (p *provider) Description() string { return "Manages objects through the " + p.Name + " API." }

func (r resource) page(kind, description, example string, entries []entry) page {
	return page{
		Name: r.TypeName(), Kind: kind, Provider: r.Provider.Name,
		Description: description, Example: example, entries: entries,
	}
}

func (r resource) resourcePage(files Files) page {
	p := r.page("Resource", r.Description(), files[r.examplePath("resources", "resource.tf")], mapped(r.Fields(), entryOf))
	p.Import = files[r.examplePath("resources", "import.sh")]
	return p
}

func (r resource) dataSourcePage(files Files) page {
	var entries []entry
	for _, a := range r.Fields() {
		e := readOnlyEntry(a)
		if slices.Contains(r.Key, a.Attribute) {
			e.mode = infer.Required
		}
		if a.IsRead() || a.Name == "id" || e.mode == infer.Required {
			entries = append(entries, e)
		}
	}
	example := files[r.examplePath("data-sources", "data-source.tf")]
	return r.page("Data Source", r.DataSourceDescription(), example, entries)
}

func (r resource) listPage(files Files) page {
	entries := mapped(r.ListFields(), func(a attribute) entry {
		e := readOnlyEntry(a)
		e.mode, e.isSensitive = infer.Required, false
		return e
	})
	example := files[r.examplePath("list-resources", "list-resource.tfquery.hcl")]
	return r.page("List Resource", r.ListDescription(), example, entries)
}

// ReadOnlyText is its description where it cannot be changed.
func (a attribute) ReadOnlyText() string { return strings.TrimSuffix(a.Text(), replaceNote) }

func entryOf(a attribute) entry {
	return entry{
		name: a.Name, kind: kindOnPage(a.Type), text: a.Text(), mode: a.Mode, isSensitive: a.Sensitive,
		isNested: a.Type.Innermost() == infer.Object, children: mapped(a.Children(), entryOf),
	}
}

func readOnlyEntry(a attribute) entry {
	e := entryOf(a)
	e.text, e.mode = a.ReadOnlyText(), infer.Output
	e.children = mapped(those(a.Children(), func(child attribute) bool { return child.IsRead() }), readOnlyEntry)
	return e
}

var scalarOnPage = map[infer.Kind]string{
	infer.String: "String", infer.JSON: "String", infer.Bool: "Boolean", infer.Int: "Number", infer.Number: "Number",
	infer.Object: "Attributes",
}

func kindOnPage(t infer.Type) string {
	switch {
	case t.Element == nil:
		return scalarOnPage[t.Kind]
	case t.Element.Kind == infer.Object:
		return "Attributes " + string(t.Kind)
	}
	return string(t.Kind) + " of " + kindOnPage(*t.Element)
}

// Schema gives the page's lists of attributes.
func (p page) Schema() string {
	var text strings.Builder
	text.WriteString("## Schema\n\n")
	writeEntries(&text, nil, p.entries)
	return strings.TrimSpace(text.String())
}

var groupTitles = map[infer.Mode]string{
	infer.Required: "Required", infer.Optional: "Optional", infer.Output: "Read-Only",
}

func writeEntries(text *strings.Builder, path []string, entries []entry) {
	entries = slices.SortedFunc(slices.Values(entries), func(a, b entry) int { return strings.Compare(a.name, b.name) })
	anchor := func(e entry) string { return "nestedatt--" + strings.Join(append(slices.Clip(path), e.name), "--") }
	var nested []entry
	for _, mode := range []infer.Mode{infer.Required, infer.Optional, infer.Output} {
		group := those(entries, func(e entry) bool { return e.mode == mode })
		switch {
		case len(group) == 0:
			continue
		case len(path) == 0:
			fmt.Fprintf(text, "### %s\n\n", groupTitles[mode])
		default:
			fmt.Fprintf(text, "%s:\n\n", groupTitles[mode])
		}
		for _, e := range group {
			if e.isSensitive {
				e.kind += ", Sensitive"
			}
			if e.isNested {
				e.text += " (see [below for nested schema](#" + anchor(e) + "))"
				nested = append(nested, e)
			}
			fmt.Fprintf(text, "- `%s` (%s) %s\n", e.name, e.kind, e.text)
		}
		text.WriteString("\n")
	}
	for _, e := range nested {
		inner := append(slices.Clip(path), e.name)
		fmt.Fprintf(text, "<a id=%q></a>\n### Nested Schema for `%s`\n\n", anchor(e), strings.Join(inner, "."))
		writeEntries(text, inner, e.children)
		text.WriteString("\n")
	}
}
