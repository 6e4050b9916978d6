package watch

import (
	"path/filepath"
	"slices"
	"strings"
)

// A Rule picks files in a folder.
type Rule struct {
	Dir string
	// Names are whole file names. Suffixes are endings, which hidden and
	// temporary files never match; the empty one matches all others.
	Names, Suffixes []string
	// Except are endings that do not count.
	Except []string
	// Hidden makes files and folders whose names start with a dot count like any others.
	Hidden bool
	// Deep takes in the folders below, but for hidden ones and those named in Skip.
	Deep bool
	Skip []string
}

// File is the rule for one file, which need not exist.
func File(path string) Rule {
	return Rule{Dir: filepath.Dir(path), Names: []string{filepath.Base(path)}}
}

// What editors write beside a file while they save it. Vim tests a folder with 4913.
var temporary = []string{
	"~", ".swp", ".swx", ".swo", ".tmp", ".bak", "#", "___jb_tmp___", "___jb_old___", ".crswap", "4913",
}

func (r Rule) matches(name string) bool {
	endsIn := func(suffixes []string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(name, s) })
	}
	if slices.Contains(r.Names, name) {
		return true
	}
	return endsIn(r.Suffixes) && !endsIn(r.Except) && !endsIn(temporary) && r.sees(name)
}

func (r Rule) enters(name string) bool {
	return r.Deep && r.sees(name) && !slices.Contains(r.Skip, name)
}

func (r Rule) sees(name string) bool { return r.Hidden || !strings.HasPrefix(name, ".") }

// rules are those that hold in one folder.
type rules []Rule

func (rs rules) match(name string) bool {
	return slices.ContainsFunc(rs, func(r Rule) bool { return r.matches(name) })
}

// inside returns the rules that go on into a folder of this name.
func (rs rules) inside(name string) (inside rules) {
	for _, r := range rs {
		if r.enters(name) {
			inside = append(inside, r)
		}
	}
	return inside
}
