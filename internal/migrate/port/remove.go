package port

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/gocode"
	"github.com/tfdev/tfdev/internal/migrate/sdk"
	"github.com/tfdev/tfdev/internal/source"
)

// removals are the SDKv2 code that the ports replace.
type removals struct {
	program *sdk.Program
	entries []ast.Node
	isDead  map[*sdk.Decl]bool
	// isClaimed has the files that a port takes the place of.
	isClaimed map[*sdk.File]bool
	// doubts are the places in tests that keep some of that code alive.
	doubts []edit.Doubt
}

// findRemovals finds the SDKv2 code that only the ports' old entries lead to.
func findRemovals(program *sdk.Program, ports []*port, others []*source.File) *removals {
	r := &removals{program: program, isDead: map[*sdk.Decl]bool{}, isClaimed: map[*sdk.File]bool{}}
	var queue []*sdk.Decl
	for _, p := range ports {
		r.entries = append(r.entries, p.Entry)
		queue = append(queue, r.declsUsedIn(p.Entry, nil)...)
	}
	for seen := map[*sdk.Decl]bool{}; len(queue) > 0; queue = queue[1:] {
		if decl := queue[0]; !seen[decl] {
			seen[decl], r.isDead[decl] = true, r.isSDKCode(decl)
			queue = append(queue, r.declsUsedIn(decl.Decl, nil)...)
		}
	}

	for _, f := range program.Files {
		for _, decl := range f.Decls {
			if !r.isDead[decl] {
				r.keepUsedBy(decl)
			}
		}
	}
	for _, p := range ports {
		for decl := range p.needs {
			r.keep(decl)
		}
	}
	r.keepNamedIn(others)
	return r
}

func (r *removals) declsUsedIn(root ast.Node, skip []ast.Node) (decls []*sdk.Decl) {
	ast.Inspect(root, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok && r.program.DeclOf(r.program.Uses[name]) != nil {
			decls = append(decls, r.program.DeclOf(r.program.Uses[name]))
		}
		return !slices.Contains(skip, n)
	})
	return decls
}

// isSDKCode reports whether a declaration is a function or a variable that is about SDKv2's schemas or diagnostics.
// A method stays, since an interface may need it.
func (r *removals) isSDKCode(decl *sdk.Decl) bool {
	group, _ := decl.Decl.(*ast.GenDecl)
	if group != nil && group.Tok != token.VAR || group == nil && decl.Func().Recv != nil {
		return false
	}
	for object := range r.program.Used(decl.Decl) {
		if object.Pkg() != nil && slices.Contains([]string{sdk.SchemaPackage, sdk.DiagPackage}, object.Pkg().Path()) {
			return true
		}
	}
	return false
}

func (r *removals) keep(decl *sdk.Decl) {
	if r.isDead[decl] {
		r.isDead[decl] = false
		r.keepUsedBy(decl)
	}
}

func (r *removals) keepUsedBy(decl *sdk.Decl) {
	for _, used := range r.declsUsedIn(decl.Decl, r.entries) {
		r.keep(used)
	}
}

// keepNamedIn keeps what files without types may refer to.
func (r *removals) keepNamedIn(others []*source.File) {
	dead := map[string][]*sdk.Decl{}
	for _, decl := range slices.SortedFunc(maps.Keys(r.isDead), inSourceOrder) {
		for _, object := range decl.Objects {
			if r.isDead[decl] {
				dead[object.Name()] = append(dead[object.Name()], decl)
			}
		}
	}
	for _, f := range others {
		isReported := map[string]bool{}
		for name := range source.Nodes[*ast.Ident](f.Syntax) {
			for _, decl := range dead[name.Name] {
				if isReported[name.Name] || decl.File.Dir != f.Dir && !name.IsExported() {
					continue
				}
				r.keep(decl)
				isReported[name.Name] = true
				r.doubts = append(r.doubts, edit.Doubt{
					Path: f.Path, Line: source.Location{File: f, Node: name}.Line(),
					Text: fmt.Sprintf("%s is SDKv2 code that is no longer served. It stays because this uses it.", name.Name),
				})
			}
		}
	}
}

// claim reports whether a port may take a file's place, which only the first to ask can.
func (r *removals) claim(f *sdk.File) bool {
	hasUnnamedImport := f.Imports["_"] != "" || f.Imports["."] != ""
	if r.isClaimed[f] || hasUnnamedImport {
		return false
	}
	for _, decl := range f.Decls {
		for name := range source.Nodes[*ast.Ident](decl.Decl) {
			used := r.program.NameIn(sdk.SchemaPackage, name)
			if !r.isDead[decl] && (used == "Resource" || used == "Provider") {
				return false
			}
		}
	}
	r.isClaimed[f] = true
	return true
}

// addTo takes the entries and the dead code out of the files that no port has claimed.
func (r *removals) addTo(plan *edit.Plan) error {
	for _, f := range r.program.Files {
		e := gocode.Edit{File: f.File, PackageNames: r.program.PackageNames}
		for _, decl := range f.Decls {
			if r.isDead[decl] {
				e.Add(f.Offset(decl.Start()), f.Offset(decl.End()), "")
			}
		}
		for _, entry := range r.entries {
			if r.program.FileOf(entry) == f {
				start, end := wholeEntry(f.Text, f.Offset(entry.Pos()), f.Offset(entry.End()))
				e.Add(start, end, "")
			}
		}
		if len(e.Replacements) > 0 && !r.isClaimed[f] {
			if err := e.AddTo(plan); err != nil {
				return err
			}
		}
	}
	return nil
}

// wholeEntry widens an entry by its comma, and by its line if nothing else is on that.
func wholeEntry(text string, start, end int) (int, int) {
	if strings.HasPrefix(text[end:], ",") {
		end++
	}
	before := strings.TrimRight(text[:start], " \t")
	if strings.HasSuffix(before, "\n") && strings.HasPrefix(text[end:], "\n") {
		return len(before), end + 1
	}
	return start, end
}
