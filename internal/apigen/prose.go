package apigen

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/tfdev/tfdev/internal/infer"
)

// replaceNote is also in the mapping package, which takes it out of a data source's descriptions.
const replaceNote = " Changing it replaces the object."

// Text is its description in the schema, and so in the docs.
func (a attribute) Text() string {
	sentences := []string{prose(a.Description)}
	if len(a.Values) > 0 {
		lead := "One of "
		if a.Type.Element != nil {
			lead = "Each is one of "
		}
		values := mapped(a.Values, func(value any) string { return codeSpan(fmt.Sprint(value)) })
		sentences = append(sentences, lead+strings.Join(values, ", ")+".")
	}
	if a.Default != nil {
		sentences = append(sentences, "Defaults to "+codeSpan(fmt.Sprint(a.Default))+".")
	}
	if a.IsJSON() {
		sentences = append(sentences, "It is JSON.")
	}
	if len(a.variants) > 0 {
		names := mapped(a.variants, func(variant *infer.Attribute) string { return codeSpan(variant.Name) })
		sentences = append(sentences, "Just one of "+strings.Join(names, ", ")+" is set.")
	}
	text := strings.TrimSpace(strings.Join(sentences, " "))
	if text == "" {
		text = "The API's " + codeSpan(cmp.Or(a.JSON, a.Name)) + "."
	}
	if a.Replace {
		return text + replaceNote
	}
	return text
}

// oneLine keeps text from starting a heading, a list or a block of code, or from ending the item that it is in.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool {
		return unicode.IsSpace(r) || !unicode.IsGraphic(r)
	}), " ")
}

// markup is what would become HTML, or load an image, outside a span of code.
var markup = strings.NewReplacer("<", "&lt;", "![", `!\[`)

// prose gives a description as one or more sentences of Markdown. It keeps code, emphasis and links.
func prose(text string) string {
	text = oneLine(text)
	parts := strings.Split(text, "`")
	if isBalanced := len(parts)%2 == 1 && !strings.Contains(text, "``") && !strings.Contains(text, "\\`"); !isBalanced {
		parts = []string{strings.NewReplacer(`\`, `\\`, "`", "\\`").Replace(text)}
	}
	for i := 0; i < len(parts); i += 2 {
		parts[i] = markup.Replace(parts[i])
	}
	if text = strings.Join(parts, "`"); text == "" || strings.ContainsAny(text[len(text)-1:], ".!?") {
		return text
	}
	return text + "."
}

// codeSpan shows any text as code.
func codeSpan(text string) string {
	text = oneLine(text)
	if text == "" {
		return "`\"\"`"
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}
