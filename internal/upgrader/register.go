package upgrader

import (
	"fmt"
	"go/ast"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/gocode"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
)

// edits are those to the author's files.
type edits map[*source.File]*gocode.Edit

func (all edits) of(f *source.File) *gocode.Edit {
	if all[f] == nil {
		all[f] = &gocode.Edit{File: f}
	}
	return all[f]
}

// raiseVersion changes the version where the Schema method sets it, or else has that method set it.
func (u upgrade) raiseVersion(all edits) error {
	method := u.resource.Method("Schema")
	fn, _ := method.Node.(*ast.FuncDecl)
	version := strconv.FormatUint(u.prior.Version+1, 10)
	cannot := &report.Problem{
		What: "cannot tell where " + u.resource.GoType + " sets its schema",
		Fix:  "Set its Version to " + version + " yourself, and run this again.",
	}
	if fn == nil {
		return cannot
	}
	// The last statement that sets the schema or its version is the one that counts.
	var last *ast.AssignStmt
	for _, statement := range fn.Body.List {
		assign, ok := statement.(*ast.AssignStmt)
		if ok && (source.LastName(assign.Lhs[0]) == "Schema" || source.LastName(assign.Lhs[0]) == "Version") {
			last = assign
		}
	}
	if last == nil {
		return cannot
	}

	e := all.of(method.File)
	switch lit, isLiteral := last.Rhs[0].(*ast.CompositeLit); {
	case source.LastName(last.Lhs[0]) == "Version":
		e.Replace(last.Rhs[0], version)
	case !isLiteral:
		e.Insert(last.End(), "\n"+method.File.TextOf(last.Lhs[0])+".Version = "+version)
	default:
		for key, value := range source.Pairs(lit) {
			if source.LastName(key) == "Version" {
				e.Replace(value, version)
				return nil
			}
		}
		e.Insert(lit.Lbrace+1, "\nVersion: "+version+",")
	}
	return nil
}

// register adds the upgrader to an UpgradeState that the resource has already. The framework runs one upgrader and no
// more, so each earlier one has to reach the new version too. It reports whether any now goes through the new one.
func (u upgrade) register(all edits) (hasEarlier bool, err error) {
	method := u.resource.Method("UpgradeState")
	if method.Node == nil {
		return false, nil
	}
	fn, f, e := method.Node.(*ast.FuncDecl), method.File, all.of(method.File)
	exists := &report.Problem{
		What: fmt.Sprintf("%s has an upgrader already from version %d, which it had at %s",
			u.resource.Name, u.prior.Version, u.ref),
		Fix: "Change that one if version " + strconv.FormatUint(u.current.Version, 10) +
			" is not released yet. Otherwise give --from a ref that has it.",
	}
	result := gocode.Returned(fn.Body)
	switch {
	case u.pkg().Declaring(u.function()) != nil:
		return false, exists
	case result == nil:
		return false, &report.Problem{
			What: u.resource.GoType + ".UpgradeState does not return its map in one place",
			Fix:  "Give it one return statement.",
		}
	}
	// Where the version was raised by hand, the earlier upgraders have been seen to as well.
	isRaisedHere := u.current.Version == u.prior.Version
	mark := fmt.Sprintf("// %sthis upgrader has to give version %d now. If it gives version %d, wrap it in %s.\n",
		gocode.Mark, u.prior.Version+1, u.prior.Version, u.through())

	lit, isLiteral := result.(*ast.CompositeLit)
	if !isLiteral {
		code := "upgraders := " + f.TextOf(result) + "\n"
		switch f.TextOf(result) {
		case "upgraders":
			code = ""
		case "nil":
			code = "upgraders := " + f.TextOf(fn.Type.Results.List[0].Type) + "{}\n"
		}
		switch {
		case isRaisedHere && strings.Contains(f.TextOf(fn), "sdkcompat.Upgraders("):
			code += "for version, earlier := range upgraders {\nupgraders[version] = " + u.through() + "(earlier)\n}\n"
		case isRaisedHere:
			code += mark
		}
		code += fmt.Sprintf("upgraders[%d] = %s()\nreturn upgraders", u.prior.Version, u.function())
		e.Replace(fn.Body.List[len(fn.Body.List)-1], code)
		return isRaisedHere, nil
	}

	for key, value := range source.Pairs(lit) {
		// Those that tfdev wrote set attributes by name, so they fit whatever schema they are given.
		isGenerated := strings.HasPrefix(source.LastName(value), "upgrade"+u.name()+"FromV") ||
			strings.HasPrefix(source.LastName(value), "upgrade"+u.name()+"ThroughV")
		switch {
		case f.TextOf(key) == strconv.FormatUint(u.prior.Version, 10):
			return false, exists
		case isRaisedHere && isGenerated:
			e.Replace(value, u.through()+"("+f.TextOf(value)+")")
		case isRaisedHere:
			e.Insert(key.Pos(), mark)
		}
	}
	e.AppendTo(lit, fmt.Sprintf("%d: %s()", u.prior.Version, u.function()))
	return isRaisedHere && len(lit.Elts) > 0, nil
}
