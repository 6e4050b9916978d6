package scaffold

import (
	"context"
	"go/ast"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// RenameProvider plans a new name for the framework or SDKv2 provider in root:
// its TypeName, address, module path, Go identifiers, types, files and docs.
func RenameProvider(ctx context.Context, root, name string) (*Plan, error) {
	if err := checkProviderName(name); err != nil {
		return nil, err
	}
	p, err := readProvider(root)
	if err != nil {
		return nil, err
	}
	if name == p.name {
		return nil, refuse("give the name that it should have", "the provider is already called %s", name)
	}
	r := newRenamer(p)
	for _, dir := range slices.Sorted(maps.Keys(r.scopes)) {
		s := r.scopes[dir]
		if _, declared := s.sources[name]; (declared || slices.ContainsFunc(s.blocks, func(b typedBlock) bool { return b.provider == name })) && !r.isOwn(s, name) {
			return nil, refuse("choose another name, or give that provider another local name there", "the configuration in %s already uses another provider called %s", dir, name)
		}
	}
	r.newModule = renameModule(p.module, p.name, name)
	// Other variables hold credentials that shells and the old build still know by their present names.
	r.renameProvider(name, func(variable string) bool { return variable == envName(p.name)+"_DIRECTORY" })

	plan, err := r.plan(r.providerLeftovers(), false)
	if err != nil {
		return nil, err
	}
	plan.warn("The provider's folder and its git remote keep their names. The registries need the repository to be called %s%s.", repoPrefix, name)
	if tags := releaseTags(ctx, root); len(tags) > 0 {
		plan.warn("%s was released as %s. To its users %s is a new provider with new types: their state will not load until they import each object again.", tags[0], p.name, name)
	}
	return plan, plan.check()
}

func (r *renamer) renameProvider(name string, renameVariable func(string) bool) {
	r.newName = name
	for _, typeName := range r.ownTypes() {
		if rest, ok := strings.CutPrefix(typeName, r.name); ok && (rest == "" || rest[0] == '_') {
			r.types[typeName] = name + rest
		}
	}
	for _, c := range slices.Concat(r.impls, r.components) {
		// A literal that is only the part after the provider's name stays.
		if value := stringValue(c.literal); c.kind != Function && value == c.name {
			if rest, ok := strings.CutPrefix(value, r.name); ok && (rest == "" || rest[0] == '_') {
				r.literals[c.literal] = name + rest
			}
		}
	}
	for _, lit := range r.served {
		r.literals[lit] = path.Dir(stringValue(lit)) + "/" + name
		if r.address != "" {
			r.literals[lit] = r.address
		}
	}
	r.variables["TF_LOG_PROVIDER_"+envName(r.name)] = "TF_LOG_PROVIDER_" + envName(name)
	for _, g := range r.code {
		r.findNameLiterals(g)
		for _, variable := range r.readVariables(g) {
			if rest, ok := strings.CutPrefix(variable, envName(r.name)+"_"); ok && renameVariable(variable) {
				r.variables[variable] = envName(name) + "_" + rest
			}
		}
	}
	if r.renamesProvider() {
		r.renameProviderIdents()
		r.renamePackages()
	}
}

// ownTypes are those in the Go code, and those that only a configuration shows to be this provider's.
func (r *renamer) ownTypes() []string {
	var names []string
	for _, c := range r.components {
		if c.kind != Function {
			names = append(names, c.name)
		}
	}
	for _, s := range r.scopes {
		for _, b := range s.blocks {
			if _, declared := s.sources[b.provider]; r.isOwn(s, b.provider) && (declared || r.dynamic) {
				names = append(names, b.typeName)
			}
		}
	}
	return names
}

// renameModule also drops what follows the name, as in terraform-provider-scaffolding-framework.
func renameModule(modulePath, oldName, newName string) string {
	unversioned, version, _ := module.SplitPathVersion(modulePath)
	parts := strings.Split(unversioned, "/")
	for i, part := range slices.Backward(parts) {
		if part = lowerASCII(part); part == repoPrefix+oldName || strings.HasPrefix(part, repoPrefix+oldName+"-") {
			parts[i] = repoPrefix + newName
			return strings.Join(parts, "/") + version
		}
	}
	// Not the host or the owner, nor a path that the new name would turn into the standard library's.
	if last := len(parts) - 1; parts[last] == oldName && last != 1 {
		parts[last] = newName
	}
	if renamed := strings.Join(parts, "/") + version; checkModulePath(renamed) == nil {
		return renamed
	}
	return modulePath
}

// findNameLiterals finds the bare name where Go code can only mean the provider by it.
func (r *renamer) findNameLiterals(g *goFile) {
	mark := func(expr ast.Expr) {
		if lit := r.literal(g, expr); stringValue(lit) == r.name {
			r.literals[lit] = r.newName
		}
	}
	for n := range ast.Preorder(g.syntax) {
		switch n := n.(type) {
		case *ast.CompositeLit:
			m, ok := n.Type.(*ast.MapType)
			if !ok || !strings.Contains(g.source(m.Value), "Provider") {
				continue
			}
			for key, value := range pairs(n) {
				if lastName(m.Value) != "ExternalProvider" || r.holdsOwnSource(value) {
					mark(key)
				}
			}
		case *ast.IndexExpr:
			if name := lowerASCII(lastName(n.X)); strings.HasSuffix(name, "providers") || strings.HasSuffix(name, "factories") {
				mark(n.Index)
			}
		case *ast.ValueSpec:
			if name := lowerASCII(n.Names[0].Name); len(n.Values) > 0 && (name == "providername" || name == "providertypename") {
				mark(n.Values[0])
			}
		case *ast.AssignStmt:
			if sum, ok := n.Rhs[0].(*ast.BinaryExpr); ok && lastName(n.Lhs[0]) == "TypeName" {
				mark(sum.X)
			}
		}
	}
}

func (r *renamer) holdsOwnSource(expr ast.Expr) bool {
	for lit := range nodes[*ast.BasicLit](expr) {
		if r.isOwnSource(stringValue(lit)) {
			return true
		}
	}
	return false
}

// readVariables lists the environment variables that a file reads.
func (r *renamer) readVariables(g *goFile) []string {
	var names []string
	for call := range nodes[*ast.CallExpr](g.syntax) {
		if len(call.Args) > 0 && slices.Contains([]string{"Getenv", "LookupEnv", "EnvDefaultFunc"}, lastName(call)) {
			names = append(names, stringValue(r.literal(g, call.Args[0])))
		}
	}
	return names
}
