package apigen

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
)

var (
	sentCode     = map[[2]bool]string{{true, false}: "OnCreate", {false, true}: "OnUpdate", {true, true}: "OnBoth"}
	returnedCode = map[apifile.Returned]string{apifile.Once: "Once", apifile.Never: "Never"}
	clearCode    = map[apifile.Clear]string{
		apifile.ClearEmpty: "SendEmpty", apifile.ClearNull: "SendNull",
		apifile.ClearOmit: "LeaveOut", apifile.ClearNever: "Impossible",
	}
	spellingCode = map[apifile.Compare]string{
		apifile.Case: "AnyCase", apifile.Trim: "Trimmed", apifile.Spacing: "AnySpacing",
		apifile.Time: "AsTime", apifile.Duration: "AsDuration", apifile.Address: "AsAddress",
	}
)

// MappedFields are the attributes that the resource's mapping lists: all but an id that is made of others.
func (r resource) MappedFields() []attribute {
	return those(r.Fields(), func(a attribute) bool { return a.Name != "id" || slices.Contains(r.Key, a.Attribute) })
}

// Mapping gives Go for the settings of its mapping.Field, but for those of its own attributes.
func (a attribute) Mapping() string {
	var s settings
	s.text("JSON", a.JSON)
	s.text("ReadFrom", a.ReadFrom)
	s.text("CreatedAs", a.CreatedAs)
	s.flag("Variant", a.IsVariant)
	s.text("TagName", a.TagName)
	s.value("Tag", a.Tag)
	s.constant("Sent", sentCode[[2]bool{a.OnCreate, a.OnUpdate}])
	s.constant("Returned", returnedCode[a.Returned])
	s.flag("Replace", a.Replace)
	s.flag("Stable", a.Stable)
	s.flag("Secret", a.Sensitive && len(a.HiddenKeys) == 0) // The other keys of such a map come back as they are.
	s.flag("Raw", a.IsJSON())
	s.flag("Mandatory", a.Mandatory)
	s.list("Excludes", "string", mapped(mapped(a.Conflicts, nameOf), strconv.Quote))
	s.constant("Clear", clearCode[a.Clear])
	s.value("Default", a.Reset)
	s.list("Same", "mapping.Spelling", a.spellings())
	s.flag("AnyOrder", slices.Contains(a.Compare, apifile.Order))
	s.flag("Grows", slices.Contains(a.Compare, apifile.Additions))
	s.list("HiddenKeys", "string", mapped(a.HiddenKeys, strconv.Quote))
	return strings.Join(s, ", ")
}

func (a attribute) spellings() []string {
	var spellings []string
	for _, compare := range a.Compare {
		if code := "mapping." + spellingCode[compare]; spellingCode[compare] != "" && !slices.Contains(spellings, code) {
			spellings = append(spellings, code)
		}
	}
	if a.Ignore != "" {
		spellings = append(spellings, "mapping.Without("+rawQuote(a.Ignore)+")")
	}
	return spellings
}

// settings are the fields of a struct literal. Each method passes over a zero value.
type settings []string

func (s *settings) add(name, code string, isSet bool) {
	if isSet {
		*s = append(*s, name+": "+code)
	}
}

func (s *settings) text(name, text string)         { s.add(name, strconv.Quote(text), text != "") }
func (s *settings) flag(name string, isSet bool)   { s.add(name, "true", isSet) }
func (s *settings) constant(name, constant string) { s.add(name, "mapping."+constant, constant != "") }

func (s *settings) list(name, element string, items []string) {
	s.add(name, "[]"+element+"{"+strings.Join(items, ", ")+"}", len(items) > 0)
}

// value takes a JSON value.
func (s *settings) value(name string, value any) {
	code := "json.RawMessage(" + rawQuote(jsonText(value)) + ")"
	switch value := value.(type) {
	case string, bool:
		code = fmt.Sprintf("%#v", value)
	case json.Number:
		code = fmt.Sprintf("json.Number(%q)", value)
	}
	s.add(name, code, value != nil)
}
