package scaffold

import (
	"go/ast"
	"go/token"
	"path"
	"regexp"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// identUses is what stands in for type information when a name follows a dot or precedes a colon.
type identUses struct {
	embedded map[string]string // renamed types that are embedded, and so name a field too
	fields   map[string]bool
	anywhere map[string]string // renamed names, whatever their package
}

func (r *renamer) surveyUses() identUses {
	uses := identUses{embedded: map[string]string{}, fields: map[string]bool{}, anywhere: map[string]string{}}
	for key, renamed := range r.idents {
		uses.anywhere[key[strings.LastIndexByte(key, ' ')+1:]] = renamed
	}
	for _, g := range r.code {
		for st := range nodes[*ast.StructType](g.syntax) {
			for _, field := range st.Fields.List {
				for _, name := range field.Names {
					uses.fields[name.Name] = true
				}
				dir, name := g.dir, lastName(field.Type)
				if imported := g.importOf(field.Type); imported != "" {
					dir, _ = r.folderOf(imported)
				}
				if renamed, ok := r.idents[dir+" "+name]; ok && len(field.Names) == 0 {
					uses.embedded[name] = renamed
				}
			}
		}
	}
	return uses
}

func (r *renamer) goEdits(g *goFile, uses identUses) edits {
	var found edits
	var literals []*ast.CompositeLit // those around the present node
	astutil.Apply(g.syntax, func(c *astutil.Cursor) bool {
		switch n := c.Node().(type) {
		case *ast.CompositeLit:
			literals = append(literals, n)
		case *ast.Ident:
			if renamed := r.renameIdent(g, c, literals, uses); renamed != "" {
				found.replace(g.offset(n.Pos()), g.offset(n.End()), renamed)
			}
		case *ast.BasicLit:
			if n.Kind == token.STRING && c.Name() != "Tag" {
				found.include(g.offset(n.Pos())+1, r.stringEdits(g, c))
			}
		}
		return true
	}, func(c *astutil.Cursor) bool {
		if _, ok := c.Node().(*ast.CompositeLit); ok {
			literals = literals[:len(literals)-1]
		}
		return true
	})

	for _, comment := range g.syntax.Comments {
		start, text := g.offset(comment.Pos()), g.source(comment)
		found.include(start, r.textEdits(text))
		for _, word := range identPattern.FindAllStringIndex(text, -1) {
			// A name that is one plain word is likelier to be prose.
			name := text[word[0]:word[1]]
			if renamed, ok := uses.anywhere[name]; ok && name[1:] != lowerASCII(name[1:]) {
				found.replace(start+word[0], start+word[1], renamed)
			}
		}
		if renamed, ok := r.packages[g.dir]; ok && strings.HasPrefix(text, "// Package "+path.Base(g.dir)+" ") {
			found.replace(start, start+len("// Package "+path.Base(g.dir)), "// Package "+renamed)
		}
	}
	return found
}

var identPattern = regexp.MustCompile(`\w+`)

// renameIdent gives the new name of the identifier at the cursor, or "".
func (r *renamer) renameIdent(g *goFile, c *astutil.Cursor, literals []*ast.CompositeLit, uses identUses) string {
	name := c.Node().(*ast.Ident).Name
	switch parent := c.Parent().(type) {
	case *ast.File:
		if renamed, ok := r.packages[g.dir]; ok {
			return renamed + strings.TrimPrefix(name, path.Base(g.dir))
		}
		return ""
	case *ast.ImportSpec:
		return ""
	case *ast.FuncDecl:
		if parent.Recv != nil {
			return ""
		}
	case *ast.Field:
		if c.Name() == "Names" && g.isMember(parent) {
			return uses.embedded[name]
		}
	case *ast.SelectorExpr:
		dir, own := r.folderOf(g.importOf(parent))
		switch {
		case c.Name() == "Sel" && own:
			return r.idents[dir+" "+name]
		case c.Name() == "Sel" && g.importOf(parent) == "":
			return uses.embedded[name]
		case c.Name() == "Sel":
			return ""
		case own && name == path.Base(dir):
			return r.packages[dir]
		}
	case *ast.KeyValueExpr:
		if lit := literals[len(literals)-1]; c.Name() == "Key" {
			_, isMap := lit.Type.(*ast.MapType)
			_, isArray := lit.Type.(*ast.ArrayType)
			if !isMap && !isArray && (uses.fields[name] || uses.embedded[name] != "" || g.importOf(lit.Type) != "") {
				return uses.embedded[name]
			}
		}
	}
	if dotImported, ok := r.folderOf(g.imports["."]); ok && r.idents[g.dir+" "+name] == "" {
		return r.idents[dotImported+" "+name]
	}
	return r.idents[g.dir+" "+name]
}

// isMember tells a struct's field or an interface's method from a parameter.
func (g *goFile) isMember(field *ast.Field) bool {
	if g.members == nil {
		g.members = map[*ast.Field]bool{}
		for n := range ast.Preorder(g.syntax) {
			var list []*ast.Field
			switch n := n.(type) {
			case *ast.StructType:
				list = n.Fields.List
			case *ast.InterfaceType:
				list = n.Methods.List
			}
			for _, member := range list {
				g.members[member] = true
			}
		}
	}
	return g.members[field]
}

// stringEdits edits the inside of the string literal at the cursor.
func (r *renamer) stringEdits(g *goFile, c *astutil.Cursor) edits {
	lit := c.Node().(*ast.BasicLit)
	// Not lit.Value, from which the parser drops carriage returns.
	quote, text := lit.Value[:1], g.text[g.offset(lit.Pos())+1:]
	if quote == "`" {
		text = text[:strings.Index(text, quote)]
	} else {
		text = blankEscapes(text[:len(lit.Value)-2])
	}

	if renamed, ok := r.literals[lit]; ok {
		return edits{{0, len(text), renamed}}
	}
	if _, isImport := c.Parent().(*ast.ImportSpec); isImport {
		if dir, ok := r.folderOf(text); ok {
			return edits{{0, len(text), path.Join(r.newModule, r.newFolder(dir))}}
		}
		return nil
	}
	if comparison, ok := c.Parent().(*ast.BinaryExpr); ok && lastName(comparison.X) == "Type" && r.types[text] != "" {
		return edits{{0, len(text), r.types[text]}}
	}
	return r.snippetEdits(text)
}

// blankEscapes replaces each escape by what it stands for and a space, so that offsets hold.
func blankEscapes(text string) string {
	b := []byte(text)
	inQuotes := false
	for i := 0; i+1 < len(b); i++ {
		if b[i] != '\\' {
			continue
		}
		switch b[i+1] {
		case 'n':
			copy(b[i:], " \n")
		case 't', 'r':
			copy(b[i:], "  ")
		case '"':
			if inQuotes = !inQuotes; inQuotes {
				copy(b[i:], ` "`)
			} else {
				copy(b[i:], `" `)
			}
		}
		i++
	}
	return string(b)
}
