package scaffold

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/zclconf/go-cty/cty"
)

// A scope is one module's view of providers. Two providers may have one type
// name, such as acme/time and hashicorp/time, and only this tells them apart.
type scope struct {
	sources map[string]string // local name to source, from required_providers
	blocks  []typedBlock
}

// A typedBlock is a resource or the like.
type typedBlock struct {
	mode, typeName, name string
	provider             string // its local name
}

// A source is a provider's address without the host, which differs between engines.
type source struct{ namespace, name string }

var typedBlocks = []string{"resource", "data", "ephemeral", "action", "list", "mock_resource", "mock_data"}

func isHCL(name string) bool {
	name = lowerASCII(name)
	return slices.ContainsFunc([]string{".tf", ".tofu", ".tftest.hcl", ".tofutest.hcl", ".tfquery.hcl", ".tfmock.hcl"},
		func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// parseHCL returns nil for text that is not HCL.
func parseHCL(text string) *hclsyntax.Body {
	parsed, diags := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	return parsed.Body.(*hclsyntax.Body)
}

func (r *renamer) readScopes() {
	r.scopes = map[string]*scope{}
	for _, f := range r.files {
		if isHCL(f.path) {
			r.scopeOf(f).read(parseHCL(f.text))
		}
	}
}

func (r *renamer) scopeOf(f *file) *scope {
	dir := path.Dir(f.path)
	if r.scopes[dir] == nil {
		r.scopes[dir] = newScope()
	}
	return r.scopes[dir]
}

func newScope() *scope { return &scope{sources: map[string]string{}} }

func (s *scope) read(body *hclsyntax.Body) {
	if body == nil {
		return
	}
	for _, block := range body.Blocks {
		switch {
		case block.Type == "terraform" || block.Type == "check":
			s.read(block.Body)
		case block.Type == "required_providers":
			for name, entry := range block.Body.Attributes {
				if expr := objectField(entry.Expr, "source"); expr != nil {
					s.sources[name] = constantString(expr)
				}
			}
		case slices.Contains(typedBlocks, block.Type) && len(block.Labels) == 2:
			s.blocks = append(s.blocks, typedBlock{block.Type, block.Labels[0], block.Labels[1], providerOf(block)})
		}
	}
}

// providerOf gives the local name that a block names, or that its type implies.
func providerOf(block *hclsyntax.Block) string {
	if attribute, ok := block.Body.Attributes["provider"]; ok {
		if refs := attribute.Expr.Variables(); len(refs) > 0 {
			return refs[0].RootName()
		}
	}
	implied, _, _ := strings.Cut(block.Labels[0], "_")
	return implied
}

func objectField(expr hclsyntax.Expression, name string) hclsyntax.Expression {
	if object, ok := expr.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if constantString(item.KeyExpr) == name {
				return item.ValueExpr
			}
		}
	}
	return nil
}

func constantString(expr hclsyntax.Expression) string {
	value, diags := expr.Value(nil)
	if diags.HasErrors() || value.Type() != cty.String || value.IsNull() || !value.IsKnown() {
		return ""
	}
	return value.AsString()
}

// findSources works out which addresses mean this provider.
func (r *renamer) findSources() {
	add := func(address string) {
		if parsed, err := tfaddr.ParseProviderSource(address); err == nil && parsed.HasKnownNamespace() {
			r.sources = append(r.sources, source{parsed.Namespace, parsed.Type}, source{parsed.Namespace, r.name})
		}
	}
	add(localNamespace + "/" + r.name)
	add(r.settings().Address)
	for _, lit := range r.served {
		add(stringValue(lit))
	}
	if parts := strings.Split(r.module, "/"); len(parts) > 2 && parts[0] == "github.com" {
		add(parts[1] + "/" + r.name)
	}
	if len(r.served) > 0 {
		return
	}
	// With no served address, the configurations are the best witness.
	for _, s := range r.scopes {
		if address := lowerASCII(s.sources[r.name]); path.Base(address) == r.name && path.Base(path.Dir(address)) != "hashicorp" {
			add(address)
		}
	}
}

func (r *renamer) isOwnSource(address string) bool {
	parsed, err := tfaddr.ParseProviderSource(address)
	return err == nil && slices.Contains(r.sources, source{parsed.Namespace, parsed.Type})
}

// isOwn reports whether a local name means this provider. Examples and tests rarely declare it.
func (r *renamer) isOwn(s *scope, localName string) bool {
	if address := s.sources[localName]; address != "" {
		return r.isOwnSource(address)
	}
	return localName == r.name
}

// newType gives the new type of the block that a reference names, or "".
func (r *renamer) newType(s *scope, mode, typeName, name string) string {
	if r.types[typeName] == "" {
		return ""
	}
	var declared string
	for _, b := range s.blocks {
		if b.mode == mode && b.typeName == typeName && b.name == name {
			declared = b.provider
		}
	}
	// A type with no underscore could be a for variable, or the local of local.x.
	implied, _, prefixed := strings.Cut(typeName, "_")
	if declared == "" && !prefixed && mode == "resource" || !r.isOwn(s, cmp.Or(declared, implied)) {
		return ""
	}
	return r.types[typeName]
}
