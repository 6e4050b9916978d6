package importer

import (
	"cmp"
	"encoding/csv"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

// A request names one object. Name may be empty.
type request struct {
	Type, ID, Name string
	place          report.Place
}

const (
	maxListSize = 32 * textfile.MiB
	maxObjects  = 100_000
	maxLines    = 2_000_000
	listForm    = "Each line is TYPE=ID, or a type, an id and an optional name, " +
		"with commas, semicolons, tabs or spaces between them. Quote an id that holds the separator."
)

// readList reads the file of --from, as a spreadsheet or a person wrote it.
func readList(path string) ([]request, error) {
	// The limit is on the text, which takes twice the bytes and a mark in UTF-16.
	data, err := textfile.Read(path, 2*maxListSize+2)
	text, place := string(data), report.Place{File: path}
	switch {
	case errors.Is(err, textfile.ErrTooLarge) || len(text) > maxListSize:
		return nil, tooLong(path, "is larger than 32 MiB")
	case err != nil:
		return nil, &report.Problem{What: "cannot read the list", Detail: err.Error(), Fix: "Correct --from."}
	case !utf8.ValidString(text) || strings.ContainsAny(text, "\ufffd\x00"):
		return nil, &report.Problem{What: "the list is not text in UTF-8", Fix: `Save it as "CSV UTF-8".`, Place: place}
	}
	return parseList(path, strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(text))
}

func tooLong(path, how string) error {
	return &report.Problem{
		What:  "the list " + how,
		Fix:   "Split it, and import each part into a folder of its own.",
		Place: report.Place{File: path},
	}
}

func parseList(path, text string) (requests []request, _ error) {
	const maxProblems = 20
	var problems report.Problems
	// Rows that name no object take time too. An empty sheet may be saved with over a million.
	if strings.Count(text, "\n") > maxLines {
		return nil, tooLong(path, "has more than 2,000,000 lines")
	}
	lines := strings.Split(text, "\n")
	layout, next := findHeader(lines)
	for next < len(lines) && len(problems) < maxProblems {
		place := report.Place{File: path, Line: next + 1, Source: lines[next]}
		row, height := layout.firstRow(lines[next:])
		next += height
		if isBlankOrComment(row) {
			continue
		}
		fields, quotesClosed := splitRow(row, layout.separator)
		if _, repeatsHeader := headerLayout(fields); repeatsHeader {
			continue
		}
		r, fault := layout.request(fields)
		if !quotesClosed {
			fault = "has a quote that is not closed"
		}
		if fault != "" {
			problems = append(problems, &report.Problem{What: "this line of the list " + fault, Fix: listForm, Place: place})
		}
		r.place = place
		requests = append(requests, r)
		if len(requests) > maxObjects {
			return nil, tooLong(path, "names more than 100,000 objects")
		}
	}
	if len(requests) == 0 {
		return nil, &report.Problem{What: "the list names 0 objects", Fix: listForm, Place: report.Place{File: path}}
	}
	return requests, problems.Err()
}

// A listLayout says where a list's fields are.
type listLayout struct {
	// These are column numbers. name is -1 if there is none.
	resourceType, id, name int
	// hasHeader says that a header row gave these, so that other columns may be anything.
	hasHeader bool
	// separator is the header's. If it is 0, each row has its own.
	separator rune
}

// findHeader returns the list's layout, and the index of its first row. What stands above a header is a title.
func findHeader(lines []string) (listLayout, int) {
	const maxTitleLines = 20
	for i, line := range lines[:min(len(lines), maxTitleLines)] {
		fields, _ := splitRow(line, 0)
		layout, isHeader := headerLayout(fields)
		if !isHeader || strings.HasPrefix(line, "#") {
			continue
		}
		// TYPE=ID is a form of one row, and binds no other.
		if separator := separatorOf(line); separator != '=' {
			layout.separator = separator
		}
		return layout, i + 1
	}
	return listLayout{resourceType: 0, id: 1, name: 2}, 0
}

var withoutWordBreaks = strings.NewReplacer(" ", "", "_", "", "-", "")

// headerLayout reads a row as a header, and reports whether it is one.
func headerLayout(fields []string) (listLayout, bool) {
	column := func(titles ...string) int {
		return slices.IndexFunc(fields, func(field string) bool {
			return slices.Contains(titles, withoutWordBreaks.Replace(strings.ToLower(field)))
		})
	}
	layout := listLayout{
		resourceType: column("type", "resourcetype", "resource"),
		id:           column("id", "importid", "resourceid"),
		name:         column("name", "resourcename"),
		hasHeader:    true,
	}
	return layout, layout.resourceType >= 0 && layout.id >= 0
}

// firstRow returns the row that the lines start with, and how many of them it takes.
// Under a header, a spreadsheet's quoted cell may hold line breaks.
func (l listLayout) firstRow(lines []string) (row string, height int) {
	const maxHeight = 101
	first := lines[0]
	if !l.hasHeader || startsComment(strings.TrimSpace(first)) {
		return first, 1
	}
	row, height = first, 1
	for hasOpenQuote(row) && height < min(len(lines), maxHeight) {
		row += "\n" + lines[height]
		height++
	}
	// Two stray quotes, as in 5" disk, pair up as well. Joining their lines would lose every row but the first.
	if height > 1 && !breaksOnlyInQuotedCells(row, cmp.Or(l.separator, separatorOf(first))) {
		return first, 1
	}
	return row, height
}

var quotedCell = regexp.MustCompile(`^ *"(?:[^"]|"")*"`)

// breaksOnlyInQuotedCells reports whether each line break is in a cell that starts and ends with a quote.
func breaksOnlyInQuotedCells(row string, separator rune) bool {
	for row != "" {
		quoted := quotedCell.FindString(row)
		bare, rest, _ := strings.Cut(row[len(quoted):], string(separator))
		whollyQuoted := strings.Trim(bare, " \t") == ""
		if !whollyQuoted && strings.Contains(quoted+bare, "\n") {
			return false
		}
		row = rest
	}
	return true
}

var typeName = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

// request picks a row's fields. fault is empty, or completes the sentence "this line of the list ...".
func (l listLayout) request(fields []string) (r request, fault string) {
	field := func(column int) string {
		if column < 0 || column >= len(fields) {
			return ""
		}
		return fields[column]
	}
	r = request{Type: field(l.resourceType), ID: field(l.id), Name: field(l.name)}
	switch {
	case !typeName.MatchString(r.Type) || r.ID == "":
		return r, "lacks a type or an id"
	case !l.hasHeader && len(fields) > 3 && strings.Join(fields[3:], "") != "":
		return r, "has more than three fields"
	}
	return r, ""
}

func isBlankOrComment(row string) bool {
	bare := strings.Trim(row, " \t,;\"")
	// Excel may start a file with a line such as sep=; which the trim has just shortened.
	namesSeparator := strings.EqualFold(bare, "sep=") || bare == "sep=|"
	return bare == "" || startsComment(bare) || namesSeparator
}

func startsComment(text string) bool {
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//")
}

func hasOpenQuote(row string) bool { return strings.Count(row, `"`)%2 == 1 }

var (
	// typeThenSpace matches a row such as `acme_tag a,b`, whose id may hold the other separators.
	typeThenSpace = regexp.MustCompile(`^ *\w+[_-][\w-]+ +[^ ,;\t=|]`)
	// firstSeparator finds what follows a row's first field, which is quoted or holds no separator.
	firstSeparator = regexp.MustCompile(`^ *(?:"[^"]*"|[\w -]*?) *([,;\t=|])`)
)

func separatorOf(row string) rune {
	match := firstSeparator.FindStringSubmatch(row)
	if match == nil || typeThenSpace.MatchString(row) {
		return ' '
	}
	return rune(match[1][0])
}

// splitRow returns a row's fields. With no separator given, it takes the row's own.
// Each row is read apart, as a list with no header may mix the forms, and a stray quote must not spoil the next.
func splitRow(row string, separator rune) (fields []string, quotesClosed bool) {
	if separator == 0 {
		separator = separatorOf(row)
		if separator == ' ' {
			row = strings.TrimSpace(row)
		}
	}
	if separator == '=' {
		resourceType, id, _ := strings.Cut(row, "=")
		return []string{strings.TrimSpace(resourceType), strings.Trim(strings.TrimSpace(id), `"`)}, true
	}
	reader := csv.NewReader(strings.NewReader(row))
	reader.Comma = separator
	// Quotes inside a bare field are taken as text, so long as they come in pairs.
	reader.LazyQuotes = !hasOpenQuote(row)
	// With tabs, this would swallow an empty field.
	reader.TrimLeadingSpace = separator != '\t'
	fields, err := reader.Read()
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	return fields, err == nil
}
