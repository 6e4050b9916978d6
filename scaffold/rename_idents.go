package scaffold

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"
)

// renameProviderIdents picks the package-level names that are made from the provider's.
func (r *renamer) renameProviderIdents() {
	// After an everyday word, only these show that the provider is meant:
	// timeProvider and timeSleepResource, but not parseTime or httpClient.
	var followers []string
	for typeName := range r.types {
		followers = append(followers, joined(r.short(typeName)))
	}
	distinctive := r.hasDistinctiveName()
	r.renameIdents(r.code, r.name, r.newName, func(ident string, start, end int) bool {
		return distinctive || hasWordAt(ident, "provider", end) ||
			!isFixedWord(ident, start, end) && slices.ContainsFunc(followers, func(word string) bool { return hasWordAt(ident, word, end) })
	})
}

// hasDistinctiveName reports whether the word, in a Go name or a file's, can only mean the provider.
// In a provider post with a type post_post, PostResource is named after the type.
func (p *provider) hasDistinctiveName() bool {
	return !isEveryday(p.name) && !slices.ContainsFunc(p.components, func(c component) bool {
		return c.name != p.name && strings.Contains("_"+p.short(c.name)+"_", "_"+snakeName(p.name)+"_")
	})
}

// renameTypeIdents picks the names in the type's own files that are made from its name.
func (r *renamer) renameTypeIdents(oldShort, newShort string) {
	files := slices.DeleteFunc(slices.Clone(r.code), func(g *goFile) bool { return !r.owned[g.path] })
	r.renameIdents(files, oldShort, newShort, func(ident string, start, end int) bool {
		// In a type called test, client or resource, the word also has its usual job.
		if isFixedWord(ident, start, end) {
			return false
		}
		// GrantRole belongs to grant_role, and not to role.
		for _, other := range r.components {
			word := joined(r.short(other.name))
			for from, to := range occurrences(lowerASCII(ident), word) {
				if other.kind != Function && from <= start && end <= to && to-from > end-start && hasWordAt(ident, word, from) {
					return false
				}
			}
		}
		return true
	})
}

// isFixedWord reports whether ident[start:end] is in the New or TestAcc at its start.
func isFixedWord(ident string, start, end int) bool {
	for _, prefix := range []string{"testacc", "test", "new"} {
		if hasWordAt(ident, prefix, 0) {
			word := lowerASCII(ident[start:end])
			return end <= len(prefix) && (isUpper(ident[0]) || hasWordAt(ident, word, len(prefix)))
		}
	}
	return false
}

// renameIdents replaces the first accepted use of a word in each name that files declare.
func (r *renamer) renameIdents(files []*goFile, oldWord, newWord string, accept func(ident string, start, end int) bool) {
	taken := map[string]bool{}
	for _, g := range r.code {
		for name := range g.imports {
			taken[name] = true
		}
		for ident := range nodes[*ast.Ident](g.syntax) {
			taken[g.dir+" "+ident.Name] = true
		}
	}
	blocked := map[string]bool{}
	for _, g := range files {
		for ident := range g.declared() {
			for start, end := range occurrences(lowerASCII(ident), joined(oldWord)) {
				if !hasWordAt(ident, joined(oldWord), start) || !accept(ident, start, end) || ident == "main" {
					continue
				}
				word := goName(newWord)
				if isLower(ident[start]) {
					word = unexportedName(newWord)
				}
				renamed := ident[:start] + word + ident[end:]
				r.idents[g.dir+" "+ident] = renamed
				blocked[g.dir+" "+ident] = taken[renamed] || taken[g.dir+" "+renamed] || isReserved(renamed)
				taken[g.dir+" "+renamed] = true
				break
			}
		}
	}
	for key := range r.idents {
		if blocked[key] {
			delete(r.idents, key)
		}
	}
}

func isReserved(name string) bool {
	return token.IsKeyword(name) || types.Universe.Lookup(name) != nil || name == "main" || name == "init"
}

// hasWordAt reports whether a mixed-case identifier has a lower-case word at an offset, as whole words of its own.
func hasWordAt(ident, word string, start int) bool {
	return strings.HasPrefix(lowerASCII(ident[start:]), word) && isWordEdge(ident, start) && isWordEdge(ident, start+len(word))
}

func isWordEdge(ident string, i int) bool {
	if i == 0 || i == len(ident) || ident[i] == '_' || ident[i-1] == '_' {
		return true
	}
	// An upper-case letter starts a word, except inside an initialism.
	return isUpper(ident[i]) && (!isUpper(ident[i-1]) || i+1 < len(ident) && isLower(ident[i+1]))
}

// renamePackages renames a provider package that has the provider's name, as is usual with SDKv2.
func (r *renamer) renamePackages() {
	oldName, newName := joined(r.name), joined(r.newName)
	if oldName == "provider" || isReserved(newName) || slices.Contains([]string{"internal", "vendor", "testdata"}, newName) {
		return
	}
	for _, dir := range r.homes {
		if _, done := r.packages[dir]; done || path.Base(dir) != oldName || exists(r.root+"/"+path.Dir(dir)+"/"+newName) {
			continue
		}
		clashes := slices.ContainsFunc(r.code, func(g *goFile) bool {
			if g.dir == dir && strings.TrimSuffix(g.syntax.Name.Name, "_test") != oldName {
				return true
			}
			imported, ok := r.folderOf(g.imports[oldName])
			return ok && imported == dir && (g.imports[newName] != "" || g.uses(newName) || r.declaring(g.dir, newName) != nil || g.binds(oldName))
		})
		if !clashes {
			r.packages[dir] = newName
		}
	}
}

func (g *goFile) uses(name string) bool {
	for ident := range nodes[*ast.Ident](g.syntax) {
		if ident.Name == name {
			return true
		}
	}
	return false
}

// binds reports whether a name is used other than before a dot, so that it may be more than an import.
func (g *goFile) binds(name string) bool {
	balance := 0
	for n := range ast.Preorder(g.syntax) {
		if ident, ok := n.(*ast.Ident); ok && ident.Name == name && ident != g.syntax.Name {
			balance++
		}
		if sel, ok := n.(*ast.SelectorExpr); ok {
			if ident, ok := sel.X.(*ast.Ident); ok && ident.Name == name {
				balance--
			}
		}
	}
	return balance > 0
}
