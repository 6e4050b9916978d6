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
)

// A Candidate is a resource that a description has.
type Candidate struct {
	Name  string
	Entry apifile.Resource
}

// A Skipped path looks like a resource, and is not one.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Discover finds the resources in a description, sorted by name. It starts from each path that can be deleted, or
// that can be read and changed.
func Discover(d *openapi.Description) (candidates []Candidate, skipped []Skipped) {
	x := newIndex(d)
	for _, fault := range d.Faults {
		skipped = append(skipped, Skipped{Path: fault.Path, Reason: fault.Fault})
	}
	var found []*builder
	isTaken, isReported := map[*openapi.Operation]bool{}, map[*openapi.Operation]bool{}
	// Where two paths lead to the same objects, the one that is not deprecated gets the resource.
	operations := slices.SortedStableFunc(slices.Values(d.Operations), func(a, b *openapi.Operation) int {
		return count(a.Deprecated) - count(b.Deprecated)
	})
	for _, op := range operations {
		entry, isStart := x.startFrom(op)
		if !isStart {
			continue
		}
		b, err := x.build(&apifile.File{}, legal(lastNoun(op.Path)), entry)
		if err == nil {
			// The entry must hold good by itself, once it is in api.yaml.
			_, err = x.build(&apifile.File{}, b.resource.Name, b.resource.entry())
		}
		if err != nil {
			skipped = append(skipped, Skipped{Path: op.Path, Reason: report.ProblemsOf(err)[0].What})
			isReported[x.at(op.Path, "POST")], isReported[x.at(parent(op.Path), "POST")] = true, true
			continue
		}
		if create := b.resource.Create; isTaken[create.described] && !b.resource.CreatesInPlace() {
			skipped = append(skipped, Skipped{Path: op.Path, Reason: "another resource has " + create.String()})
			continue
		}
		found = append(found, b)
		isTaken[b.resource.Create.described], isReported[x.at(op.Path, "POST")] = true, true
	}
	for _, op := range d.Operations {
		if op.Method == "POST" && !isTaken[op] && !isReported[op] && x.at(op.Path, "GET") != nil {
			skipped = append(skipped, Skipped{Path: op.Path, Reason: "no path changes or deletes just what it creates"})
		}
	}

	for i, name := range namesFor(found) {
		candidates = append(candidates, Candidate{Name: name, Entry: found[i].resource.entry()})
	}
	slices.SortFunc(candidates, func(a, b Candidate) int { return strings.Compare(a.Name, b.Name) })
	slices.SortStableFunc(skipped, func(a, b Skipped) int { return strings.Compare(a.Path, b.Path) })
	return candidates, skipped
}

// startFrom gives an entry with one call, for the one operation of a path that a resource is found from.
func (x *index) startFrom(op *openapi.Operation) (apifile.Resource, bool) {
	switch call := callTo(op).String(); {
	case x.at(op.Path, op.Method) != op:
	case !endsInParameter(op.Path) && x.at(op.Path+"/{}", "DELETE") != nil:
		// A collection may take a DELETE or a PUT too, for many of the objects that have paths of their own.
	case op.Method == "DELETE":
		return apifile.Resource{Delete: call}, true
	case op.Method == "GET" && x.at(op.Path, "DELETE") == nil && x.at(op.Path, "PUT", "PATCH") != nil:
		return apifile.Resource{Read: call}, true
	}
	return apifile.Resource{}, false
}

// entry gives the lines of api.yaml that pin what was inferred. A call that there is none of is left out.
func (r *Resource) entry() apifile.Resource {
	entry := apifile.Resource{
		Create: r.Create.String(), Read: r.Read.String(), Update: r.Update.String(),
		Delete: r.Delete.String(), List: r.List.String(), Wait: r.Wait,
	}
	if r.Wrapper != (apifile.Wrapper{}) {
		entry.Wrapper = &r.Wrapper
	}
	if r.List != nil && r.Paging != (apifile.Paging{}) {
		entry.Paging = &r.Paging
	}
	return entry
}

// namesFor names each resource for the last noun in its path, with as many before it as tell it from the others.
func namesFor(found []*builder) []string {
	words, used := make([][]string, len(found)), make([]int, len(found))
	for i, b := range found {
		words[i], used[i] = b.nameParts(), 1
		// Settings, say, are always the settings of something.
		if item := b.item(); !endsInParameter(item) && isParameter(item) {
			used[i] = min(len(nouns(item[strings.LastIndex(item, "}"):]))+1, len(words[i]))
		}
	}
	names := make([]string, len(found))
	for isGrowing := true; isGrowing; {
		isGrowing = false
		users := map[string]int{}
		for i := range found {
			names[i] = legal(strings.Join(words[i][len(words[i])-used[i]:], "_"))
			users[names[i]]++
		}
		for i := range found {
			if users[names[i]] > 1 && used[i] < len(words[i]) {
				used[i], isGrowing = used[i]+1, true
			}
		}
	}

	taken := map[string]bool{}
	for i, name := range names {
		// There is room left for a number, within the longest name that is allowed.
		stem := legal(strings.Trim(name[max(len(name)-60, 0):], "_"))
		names[i] = stem
		for n := 2; taken[naming.Exported(names[i])]; n++ {
			names[i] = fmt.Sprint(stem, "_", n)
		}
		taken[naming.Exported(names[i])] = true
	}
	return names
}

func (b *builder) item() string {
	r := b.resource
	return cmp.Or(r.Read, r.Delete, r.Update).Path
}

// nameParts gives the nouns of the resource's path. The name of its schema may spell the last one out.
func (b *builder) nameParts() []string {
	parts := nouns(b.item())
	if len(parts) == 0 {
		return []string{"object"}
	}
	last := &parts[len(parts)-1]
	if all := segments(b.item()); !endsInParameter(b.item()) && singular(snake(all[len(all)-1])) == *last {
		*last = snake(all[len(all)-1])
	} else if object := b.bodies.read; object != nil {
		title := snake(object.Name)
		isInFull := !strings.Contains(title, "_") && strings.HasPrefix(title, *last) && singular(title) == title
		if isInFull || joined(title) == joined(*last) {
			*last = title
		}
	}
	return parts
}

// Propose gives a new file for the candidates that were picked.
func Propose(d *openapi.Description, location string, picked []Candidate) apifile.File {
	file := apifile.File{OpenAPI: location, Auth: new(authOf(d.Schemes)), Resources: map[string]apifile.Resource{}}
	var pagings []*apifile.Paging
	for _, c := range picked {
		file.Resources[c.Name] = c.Entry
		if c.Entry.List != "" {
			pagings = append(pagings, c.Entry.Paging)
		}
	}
	differs := func(p *apifile.Paging) bool { return p == nil || *p != *pagings[0] }
	if len(pagings) > 1 && !slices.ContainsFunc(pagings, differs) {
		file.Paging = pagings[0]
		for name, entry := range file.Resources {
			entry.Paging = nil
			file.Resources[name] = entry
		}
	}
	if p, _, err := Resolve(d, &file); err == nil {
		file.Endpoint, file.Ping = cmp.Or(p.Endpoint, p.BasePath), p.Ping
	}
	return file
}
