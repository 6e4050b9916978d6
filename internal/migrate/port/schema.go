package port

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/migrate/sdk"
)

// A definition is the code for one attribute or block, as it is put together.
type definition struct {
	*sdk.Schema
	isNested   bool
	marks      string
	validators []string
	modifiers  []string
	// unused has the fields of the schema.Schema that nothing has carried over yet.
	unused sdk.Fields
}

// take reports whether a field is set, and notes that it is dealt with.
func (d *definition) take(field string) bool {
	delete(d.unused, field)
	return d.Fields.Has(field)
}

// lower starts the names of the framework's packages for the type, such as stringvalidator.
func lower(t sdk.Type) string { return strings.ToLower(string(t)) }

// object gives the fields Attributes and Blocks for a resource or a block.
func (p *port) object(r *sdk.Resource, isNested bool) string {
	var attributes, blocks string
	for _, s := range r.Attributes {
		d := &definition{Schema: s, isNested: isNested, unused: maps.Clone(s.Fields)}
		if s.IsBlock {
			blocks += p.entry(d, p.block(d))
		} else {
			attributes += p.entry(d, p.attribute(d))
		}
	}
	if !isNested && p.hasTimeouts() {
		blocks += p.timeoutsBlock()
	}
	var code string
	if attributes != "" {
		code += p.out.Codef("Attributes: map[string]schema.Attribute{\n%s},\n", attributes)
	}
	if blocks != "" {
		code += p.out.Codef("Blocks: map[string]schema.Block{\n%s},\n", blocks)
	}
	return code
}

// entry also marks every field that the definition has not carried over.
func (p *port) entry(d *definition, code string) string {
	p.takeHash(d)
	p.markUnused(d, d.Name)
	return p.commentsOn(d.Schema, code+d.marks) + d.marks + strconv.Quote(d.Name) + ": " + code + ",\n"
}

// plainFields of a schema.Schema are in the probe's facts, or have no effect in SDKv2.
var plainFields = strings.Fields(`Type Elem Required Optional Computed Description Deprecated ConfigMode InputDefault
	ComputedWhen`)

func (p *port) markUnused(d *definition, name string) {
	for _, field := range slices.Sorted(maps.Keys(d.unused)) {
		if !slices.Contains(plainFields, field) {
			old := p.program.Function(d.Source, d.Fields, field)
			d.marks += p.todo(old, "%s: its %s is not carried over.", name, field)
		}
	}
}

// takeHash deals with a set's hash function, which the model has. What it cannot do there is plan.
func (p *port) takeHash(d *definition) {
	if d.Type == sdk.Set && p.function(d.Schema, "Set") == "" {
		return
	}
	// SDKv2's own hash a whole element, which is how the engine tells elements apart too.
	hash := d.Fields["Set"]
	isUsual := strings.HasPrefix(hash, sdk.SchemaPackage+".") || strings.Contains(hash, ".HashResource.")
	if d.take("Set") && d.Type == sdk.Set && p.isResource() && !isUsual {
		d.marks += p.todo(sdk.Value{}, "%s: a plan now tells apart any elements that differ, whatever their hash.", d.Name)
	}
}

// commentsOn gives the author's comments above and inside an attribute's entry, less those that its code has.
func (p *port) commentsOn(s *sdk.Schema, code string) (comments string) {
	pair, ok := p.program.Parent(s.Source.Expr).(*ast.KeyValueExpr)
	if !ok {
		return ""
	}
	f, entries := p.program.FileOf(pair), p.program.Parent(pair).(*ast.CompositeLit)
	from := entries.Lbrace
	if i := slices.Index(entries.Elts, ast.Expr(pair)); i > 0 {
		from = entries.Elts[i-1].End()
	}
	for _, comment := range f.Comments(from, pair.End()) {
		if !strings.Contains(code, comment.Text) {
			comments += comment.Text + "\n"
		}
	}
	return comments
}

func (p *port) attribute(d *definition) string {
	var code string
	if !d.IsPrimitive() {
		code += "ElementType: " + p.elementType(d.Schema) + ",\n"
	}
	var m mode
	if p.isResource() {
		m = p.resourceMode(d)
	} else {
		m = p.dataSourceMode(d)
	}
	code += flag("Required", m.isRequired) + flag("Optional", m.isOptional) + flag("Computed", m.isComputed) +
		flag("Sensitive", d.take("Sensitive") || hasSensitivePart(d.Object)) + m.more

	p.addComparisons(d)
	p.addValidators(d)
	if d.Object != nil && (m.isRequired || m.isOptional) {
		d.marks += p.todo(sdk.Value{}, "%s: over protocol 5, the attributes of its objects have types and nothing else. "+
			"Their defaults, validation and ForceNew are not carried over.", d.Name)
	}
	return p.out.Codef("schema.%sAttribute{\n%s%s%s}", d.Type, p.describe(d.Description, d.Deprecation), code, p.lists(d))
}

