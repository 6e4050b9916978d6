package reach

import (
	"bytes"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// SameCode reports whether two Cuts differ only in comments and spaces, with all their code on the same lines.
func (c *Cut) SameCode(other *Cut) bool {
	return slices.EqualFunc(c.program.files, other.program.files, func(a, b *File) bool {
		one, another := c.Text(a), other.Text(b)
		return a.Path == b.Path && (bytes.Equal(one, another) || slices.Equal(tokensIn(one), tokensIn(another)))
	})
}

// A placedToken is one word or sign of some Go.
type placedToken struct {
	kind    token.Token
	literal string
	line    int
}

// tokensIn leaves out the comments that the compiler ignores.
func tokensIn(code []byte) (tokens []placedToken) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	s.Init(file, code, nil, scanner.ScanComments)
	// What is above an import of C is C.
	allCount := bytes.Contains(code, []byte(`"C"`))
	for at, kind, literal := s.Scan(); kind != token.EOF; at, kind, literal = s.Scan() {
		isDirective := strings.HasPrefix(literal, "//go:") || opaqueDirective.MatchString(literal)
		if kind != token.COMMENT || isDirective || allCount {
			tokens = append(tokens, placedToken{kind, literal, file.Line(at)})
		}
	}
	return tokens
}
