package importer

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tfdev/tfdev/internal/report"
)

// A request names one object. Name may be empty.
type request struct {
	Type, ID, Name string
	place          report.Place
}

const (
	maxListSize = 32 << 20
	maxObjects  = 100_000
	listForm    = "Each line is TYPE=ID, or a type, an id and an optional name, with commas, semicolons, tabs or spaces between them. Quote an id that holds the separator."
)

var (
	typeName = regexp.MustCompile(`^[A-Za-z][\w-]*$`)
	// A type holds no separator, so the first one after it is the line's.
	separator = regexp.MustCompile(`^ *(?:"[^"]*"|[\w -]*?) *([,;\t=|])`)
	spaced    = regexp.MustCompile(`^ *[\w]+[_-][\w-]+ +[^ ,;\t=|]`)
)

// columns says where the fields are. name is -1 if there is none.
type columns struct {
	resourceType, id, name int
	// headed says that a header row gave these, so that other columns may be anything.
	headed bool
}

func headerOf(fields []string) (columns, bool) {
	find := func(names ...string) int {
		return slices.IndexFunc(fields, func(field string) bool {
			return slices.Contains(names, strings.NewReplacer(" ", "", "_", "", "-", "").Replace(strings.ToLower(field)))
		})
	}
	c := columns{find("type", "resourcetype", "resource"), find("id", "importid", "resourceid"), find("name", "resourcename"), true}
	return c, c.resourceType >= 0 && c.id >= 0
}

func readList(path string) ([]request, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, &report.Problem{What: "cannot read the list", Detail: err.Error(), Fix: "Correct --from."}
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxListSize+1))
	switch place := (report.Place{File: path}); {
	case err != nil:
		return nil, &report.Problem{What: "cannot read the list", Detail: err.Error(), Fix: "Correct --from."}
	case len(data) > maxListSize:
		return nil, &report.Problem{What: "the list is larger than 32 MiB", Fix: "Split it, and import each part into a folder of its own.", Place: place}
	case strings.ContainsAny(string(data), "\ufffd\x00"):
		return nil, &report.Problem{What: "the list is not text in UTF-8", Fix: "Save it as \"CSV UTF-8\".", Place: place}
	}
	return parseList(path, strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(data)))
}

func parseList(path, text string) (requests []request, err error) {
	lines := strings.Split(text, "\n")
	// What stands above a header is a title.
	layout, comma, start := columns{0, 1, 2, false}, rune(0), 0
	for i, line := range lines[:min(len(lines), 20)] {
		if fields, sep, _ := split(line, 0); !strings.HasPrefix(line, "#") {
			if header, ok := headerOf(fields); ok {
				layout, comma, start = header, sep, i+1
				break
			}
		}
	}
	var problems report.Problems
	for i := start; i < len(lines) && len(problems) < 20; i++ {
		line, first := lines[i], i
		// A spreadsheet's cell may hold line breaks.
		for layout.headed && strings.Count(line, `"`)%2 == 1 && i+1 < len(lines) && i < first+100 {
			i++
			line += "\n" + lines[i]
		}
		if bare := strings.Trim(line, " \t,;\""); bare == "" || bare[0] == '#' || strings.HasPrefix(bare, "//") || strings.EqualFold(bare, "sep=") || bare == "sep=|" {
			continue
		}
		fields, _, err := split(line, comma)
		if _, again := headerOf(fields); again {
			continue
		}
		fields = append(fields, make([]string, 1+max(layout.resourceType, layout.id, layout.name))...)
		r := request{Type: fields[layout.resourceType], ID: fields[layout.id], place: report.Place{File: path, Line: first + 1, Source: lines[first]}}
		if layout.name >= 0 {
			r.Name = fields[layout.name]
		}
		switch {
		case err != nil:
			err = errors.New("has a quote that is not closed")
		case !typeName.MatchString(r.Type) || r.ID == "":
			err = errors.New("lacks a type or an id")
		case !layout.headed && strings.Join(fields[3:], "") != "":
			err = errors.New("has more than three fields")
		}
		if requests = append(requests, r); err != nil {
			problems = append(problems, &report.Problem{What: "this line of the list " + err.Error(), Fix: listForm, Place: r.place})
		}
	}
	if len(requests) == 0 || len(requests) > maxObjects {
		return nil, &report.Problem{What: fmt.Sprintf("the list names %d objects, and import takes from 1 to 100,000", len(requests)), Fix: listForm, Place: report.Place{File: path}}
	}
	return requests, problems.Err()
}

// split returns a line's fields. With no comma given, it takes the line's own.
func split(line string, comma rune) (fields []string, used rune, err error) {
	if match := separator.FindStringSubmatch(line); comma == 0 && match != nil && !spaced.MatchString(line) {
		comma = rune(match[1][0])
	}
	reader := csv.NewReader(strings.NewReader(line))
	switch comma {
	case '=':
		resourceType, id, _ := strings.Cut(line, "=")
		return []string{strings.TrimSpace(resourceType), strings.Trim(strings.TrimSpace(id), `"`)}, 0, nil
	case 0:
		comma, reader = ' ', csv.NewReader(strings.NewReader(strings.TrimSpace(line)))
	}
	reader.Comma, reader.TrimLeadingSpace, reader.LazyQuotes = comma, comma != '\t', strings.Count(line, `"`)%2 == 0
	fields, err = reader.Read()
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	return fields, comma, err
}