// A mode says who gives an attribute its value.
type mode struct {
	isRequired, isOptional, isComputed bool
	// more is the code of a field that goes with it.
	more string
}

func modeOf(d *definition) mode {
	return mode{isRequired: d.take("Required"), isOptional: d.take("Optional"), isComputed: d.take("Computed")}
}

func (p *port) resourceMode(d *definition) mode {
	m := modeOf(d)
	// In the framework, only a Computed attribute may have a value that is not configured.
	withDefault := mode{isOptional: true, isComputed: true}
	switch {
	case d.take("WriteOnly"):
		m.more = flag("WriteOnly", true)
		return m
	case m.isComputed && !d.isNested:
		d.modifiers = append(d.modifiers, p.out.Code(lower(d.Type)+"planmodifier.UseStateForUnknown()"))
		return m
	case m.isComputed:
		return m
	case p.addRule(d, "DefaultFunc", "DefaultFunc"):
		if m.isRequired {
			d.marks += p.todo(sdk.Value{}, "%s: SDKv2 required it when its DefaultFunc gave nothing.", d.Name)
		}
	case m.isRequired:
		return m
	case d.IsPrimitive() && d.take("Default"), p.empties.endsUpEmpty(d):
		withDefault.more = p.out.Codef("Default: "+lower(d.Type)+"default.Static%s(%s),\n", d.Type, literal(d.Schema))
	default:
		d.modifiers = append(d.modifiers, p.out.Code("sdkcompat.EmptyIsUnset()"))
	}
	return withDefault
}

// dataSourceMode leaves the default itself to the Read.
func (p *port) dataSourceMode(d *definition) mode {
	if d.IsPrimitive() && d.take("Default") || !d.isNested && p.dataDefault(d.Schema) != "" && d.take("DefaultFunc") {
		return mode{isOptional: true, isComputed: true}
	}
	return modeOf(d)
}

func flag(name string, isSet bool) string {
	if isSet {
		return name + ": true,\n"
	}
	return ""
}

// hasSensitivePart is for objects in an attribute, of which the framework can hide only the whole.
func hasSensitivePart(object *sdk.Resource) bool {
	return object != nil && slices.ContainsFunc(object.Attributes, func(s *sdk.Schema) bool {
		return s.Fields.Has("Sensitive") || hasSensitivePart(s.Object)
	})
}

// addComparisons adds what decides whether a value has changed, and what a change does.
func (p *port) addComparisons(d *definition) {
	if !p.isResource() {
		// A data source has no prior state, so these never had anything to compare.
		d.take("ForceNew")
		d.take("DiffSuppressFunc")
		return
	}
	hasRule := len(d.modifiers) > 0
	if d.IsPrimitive() && p.ignoresData(p.program.Function(d.Source, d.Fields, "DiffSuppressFunc")) {
		hasRule = p.addRule(d, "DiffSuppressFunc", "SuppressDiff") || hasRule
		// A refresh may now show an equivalent value, which the plan then keeps.
		d.take("DiffSuppressOnRefresh")
	}
	if d.Type == sdk.String && p.addRule(d, "StateFunc", "StateFunc") {
		hasRule = true
		if d.Fields.Has("Sensitive") {
			d.marks += p.todo(sdk.Value{}, "%s: the state now holds the secret itself, not its StateFunc's result.", d.Name)
		}
	}
	isPlainlyRequired := d.Fields.Has("Required") && d.IsPrimitive() && !hasRule && !d.isNested
	switch {
	case !d.take("ForceNew"):
	case isPlainlyRequired:
		d.modifiers = append(d.modifiers, p.out.Code(lower(d.Type)+"planmodifier.RequiresReplace()"))
	default:
		d.modifiers = append(d.modifiers, p.out.Codef("sdkcompat.ForceNew()"))
	}
}

// addRule carries a field's function over as the argument of one of sdkcompat's rules, if it can be found.
func (p *port) addRule(d *definition, field, rule string) bool {
	function := p.function(d.Schema, field)
	if function != "" {
		d.take(field)
		d.modifiers = append(d.modifiers, p.out.Codef("sdkcompat.%s(%s)", rule, function))
	}
	return function != ""
}

// function gives the code of a field that holds one, or "".
func (p *port) function(s *sdk.Schema, field string) string {
	if _, isAbandoned := p.Abandoned["Schema"]; isAbandoned || !s.Fields.Has(field) {
		return ""
	}
	return p.copyOf(p.program.Function(s.Source, s.Fields, field), false)
}

