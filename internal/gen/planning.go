package gen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/spec"
)

// A planModifier is one entry of an attribute's PlanModifiers.
type planModifier struct{ Call, Comment string }

// PlanModifiers gives a resource attribute's modifiers, in the order that they must run.
func (a attribute) PlanModifiers() []planModifier {
	call := func(name string) string { return strings.ToLower(a.ValueKind()) + "planmodifier." + name + "()" }
	var modifiers []planModifier
	if name := a.stateModifier(); name != "" {
		keep := planModifier{Call: call(name)}
		if !a.Once {
			keep.Comment = "Remove this if the API may change the value in an update."
		}
		modifiers = append(modifiers, keep)
	}
	switch {
	case a.ForceNew && a.isComputed():
		modifiers = append(modifiers, planModifier{Call: call("RequiresReplaceIfConfigured")})
	case a.ForceNew:
		modifiers = append(modifiers, planModifier{Call: call("RequiresReplace")})
	}
	return modifiers
}

// stateModifier names the modifier that keeps a computed value from being unknown in each update, if one can.
func (a attribute) stateModifier() string {
	// An element of a list or a set would get the value of whichever one had its place before.
	// A computed object is kept as a whole.
	rulesItOut := func(parent attribute) bool {
		return parent.Collection == spec.List || parent.Collection == spec.Set || parent.Mode == spec.Computed
	}
	switch {
	case a.owner.Kind != spec.Resource || !a.isComputed() || a.isInside(rulesItOut):
		return ""
	case a.parent == nil:
		return "UseStateForUnknown"
	case a.owner.hasNonNullState:
		return "UseNonNullStateForUnknown" // The other would plan null for an object that an update adds.
	}
	return ""
}

// DefaultCode is Go code for the attribute's Default, and is empty if it has none.
func (a attribute) DefaultCode() string {
	if a.Default == nil {
		return ""
	}
	pkg := strings.ToLower(a.ValueKind()) + "default"
	if a.Collection != spec.Single {
		return fmt.Sprintf("%s.StaticValue(%s)", pkg, a.Placeholder())
	}
	return fmt.Sprintf("%s.Static%s(%s)", pkg, a.Type, a.defaultLiteral())
}

func (a attribute) defaultLiteral() string {
	switch {
	case a.Collection == spec.Map:
		return "{}"
	case a.Collection != spec.Single:
		return "[]"
	case a.Type == spec.String:
		return strconv.Quote(*a.Default)
	}
	return *a.Default
}

// How the sentences start that tell a resource's users what a schema does not show.
const (
	defaultNote  = " Defaults to "
	changingNote = " Changing it "
	onceNote     = " The API returns it only once"
)

// Documentation is the attribute's description, with what the registries' pages would not otherwise say.
func (a attribute) Documentation() string {
	text := a.Description
	// A backtick would end the code span.
	if a.Default != nil && !a.Sensitive && !strings.Contains(*a.Default, "`") {
		text += defaultNote + "`" + a.defaultLiteral() + "`."
	}
	if a.ForceNew {
		text += changingNote + "replaces the object."
	}
	if a.Once {
		text += onceNote + ", so an imported object has none."
	}
	return text
}

// checkPlannable refuses the resource attributes for which the code would compile, and then plan or read wrongly.
func (all attributes) checkPlannable() error {
	for _, a := range all {
		refuse := func(what, fix string) error { return &report.Problem{What: a.path() + ": " + what, Fix: fix} }
		isNested := a.parent != nil
		isInSet := a.isInside(func(parent attribute) bool { return parent.Collection == spec.Set })
		isInSecret := a.isInside(func(parent attribute) bool { return parent.SecretIsGiven() != "" })
		switch {
		case isNested && a.ForceNew:
			return refuse("force-new in a nested attribute would miss the removal of its object",
				"put force-new on the outermost attribute")
		case isNested && (a.Once || a.SecretIsGiven() != "" && !isInSecret):
			return refuse("Read could not keep a computed secret that is nested", "give it an attribute of its own")
		case isInSet && a.Mode == spec.OptionalComputed:
			return refuse("the framework cannot tell a set's elements apart once it fills in their attributes",
				"use a list or a map of objects, or leave out computed and the default")
		case isObject(a) && a.isComputed() && a.Mode.IsInput():
			return refuse("an object that is optional and computed can show a change in every plan",
				"make the object optional, and its attributes optional and computed")
		}
		if err := a.Nested().checkPlannable(); err != nil {
			return err
		}
	}
	return nil
}
