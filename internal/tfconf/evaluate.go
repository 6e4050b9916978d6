package tfconf

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Objects gives the value of a resource or data source by its address, or cty.DynamicVal.
type Objects func(address string) cty.Value

// A scope evaluates expressions in one instance of a module, without the engine. What it cannot tell is unknown.
type scope struct {
	*Module
	config    *Config
	functions map[string]function.Function
	// objects may be nil.
	objects Objects
	// prefix starts the addresses in this instance, as in module.a["x"].
	prefix string
	// caller is nil for the root. It evaluates the call's arguments, in callInstance.
	caller       *scope
	callInstance instance
	// named holds the values of the references that have been followed.
	named map[string]cty.Value
}

// An instance is one of those that count or for_each makes of a block.
type instance struct {
	key string
	// variables holds count or each.
	variables map[string]cty.Value
}

// mostInstances bounds the work on one block.
const mostInstances = 10_000

func (c *Config) rootScope(functions map[string]function.Function, objects Objects) *scope {
	return &scope{Module: c.Root(), config: c, functions: functions, objects: objects, named: map[string]cty.Value{}}
}

// Evaluate returns the value of an expression in the root module, if it is sure without a plan and reads no file.
func (c *Config) Evaluate(expr hcl.Expression) (cty.Value, bool) {
	value, diags := expr.Value(c.rootScope(exactFunctions, nil).context(expr, instance{}))
	return value, !diags.HasErrors() && value.IsWhollyKnown()
}

// all returns the scope, and one for each instance of each module below it.
func (s *scope) all() []*scope {
	all := []*scope{s}
	for _, child := range s.config.Modules {
		if child.parent == s.Module {
			for _, in := range s.instances(child.call) {
				all = append(all, s.enter(child, in).all()...)
			}
		}
	}
	return all
}

func (s *scope) enter(child *Module, in instance) *scope {
	inner := *s
	inner.Module, inner.caller, inner.callInstance, inner.named = child, s, in, map[string]cty.Value{}
	inner.prefix += "module." + child.call.Label() + in.key + "."
	return &inner
}

// instances lists a block's. Where it cannot tell them, it gives one in which count and each are unknown.
func (s *scope) instances(b *Block) (all []instance) {
	if expr := b.Attribute("count"); expr != nil {
		count, _ := strconv.Atoi(asText(s.value(expr, instance{})))
		for i := range min(count, mostInstances) {
			index := cty.NumberIntVal(int64(i))
			variable := cty.ObjectVal(map[string]cty.Value{"index": index})
			all = append(all, instance{keyText(index), map[string]cty.Value{"count": variable}})
		}
	}
	if expr := b.Attribute("for_each"); expr != nil {
		all = instancesOf(s.value(expr, instance{}))
	}
	if len(all) == 0 {
		return []instance{{}}
	}
	return all
}

func instancesOf(collection cty.Value) (all []instance) {
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		return nil
	}
	for key, value := range collection.Elements() {
		if key.Type() != cty.String {
			key = value // A list that a variable's type turns into a set.
		}
		if key.IsWhollyKnown() && len(all) < mostInstances {
			each := cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})
			all = append(all, instance{keyText(key), map[string]cty.Value{"each": each}})
		}
	}
	return all
}

func (s *scope) value(expr hcl.Expression, in instance) cty.Value {
	value, _ := expr.Value(s.context(expr, in))
	if value == cty.NilVal {
		return cty.DynamicVal
	}
	return value
}

// context holds just what an expression refers to, so locals may name each other in any order.
func (s *scope) context(expr hcl.Expression, in instance) *hcl.EvalContext {
	variables := map[string]cty.Value{}
	for _, traversal := range expr.Variables() {
		if a := referenced(traversal); a != nil {
			variables[a[0].Name] = withAttribute(variables[a[0].Name], a[1:], s.lookUp(a))
		}
	}
	maps.Copy(variables, in.variables)
	return &hcl.EvalContext{Variables: variables, Functions: s.functions}
}

// referenced returns the part of a reference that names something, such as var.x or data.a.b, or nil.
func referenced(traversal hcl.Traversal) Address {
	a, length := Address(nil).Follow(traversal), 2
	if a[0].Name == "data" || a[0].Name == "ephemeral" {
		length = 3
	}
	if len(a) < length {
		return nil
	}
	return a[:length]
}

// withAttribute returns object with a value at path. object may be cty.NilVal.
func withAttribute(object cty.Value, path Address, value cty.Value) cty.Value {
	if len(path) == 0 {
		return value
	}
	attributes := map[string]cty.Value{}
	if object != cty.NilVal {
		attributes = object.AsValueMap()
	}
	attributes[path[0].Name] = withAttribute(attributes[path[0].Name], path[1:], value)
	return cty.ObjectVal(attributes)
}

func (s *scope) lookUp(a Address) cty.Value {
	name := a.Resource()
	if _, followed := s.named[name]; !followed {
		s.named[name] = cty.DynamicVal // What a cycle of references finds.
		s.named[name] = s.follow(a)
	}
	return s.named[name]
}

func (s *scope) follow(a Address) cty.Value {
	switch kind, name := a[0].Name, a[1].Name; {
	case kind == "var":
		return s.variable(name)
	case kind == "local":
		return s.argument(s.Find("locals"), name)
	case kind == "module":
		return s.outputs(name)
	case kind == "path" && name == "module":
		return cty.StringVal(s.Dir)
	case kind == "path":
		return cty.StringVal(s.config.Dir)
	case s.objects != nil:
		return s.objects(s.prefix + a.Resource())
	}
	return cty.DynamicVal
}

// argument evaluates an argument in the last of the blocks that has it, as overrides come last.
func (s *scope) argument(blocks []*Block, name string) cty.Value {
	for _, b := range slices.Backward(blocks) {
		if expr := b.Attribute(name); expr != nil {
			return s.value(expr, instance{})
		}
	}
	return cty.DynamicVal
}

func (s *scope) variable(name string) cty.Value {
	if s.caller == nil {
		if value := s.config.Variable(name).Value; value != cty.NilVal {
			return value
		}
	} else if expr := s.call.Attribute(name); expr != nil {
		return s.caller.value(expr, s.callInstance)
	}
	return s.argument(s.Find("variable", name), "default")
}

// outputs evaluates those of a module that is called once. They may rest on objects, so without any they are unknown.
func (s *scope) outputs(name string) cty.Value {
	child := s.config.child(s.Module, name)
	if child == nil || s.objects == nil {
		return cty.DynamicVal
	}
	if child.call.Attribute("count") != nil || child.call.Attribute("for_each") != nil {
		return cty.DynamicVal
	}
	inner, outputs := s.enter(child, instance{}), map[string]cty.Value{}
	for _, output := range child.Find("output") {
		outputs[output.Label()] = inner.argument(child.Find("output", output.Label()), "value")
	}
	return cty.ObjectVal(outputs)
}
