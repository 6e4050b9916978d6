package importer

import (
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A variable is one input of the new workspace.
type variable struct {
	Name      string `json:"name"`
	Sensitive bool   `json:"sensitive"`
	// For says what it is used for.
	For      string `json:"for"`
	typeText string
	// value is what tfdev's own plans get through the environment. It is in no file.
	value string
	// preset is a default, for one that is no secret.
	preset cty.Value
}

func (v variable) write(file *hclwrite.Body) {
	body := file.AppendNewBlock("variable", []string{v.Name}).Body()
	body.SetAttributeValue("description", cty.StringVal("For "+v.For+"."))
	if v.typeText != "" && v.typeText != "any" {
		body.SetAttributeRaw("type", hclwrite.TokensForIdentifier(v.typeText))
	}
	if v.preset != cty.NilVal {
		body.SetAttributeRaw("default", tfconf.Tokens(v.preset))
	}
	if v.Sensitive {
		body.SetAttributeValue("sensitive", cty.True)
	}
	file.AppendNewline()
}

// envText words a value as TF_VAR_NAME takes it: a string bare, and all else as an expression.
func envText(value cty.Value) string {
	if value.Type() == cty.String && !value.IsNull() {
		return value.AsString()
	}
	return string(tfconf.Tokens(value).Bytes())
}

// standIn returns the value that was read, or where none was, one that is only there to be ignored.
func standIn(t cty.Type, read any) string {
	if value, err := ctyjson.Unmarshal([]byte(tfstate.Display(read)), t); err == nil && !tfstate.Zero(read) {
		return envText(value)
	}
	switch {
	case t == cty.Number:
		return "1"
	case t == cty.Bool:
		return "false"
	case t.IsListType() || t.IsSetType():
		return "[]"
	case t.IsMapType() || t.IsObjectType():
		return "{}"
	}
	return "Not-read-by-import-1"
}
