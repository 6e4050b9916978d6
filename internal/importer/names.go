package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/schema"
)

// nameAttributes lists the attributes that people know an object by.
var nameAttributes = []string{"name", "display_name", "title", "label", "username", "hostname", "slug", "key", "email"}

var notName = regexp.MustCompile(`[^a-z0-9]+`)

func slug(text string) string {
	withoutAccents := transform.Chain(norm.NFD, runes.Remove(runes.In(unicode.Mn)))
	plain, _, _ := transform.String(withoutAccents, strings.ToLower(text))
	plain = notName.ReplaceAllString(plain, "_")
	return strings.Trim(plain[:min(len(plain), 48)], "_")
}

// nameObjects gives each object a name that depends on neither the order nor the run, and sorts them by address.
func (j *Job) nameObjects() {
	// These count the objects at an address: by the user's names, and by tfdev's.
	given, wanted := map[string]int{}, map[string]int{}
	var unnamed []*object
	for _, o := range j.objects {
		if !hclsyntax.ValidIdentifier(o.Name) {
			o.Name = identifier(o.Type, slug(o.Name))
		}
		given[o.address()]++
		if o.Name == "" {
			unnamed = append(unnamed, o)
		}
	}
	for _, o := range j.objects {
		if o.Name != "" && given[o.address()] > 1 {
			o.Name += suffix(o)
		}
	}
	secrets := j.secrets()
	for _, o := range unnamed {
		for _, attribute := range nameAttributes {
			text, _ := o.values[attribute].(string)
			isSecret := schema.Sensitive(j.schema.Of("resource", o.Type), attribute) || secrets.in(text)
			if !isSecret {
				o.Name = cmp.Or(o.Name, slug(text))
			}
		}
		o.Name = identifier(o.Type, cmp.Or(o.Name, slug(o.ID), slug(o.label()), "this"))
		wanted[o.address()]++
	}
	for _, o := range unnamed {
		if given[o.address()] > 0 || wanted[o.address()] > 1 {
			o.Name += suffix(o)
		}
	}
	slices.SortFunc(j.objects, func(a, b *object) int { return strings.Compare(a.address(), b.address()) })
}

func suffix(o *object) string { return "_" + private.Digest(o.label())[:8] }

// identifier puts the type's last word before a name that starts with a digit.
func identifier(resourceType, name string) string {
	if name == "" || hclsyntax.ValidIdentifier(name) {
		return name
	}
	return resourceType[strings.LastIndex(resourceType, "_")+1:] + "_" + name
}