// ignoresData reports whether a DiffSuppressFunc is known not to use its ResourceData.
func (p *port) ignoresData(function sdk.Value) bool {
	if p.program.NameIn(sdk.Module+"/helper/structure", function.Expr) == "SuppressJsonDiff" {
		return true
	}
	signature, _ := p.program.Body(function)
	if signature == nil || signature.Params.NumFields() != 4 {
		return false
	}
	names := signature.Params.List[len(signature.Params.List)-1].Names
	return len(names) == 0 || len(p.program.Mentions(p.program.Defs[names[0]])) <= 1
}

func (p *port) block(d *definition) string {
	if d.take("Computed") {
		effect := "A configuration that leaves it out now plans to remove it."
		if !p.isResource() {
			effect = "Where the read waits for the apply, the plan now has it empty instead of unknown."
		}
		d.marks += p.todo(sdk.Value{}, "%s is Optional and Computed, which a framework block cannot be. %s", d.Name, effect)
	}
	if d.Fields.Has("Required") {
		d.validators = append(d.validators, p.out.Code(lower(d.Type)+"validator.IsRequired()"))
	}
	if d.take("ForceNew") && p.isResource() {
		d.modifiers = append(d.modifiers, p.out.Codef("sdkcompat.ForceNew()"))
	}
	d.take("Sensitive") // SDKv2 serves no block as sensitive.
	p.addValidators(d)
	return p.out.Codef("schema.%sNestedBlock{\n%s%sNestedObject: schema.NestedBlockObject{\n%s},\n}",
		d.Type, p.describe(d.Description, d.Deprecation), p.lists(d), p.object(d.Object, true))
}

func (p *port) lists(d *definition) (code string) {
	if len(d.validators) > 0 {
		code += p.out.Codef("Validators: []validator.%s{%s},\n", d.Type, arguments(d.validators))
	}
	if len(d.modifiers) > 0 {
		code += p.out.Codef("PlanModifiers: []planmodifier.%s{%s},\n", d.Type, arguments(d.modifiers))
	}
	return code
}

// arguments puts several, or a long one, on lines of their own.
func arguments(list []string) string {
	const short = 50
	if len(list) == 1 && len(list[0]) <= short {
		return list[0]
	}
	return "\n" + strings.Join(list, ",\n") + ",\n"
}

func (p *port) describe(description, deprecation string) (code string) {
	field := "Description"
	if p.IsMarkdown {
		field = "MarkdownDescription"
	}
	if description != "" {
		code += field + ": " + quoteLines(description) + ",\n"
	}
	if deprecation != "" {
		code += "DeprecationMessage: " + quoteLines(deprecation) + ",\n"
	}
	return code
}

// quoteLines gives a string's literal, with a line of code for each of its lines.
func quoteLines(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line == "\n" && len(lines) > 0 {
			lines[len(lines)-1] += line
		} else {
			lines = append(lines, line)
		}
	}
	for i, line := range lines {
		lines[i] = strconv.Quote(line)
	}
	return strings.Join(lines, " +\n")
}

func (p *port) elementType(s *sdk.Schema) string {
	if s.Element != nil {
		return p.valueType(s.Element)
	}
	var entries string
	for _, attribute := range s.Object.Attributes {
		entries += fmt.Sprintf("%q: %s,\n", attribute.Name, p.valueType(attribute))
	}
	return p.out.Codef("types.ObjectType{AttrTypes: map[string]attr.Type{\n%s}}", entries)
}

func (p *port) valueType(s *sdk.Schema) string {
	if s.IsPrimitive() {
		return p.out.Codef("types.%sType", s.Type)
	}
	return p.out.Codef("types.%sType{ElemType: %s}", s.Type, p.elementType(s))
}

// literal gives a primitive's default in Go, or else its empty value. SDKv2 converts a default of another type.
func literal(s *sdk.Schema) string {
	var text string
	if err := json.Unmarshal(s.Default, &text); err != nil {
		text = string(s.Default)
	}
	switch s.Type {
	case sdk.String:
		return strconv.Quote(text)
	case sdk.Bool:
		isTrue, _ := strconv.ParseBool(text)
		return strconv.FormatBool(isTrue)
	}
	if _, err := strconv.ParseFloat(text, 64); err != nil {
		return "0"
	}
	return text
}

func (p *port) hasTimeouts() bool { return p.Fields.Has("Timeouts") && p.Attribute("timeouts") == nil }

// timeoutsBlock is written out, since the framework's module of timeouts has no "default".
func (p *port) timeoutsBlock() string {
	var attributes string
	for _, name := range slices.Sorted(maps.Keys(p.Timeouts)) {
		attributes += p.out.Codef(
			"%q: schema.StringAttribute{Optional: true, Validators: []validator.String{sdkcompat.Duration()}},\n", name)
	}
	return p.out.Codef("\"timeouts\": schema.SingleNestedBlock{\nAttributes: map[string]schema.Attribute{\n%s},\n},\n",
		attributes)
}
