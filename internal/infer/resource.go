package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/openapi"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A builder works out one resource.
type builder struct {
	*index
	file        *apifile.File
	entry       apifile.Resource
	corrections *corrections
	resource    *Resource

	bodies    views
	listItems *openapi.Schema
	// bound gives the attribute of a placeholder by the outline of the path before it.
	bound map[string]*Attribute
	// objects counts the nested objects so far.
	objects int

	problems, warnings report.Problems
}

// build works out the resource that an entry of the file describes.
func (x *index) build(file *apifile.File, name string, entry apifile.Resource) (*builder, error) {
	r := &Resource{Name: name, Gone: entry.Gone, OnlyChanges: entry.OnlyChanges}
	b := &builder{
		index: x, file: file, entry: entry, resource: r,
		corrections: newCorrections(entry.Fields, file.Learned[name]),
		bound:       map[string]*Attribute{},
	}
	if err := b.findCalls(); err != nil {
		return nil, err
	}
	if err := b.findWait(); err != nil {
		return nil, err
	}
	b.findPaging()
	b.bodies = b.findBodies()

	// An answer that is not described is taken to hold what was sent.
	bodies := b.bodies
	bodies.read = cmp.Or(bodies.read, bodies.main())
	if r.Create.described.Path == "" {
		blank := &openapi.Schema{}
		bodies.create, bodies.read = blank, cmp.Or(bodies.read, blank)
		bodies.update = keptIf(r.Update != nil, cmp.Or(bodies.update, blank))
	}
	r.Attributes = b.attributes(bodies, place{})
	b.addReturnedOnce()
	b.findKey()
	b.findCreatedKey()
	b.finish()
	b.checkGone()
	b.checkCorrections()
	return b, b.problems.Err()
}

func (b *builder) mistake(what, fix string, keys ...string) *report.Problem {
	return b.file.Problem(append([]string{"resources", b.resource.Name}, keys...), what, fix)
}

func (b *builder) fail(problem *report.Problem) { b.problems = append(b.problems, problem) }

// updatesByCreating reports whether the update is the POST to the collection once more, with the object's id.
func (b *builder) updatesByCreating() bool {
	r := b.resource
	return r.Update != nil && r.Update.String() == r.Create.String() && r.Create.Method == "POST" &&
		!endsInParameter(r.Create.Path) && endsInParameter(b.item())
}

// addReturnedOnce looks for what only the answer to the create holds, which is most often a secret.
func (b *builder) addReturnedOnce() {
	r := b.resource
	whole := r.Create.described.Response
	if whole == nil || !isRecord(b.bodies.read) {
		return
	}
	object := flatten(unwrapped(whole, r.Wrapper.Reply))
	isTheObject := overlap(object, b.bodies.read) > len(object.Properties)/2
	for _, p := range slices.Concat(object.Properties, whole.Properties) {
		isBeside := object.Property(p.Name) == nil
		isWanted := p.Schema.Type == openapi.String && (tfconf.IsSecretName(snake(p.Name)) || (isTheObject && !isBeside))
		if !isWanted || b.bodies.read.Property(p.Name) != nil {
			continue
		}
		if known := b.field(legal(snake(p.Name))); known != nil {
			if known.Returned == apifile.Never && known.Mode == Optional && b.corrections.take(known.field).Returned == "" {
				known.Returned, known.Stable = apifile.Once, true
			}
			continue
		}
		a := b.attribute(p.Name, views{read: &openapi.Schema{Properties: []openapi.Property{p}}}, place{})
		if a == nil {
			continue
		}
		a.Returned, a.Stable = apifile.Once, true
		a.Sensitive = orElse(b.corrections.take(a.field).Sensitive, true)
		if isBeside {
			a.CreatedAs = cmp.Or(a.CreatedAs, p.Name)
		}
		r.Attributes = append(r.Attributes, a)
	}
}

// findCreatedKey says where the answer to the create has the new id, if that is not where a read has it.
func (b *builder) findCreatedKey() {
	r := b.resource
	if len(r.Key) == 0 {
		return
	}
	own, whole := r.Key[len(r.Key)-1], r.Create.described.Response
	if r.Wait != nil && r.Wait.ID != "" {
		own.CreatedAs = r.Wait.ID
	}
	isInPlace := schemaAt(flatten(unwrapped(whole, r.Wrapper.Reply)), cmp.Or(own.ReadFrom, own.JSON)) != nil
	if own.Mode == Required || own.CreatedAs != "" || isInPlace {
		return
	}
	noun := lastNoun(r.Create.Path)
	own.CreatedAs = search(whole, func(name string, s *openapi.Schema) bool {
		return s.Type.IsScalar() && isOneOf(name, own.field, noun+"_"+own.field, r.Name+"_"+own.field, "resource_id", "id")
	})
}

// The engine gives these names a meaning of its own in a resource block.
var reservedNames = []string{"connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner"}

// finish names and orders the attributes, and adds id.
func (b *builder) finish() {
	r := b.resource
	id := &Attribute{Name: "id", Type: Type{Kind: String}, Returned: apifile.Always}
	if len(r.Key) == 1 && r.Key[0].Name == "id" && r.Key[0].Mode == Output {
		id = r.Key[0]
		id.Type.Kind = String
	}
	others := slices.DeleteFunc(r.Attributes, func(a *Attribute) bool { return slices.Contains(r.Key, a) })
	r.Attributes = slices.Concat(r.Key, others)
	if !slices.Contains(r.Key, id) {
		r.Attributes = slices.Insert(r.Attributes, 0, id)
	}
	for _, a := range r.Attributes {
		if a != id && (a.Name == "id" || slices.Contains(reservedNames, a.Name)) {
			a.Name = r.Name + "_" + a.Name
		}
		// Some updates go to the collection, and say in their body which object they mean.
		if a.Mode == Output && slices.Contains(r.Key, a) && b.bodies.update.Property(a.JSON) != nil {
			a.OnUpdate = !slices.Contains(r.Update.Params, a) || slices.Contains(b.bodies.update.Required, a.JSON)
		}
	}
	makeNamesUnique(r.Attributes)

	var parts []string
	for _, a := range r.Key {
		parts = append(parts, a.Name)
	}
	if !slices.Contains(r.Key, id) {
		id.Description = "What `terraform import` takes: `" + cmp.Or(strings.Join(parts, "/"), "default") + "`."
	}
}

// makeNamesUnique numbers the names that an earlier attribute has, in Terraform or in Go.
func makeNamesUnique(attributes []*Attribute) {
	taken := map[string]bool{}
	for _, a := range attributes {
		stem := a.Name
		for n := 2; taken[naming.Exported(a.Name)]; n++ {
			a.Name = fmt.Sprint(stem, "_", n)
		}
		taken[naming.Exported(a.Name)] = true
	}
}

func (b *builder) checkGone() {
	gone := b.resource.Gone
	if gone == nil {
		return
	}
	byStatus, byField := gone.Status >= 300, gone.Field != "" && gone.Equals != nil
	if !byStatus && !byField {
		b.fail(b.mistake("gone needs a failing status, or a field and what it equals",
			"write it as {status: 400, message: not found} or {field: state, equals: deleted}", "gone"))
	}
}
