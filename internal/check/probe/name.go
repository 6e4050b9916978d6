package probe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// namingWords are the usual names of the argument that tells one object from another.
var namingWords = []string{
	"name", "slug", "title", "key", "uid", "id", "identifier", "handle", "label", "alias", "code", "filename", "path",
}

// findNames picks the arguments that name the object.
func (s *Seed) findNames() (names []string) {
	var candidates []string
	for _, f := range s.Fields.Fields {
		text := textOf(Get(s.Values, Path{f.Name}))
		isOwnText := f.Type == cty.String && text != "" && !s.refers[f.Name] && s.expressions[text] == ""
		if isOwnText && !s.Fields.IsSecret(f.Name) && !mailOrURL.MatchString(text) && len(Offers(f.Description)) == 0 {
			candidates = append(candidates, f.Name)
		}
	}
	for _, name := range candidates {
		if s.soundsLikeOwnName(name) {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		return names
	}
	// Failing that, it is what the id ends with.
	for _, name := range candidates {
		text := textOf(Get(s.Values, Path{name}))
		endsID := regexp.MustCompile(`(^|[/:,|])` + regexp.QuoteMeta(text) + `$`).MatchString(s.Object.ID())
		if endsID && s.Fields.Field(name).Required && !s.namesAnother(name) {
			return []string{name}
		}
	}
	return nil
}

func (s *Seed) soundsLikeOwnName(argument string) bool {
	noun := nounOf(s.Object.Type)
	lastWord := noun[strings.LastIndex(noun, "_")+1:]
	own := strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(argument, noun), lastWord), "_")
	isOfAccount := slices.Contains([]string{"user", "account", "member"}, noun)
	// An organisation is an account too, but beside a name this may be its owner's.
	isOfOrganisation := slices.Contains([]string{"org", "organization", "organisation"}, noun) && !s.takes("name")
	switch {
	case isOfOrganisation && (argument == "username" || argument == "login"):
		return true
	case own == "" || isOfAccount && slices.Contains([]string{"username", "login", "login_name"}, argument):
		return !s.namesAnother(argument)
	case own == "key" || own == "path" || own == "code" || own == "id":
		// Beside a name, these are something else.
		return s.Fields.Field(argument).Required && s.Fields.Field("name") == nil && s.Fields.Field("title") == nil
	}
	return slices.Contains(namingWords, own)
}

func (s *Seed) takes(argument string) bool {
	return s.Fields.Field(argument) != nil && s.Fields.Field(argument).Settable
}

// namesAnother reports whether an argument is called after another of the provider's types, or after a kind of account.
func (s *Seed) namesAnother(argument string) bool {
	own := nounOf(s.Object.Type)
	stem := strings.TrimSuffix(strings.TrimSuffix(argument, "s"), "_name")
	if stem == own || own == "user" && stem == "username" {
		return false
	}
	return slices.Contains(s.nouns, stem) || slices.Contains(holders, stem)
}

// Base returns the values for a copy: the author's, with a unique word in each name.
func (s *Seed) Base() cty.Value {
	base := s.Values
	for _, name := range s.Names {
		old := textOf(Get(s.Values, Path{name}))
		unique := uniqueName(old)
		if strings.Contains(old, ".") {
			// What lies in a domain must move with it, as a zone's records do.
			base = mapStrings(base, func(text string) string {
				if inside, ok := strings.CutSuffix(text, "."+old); ok && s.expressions[text] == "" {
					return inside + "." + unique
				}
				return text
			})
		}
		base = With(base, Path{name}, cty.StringVal(unique))
	}
	return base
}

// uniqueName adds Unique to a name, and keeps its form: its folder, its ending, its separator and its case.
func uniqueName(name string) string {
	if name == "" {
		return Unique
	}
	word := Unique
	if name == strings.ToUpper(name) && name != strings.ToLower(name) {
		word = strings.ToUpper(Unique)
	}
	folder, last := name[:strings.LastIndex(name, "/")+1], name[strings.LastIndex(name, "/")+1:]
	switch {
	case strings.Contains(last, "."):
		return folder + word + "." + strings.TrimPrefix(last, ".")
	case strings.Contains(last, "-"):
		return name + "-" + word
	case strings.Contains(last, "_"):
		return name + "_" + word
	}
	return name + word
}

// IsNamed reports whether copies with these values differ from each other.
func IsNamed(values cty.Value) bool {
	return slices.ContainsFunc(textsIn(values), func(text string) bool { return fill(text, "") != text })
}
