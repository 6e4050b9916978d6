// Package locate finds the place in a provider's Go source that a failure speaks of.
package locate

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A source is one package, as far as it parses.
type source struct {
	positions *token.FileSet
	files     []*ast.File
}

// packagesWith parses the packages under root that have some text. Large providers have too many to parse them all.
func packagesWith(root, text string) (found []source) {
	for _, dir := range project.PackageDirs(root) {
		paths := project.GoFiles(dir)
		if !slices.ContainsFunc(paths, func(path string) bool { src, _ := os.ReadFile(path); return bytes.Contains(src, []byte(text)) }) {
			continue
		}
		s := source{positions: token.NewFileSet()}
		for _, path := range paths {
			if file, _ := parser.ParseFile(s.positions, path, nil, parser.SkipObjectResolution); file != nil {
				s.files = append(s.files, file)
			}
		}
		found = append(found, s)
	}
	return found
}

// all returns the nodes of one kind.
func all[N ast.Node](s source) (nodes []N) {
	for _, file := range s.files {
		for node := range ast.Preorder(file) {
			if node, ok := node.(N); ok {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes
}

func (s source) place(node ast.Node) report.Place {
	position := s.positions.Position(node.Pos())
	return Line(position.Filename, position.Line)
}

// Line returns a line of a file, with its text.
func Line(path string, line int) report.Place {
	src, _ := os.ReadFile(path)
	return report.At(path, src, line, 0)
}

func literal(node ast.Node) string {
	if lit, ok := node.(*ast.BasicLit); ok && lit.Kind == token.STRING {
		text, _ := strconv.Unquote(lit.Value)
		return text
	}
	return ""
}

// Printing finds the string that a line of output starts with, if there is just one.
func Printing(root, output string) report.Place {
	word, _, _ := strings.Cut(output, " ")
	var places []report.Place
	for _, s := range packagesWith(root, word) {
		for _, lit := range all[*ast.BasicLit](s) {
			if fixed, _, _ := strings.Cut(strings.TrimSpace(literal(lit)), "%"); len(fixed) >= min(len(output), 8) && strings.HasPrefix(output, fixed) {
				places = append(places, s.place(lit))
			}
		}
	}
	if len(places) != 1 {
		return report.Place{}
	}
	return places[0]
}
