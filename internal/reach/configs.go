package reach

import (
	"bytes"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A config is what one declaration shows of the configurations that a test may use.
type config struct {
	// blocks are the types that its strings have blocks of. words may be types too.
	blocks, words []string
	// isAcceptance says that it makes a test case of the testing library's.
	isAcceptance bool
	// hidden says why it may use other types as well, if it may.
	hidden hiding
}

// A hiding is a way to use a type without naming it. It reads on from "it".
type hiding string

const (
	readsFiles   hiding = "reads files"
	runsProgram  hiding = "runs a program"
	makesName    hiding = "puts a type's name together"
	readsEntries hiding = "looks into the registry"
	namesNoType  hiding = "names no type"
	isLookedInto hiding = "runs a provider that looks into its own registry"
)

const (
	blockWord = `(?:resource|data|ephemeral|action|list)`
	label     = `("[^"\n]*"|%\S+|[\w-]+)`
)

var (
	blockStart = regexp.MustCompile(`\b` + blockWord + `[ \t]+` + label + `[ \t]+` + label + `[ \t]*\{`)
	// cutBlockStart matches a string that ends before its last block's brace.
	cutBlockStart = regexp.MustCompile(`(?:^|\n)[ \t]*` + blockWord + `[ \t]+(?:"(\w*)("[^\n{]*)?|%\S+ "\w*)?$`)
	// elsewhere matches a call of a module, or a path out of the package's folder.
	elsewhere = regexp.MustCompile(`\bmodule[ \t]+` + label + `[ \t]*\{|\.\./`)
	typeWord  = regexp.MustCompile(`^[\w-]+$`)
)

// fileReaders are the names by which tests read files: the standard library's, and terraform-plugin-testing's.
var fileReaders = []string{
	"ReadFile", "ReadDir", "Open", "OpenFile", "OpenRoot", "DirFS", "Glob", "Walk", "WalkDir", "ParseFiles", "ParseGlob",
	"ConfigDirectory", "ConfigFile", "StaticDirectory", "StaticFile",
	"TestNameDirectory", "TestNameFile", "TestStepDirectory", "TestStepFile",
}

// readConfig reads a declaration. In the provider's own code only blocks count, as its messages name types too.
func (p *Program) readConfig(d *decl, isForTests bool) (c config) {
	code := d.file.textOf(d.span)
	for _, text := range stringsIn(code) {
		c.readBlocks(text)
		if isForTests {
			c.readRest(text)
		}
	}
	if !isForTests {
		return c
	}
	for _, m := range slices.Concat(d.head, d.inside) {
		c.isAcceptance = c.isAcceptance || m.first != "" && m.name == "TestCase"
		if slices.Contains(fileReaders, m.name) {
			c.hidden = readsFiles
		} else if m.first == "exec" && strings.HasPrefix(m.name, "Command") {
			c.hidden = runsProgram
		}
	}
	if bytes.Contains(code, []byte("//go:embed ")) {
		c.hidden = readsFiles
	}
	if p.inspects(d) {
		c.hidden = readsEntries
	}
	return c
}

func (c *config) readBlocks(text string) {
	if !strings.Contains(text, "{") {
		return
	}
	for _, match := range blockStart.FindAllStringSubmatch(text, -1) {
		if name := strings.Trim(match[1], `"`); typeWord.MatchString(name) {
			c.blocks = append(c.blocks, name)
		} else {
			c.hidden = makesName
		}
	}
}

func (c *config) readRest(text string) {
	lastLine := text[strings.LastIndex(text, "\n")+1:]
	if match := cutBlockStart.FindStringSubmatch(lastLine); match != nil {
		if isWhole := match[2] != ""; isWhole {
			c.blocks = append(c.blocks, match[1])
		} else {
			c.hidden = makesName
		}
	}
	mayLeadElsewhere := strings.Contains(text, "module") || strings.Contains(text, "../")
	if mayLeadElsewhere && elsewhere.MatchString(text) {
		c.hidden = readsFiles
	}
	isBetweenWords := func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text, isBetweenWords) {
		if strings.Contains(word, "_") && !slices.Contains(c.words, word) {
			c.words = append(c.words, word)
		}
	}
}

// names reports whether the config may have a type by its entry's name.
func (c config) names(entryName string) bool {
	is := func(typeName string) bool { return isCalled(entryName, typeName) }
	return slices.ContainsFunc(c.blocks, is) || slices.ContainsFunc(c.words, is)
}

// stringsIn returns the values of the string literals in some Go.
func stringsIn(code []byte) (values []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		if kind == token.STRING {
			value, _ := strconv.Unquote(literal)
			values = append(values, value)
		}
	}
	return values
}
