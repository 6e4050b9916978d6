package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The mux library tells how two schemas differ with a diff by go-cmp, which cannot be taken line by line. It pairs
// unrelated arguments when one side has more, and it leaves out a name that is over two fields from a change.
// So each side is read by itself, and the two are compared by name.

// A diffLine is a line of one side of a diff, with the lines that are indented under it.
type diffLine struct {
	number int
	text   string
	inner  []*diffLine
}

// go-cmp mixes no-break spaces into its output. The groups are the side, the indent and the text.
var diffLinePattern = regexp.MustCompile(`^([-+ ]) (\t+)(.*)`)

// readSide returns the schema on one side of a diff: "+" for the earlier provider, and "-" for the later.
func readSide(diff, side string) *diffLine {
	open := []*diffLine{{}}
	last := open[0]
	for number, line := range strings.Split(strings.ReplaceAll(diff, "\u00a0", " "), "\n") {
		match := diffLinePattern.FindStringSubmatch(line)
		if match == nil {
			last.text += " " + line // The engine has wrapped it.
			continue
		}
		last = &diffLine{number: number, text: match[3]}
		if depth := len(match[2]); (match[1] == " " || match[1] == side) && depth <= len(open) {
			open[depth-1].inner = append(open[depth-1].inner, last)
			open = append(open[:depth], last)
		}
	}
	return open[0]
}

// field returns the line of one of a struct's fields. It is empty if the diff leaves that out.
func (l *diffLine) field(name string) *diffLine {
	for _, inner := range l.inner {
		if strings.HasPrefix(inner.text, name+":") {
			return inner
		}
	}
	return &diffLine{}
}

var (
	fieldPattern = regexp.MustCompile(`^(\w+): (.*?),?$`)
	// shortField matches a plain field of a struct that is all on one line.
	shortField = regexp.MustCompile(`(\w+): (s?"(?:[^"\\]|\\.)*"|true|false)`)
	skipped    = regexp.MustCompile(`^\.\.\. // (\d+) identical element`)
)

// fields returns those of a struct's own values that the diff shows.
func (l *diffLine) fields() map[string]string {
	fields := map[string]string{}
	own, _, _ := strings.Cut(oneLine(l.text), "Block:")
	for _, match := range shortField.FindAllStringSubmatch(own, -1) {
		fields[match[1]] = strings.TrimPrefix(match[2], "s")
	}
	for _, inner := range l.inner {
		match := fieldPattern.FindStringSubmatch(oneLine(inner.text))
		if match == nil || slices.Contains([]string{"Block", "Attributes", "BlockTypes"}, match[1]) {
			continue
		}
		fields[match[1]] = strings.TrimPrefix(match[2], "s")
		// A long text has a diff of its own.
		if len(inner.inner) > 0 {
			fields[match[1]] = inner.innerText()
		}
	}
	return fields
}

func (l *diffLine) innerText() string {
	var texts []string
	for _, inner := range l.inner {
		texts = append(texts, strings.TrimSuffix(inner.text, ","), inner.innerText())
	}
	return oneLine(texts...)
}

// A member is an attribute or a nested block. Its name is empty if the diff leaves that out.
type member struct {
	name string
	*diffLine
}

// A memberKind is one of a block's two lists.
type memberKind struct {
	// list and nameField are the protocol's fields. element is the framework's type.
	list, nameField, element string
}

var memberKinds = []memberKind{{"Attributes", "Name", "Attribute"}, {"BlockTypes", "TypeName", "Block"}}

func (k memberKind) membersOf(block *diffLine) (members []member) {
	list := block.field(k.list)
	if len(list.inner) == 0 {
		for _, match := range shortField.FindAllStringSubmatch(oneLine(list.text), -1) {
			if match[1] == k.nameField {
				members = append(members, member{strings.Trim(match[2], `"`), &diffLine{}})
			}
		}
	}
	for _, line := range list.inner {
		count, _ := strconv.Atoi(firstGroup(skipped, line.text))
		members = append(members, slices.Repeat([]member{{diffLine: &diffLine{}}}, count)...)
		if strings.HasPrefix(line.text, "&{") {
			members = append(members, member{strings.Trim(line.fields()[k.nameField], `"`), line})
		}
	}
	return members
}

// namesInCode lists the sorted names in each of the code's maps of attributes, or of blocks.
type namesInCode func(element string) [][]string

// nameOf names the member on a line that both sides share. The lists are sorted, so the name is at the same place
// in a map of the code that fits either side. Failing that, it tells where the member is.
func nameOf(line int, sides [2][]member, inCode [][]string) string {
	isOnLine := func(m member) bool { return m.number == line }
	fits := func(m member, name string) bool { return m.name == "" || m.name == name }
	found := map[string]bool{}
	for _, side := range sides {
		for _, names := range inCode {
			if at := slices.IndexFunc(side, isOnLine); at >= 0 && slices.EqualFunc(side, names, fits) {
				found[names[at]] = true
			}
		}
	}
	if names := slices.Collect(maps.Keys(found)); len(names) == 1 && names[0] != "" {
		return names[0]
	}
	at := slices.IndexFunc(sides[0], isOnLine)
	if at > 0 && sides[0][at-1].name != "" {
		return "the one that follows " + sides[0][at-1].name + " in the alphabet"
	}
	return fmt.Sprintf("number %d in the alphabet", at+1)
}

// A difference is one way in which two providers' schemas disagree.
type difference struct{ argument, how string }

func schemaDifferences(diff string, inCode namesInCode) []difference {
	return compareBlocks("", readSide(diff, "+").field("Block"), readSide(diff, "-").field("Block"), inCode)
}

// compareBlocks compares two blocks whose members' paths start with prefix.
func compareBlocks(prefix string, first, second *diffLine, inCode namesInCode) []difference {
	found := compareFields(cmp.Or(strings.TrimSuffix(prefix, "."), "the block itself"), first, second)
	for _, kind := range memberKinds {
		sides := [2][]member{kind.membersOf(first), kind.membersOf(second)}
		for _, m := range sides[0] {
			at := slices.IndexFunc(sides[1], m.isSame)
			if at < 0 {
				found = append(found, difference{prefix + m.name, "only the first has it"})
				continue
			}
			other, name := sides[1][at], m.name
			if name == "" && len(m.inner) > 0 {
				name = nameOf(m.number, sides, inCode(kind.element))
			}
			found = append(found, compareFields(prefix+name, m.diffLine, other.diffLine)...)
			// Where the diff paired a block with another, it has left out what those two have in common.
			if block := m.field("Block"); len(block.inner) > 0 && m.number == other.number {
				found = append(found, compareBlocks(prefix+name+".", block, other.field("Block"), inCode)...)
			}
		}
		for _, m := range sides[1] {
			if !slices.ContainsFunc(sides[0], m.isSame) {
				found = append(found, difference{prefix + m.name, "only the second has it"})
			}
		}
	}
	return found
}

func (m member) isSame(other member) bool {
	return m.name == other.name && (m.name != "" || m.number == other.number)
}

func compareFields(argument string, first, second *diffLine) (found []difference) {
	ours, theirs := first.fields(), second.fields()
	for _, field := range slices.Sorted(maps.Keys(ours)) {
		if other, isShown := theirs[field]; isShown && other != ours[field] {
			how := fmt.Sprintf("%s is %s in the first, and %s in the second", field, ours[field], other)
			found = append(found, difference{argument, how})
		}
	}
	return found
}
