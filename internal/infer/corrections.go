package infer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/report"
)

// corrections holds what api.yaml says of one resource's fields, and notes which of it was used.
type corrections struct {
	byPath map[string]*correction
	// asked lists the paths of all the fields that there are.
	asked []string
}

type correction struct {
	apifile.Field
	// name is the last part of the path as it was written.
	name string
	// key is the key under fields, and is empty for a fact that was only learned.
	key    string
	isUsed bool
	// given and learned are the two shares of Field.
	given   apifile.Field
	learned apifile.Fact
}

func newCorrections(own map[string]apifile.Field, learned map[string]apifile.Fact) *corrections {
	c := &corrections{byPath: map[string]*correction{}}
	add := func(key, names string, fact apifile.Fact) {
		for written := range strings.SplitSeq(names, ",") {
			steps := strings.Split(strings.TrimSpace(written), ".")
			name := steps[len(steps)-1]
			for i, step := range steps {
				steps[i] = legal(snake(step))
			}
			path := strings.Join(steps, ".")
			if c.byPath[path] == nil {
				c.byPath[path] = &correction{name: name, key: key}
			}
			found := c.byPath[path]
			if found.Field = found.Over(fact.Field); key != "" {
				found.given = found.Field
			} else {
				found.learned = fact
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(own)) {
		add(key, key, apifile.Fact{Field: own[key]})
	}
	for _, key := range slices.Sorted(maps.Keys(learned)) {
		add("", key, learned[key])
	}
	return c
}

// take gives what is said of the field at a dotted path.
func (c *corrections) take(path string) apifile.Field {
	c.asked = append(c.asked, path)
	found := c.byPath[path]
	if found == nil {
		return apifile.Field{}
	}
	found.isUsed = true
	return found.Field
}

// place tells an attribute its path, and who has said what of it.
func (c *corrections) place(a *Attribute, path string) {
	a.Path = path
	if found := c.byPath[path]; found != nil {
		a.Given, a.Learned = found.given, found.learned
	}
}

// below gives the corrections for what is directly inside a path.
func (c *corrections) below(path string) []*correction {
	var found []*correction
	for _, other := range slices.Sorted(maps.Keys(c.byPath)) {
		if other[:max(strings.LastIndex(other, "."), 0)] == path {
			found = append(found, c.byPath[other])
		}
	}
	return found
}

// typedIn names the fields of an object that are given a type. That adds one which the description lacks.
func (c *corrections) typedIn(path string) []string {
	var names []string
	for _, found := range c.below(path) {
		if found.Type != "" {
			names = append(names, found.name)
		}
	}
	return names
}

// takeHiddenKeys names the keys of a map that never come back.
func (c *corrections) takeHiddenKeys(path string) []string {
	var keys []string
	for _, found := range c.below(path) {
		if found.Returned == apifile.Never {
			found.isUsed, keys = true, append(keys, found.name)
		}
	}
	return keys
}

// checkCorrections reports the author's entries that are about nothing, and names that cannot be used.
func (b *builder) checkCorrections() {
	c := b.corrections
	for _, path := range slices.Sorted(maps.Keys(c.byPath)) {
		found := c.byPath[path]
		if !found.isUsed && found.key != "" {
			what := fmt.Sprintf("%s has no field %s", b.resource.Name, path)
			b.fail(b.fieldMistake(path, "", what, apifile.Suggest(path, c.asked)+" To add a field, give it a type."))
		}
		for _, problem := range report.ProblemsOf(naming.Check("attribute", found.Name)) {
			if found.Name != "" {
				b.fail(b.fieldMistake(path, "name", problem.What, problem.Fix))
			}
		}
	}
}

// linkConflicts makes each conflict hold both ways.
func (b *builder) linkConflicts(siblings []*Attribute, at place) {
	var fields []string
	for _, a := range siblings {
		fields = append(fields, a.field)
	}
	for _, a := range siblings {
		path := dotted(at.path, a.field)
		for _, name := range b.corrections.take(path).Conflicts {
			i := slices.Index(fields, snake(name))
			if i < 0 {
				b.fail(b.fieldMistake(path, "conflicts", "there is no "+name+" beside "+path, apifile.Suggest(name, fields)))
			} else if other := siblings[i]; other != a && !slices.Contains(a.Conflicts, other) {
				a.Conflicts, other.Conflicts = append(a.Conflicts, other), append(other.Conflicts, a)
			}
		}
	}
}

func (b *builder) fieldMistake(path, key, what, fix string) *report.Problem {
	written := ""
	if found := b.corrections.byPath[path]; found != nil {
		written = found.key
	}
	return b.mistake(what, fix, "fields", written, key)
}
