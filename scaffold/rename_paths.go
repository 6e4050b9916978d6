package scaffold

import (
	"cmp"
	"go/build"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

var pageFolders = []string{"resources", "data-sources", "ephemeral-resources", "list-resources", "actions", "r", "d"}

// planPaths decides where each file goes, and how other files' mentions of it change.
func (r *renamer) planPaths() {
	for _, f := range r.files {
		dir, base := path.Split(f.path)
		if f.raw == nil && !strings.Contains(dir, "/") {
			continue // such as the last build
		}
		newBase := r.newFileName(f.path)
		if path.Ext(base) == ".go" && !sameBuildRules(base, newBase) {
			newBase = base
		}
		to := path.Join(r.newFolder(path.Clean(dir)), newBase)
		if to == f.path {
			continue
		}
		r.paths[f.path] = to
		if newBase == base {
			continue
		}
		if strings.Contains(base, "_") {
			r.mentions[base] = newBase
		}
		if parent := path.Base(dir); slices.Contains(pageFolders, parent) {
			// Links to a page often leave out its extension.
			r.mentions[parent+"/"+stem(base)] = parent + "/" + stem(newBase)
		}
	}
	for dir := range r.packages {
		r.mentions["./"+dir] = "./" + r.newFolder(dir)
		r.mentions["PKG_NAME="+dir] = "PKG_NAME=" + r.newFolder(dir)
	}
}

func (r *renamer) newPath(name string) string { return cmp.Or(r.paths[name], name) }

func stem(base string) string {
	before, _, _ := strings.Cut(base, ".")
	return before
}

func (r *renamer) newFolder(dir string) string {
	if dir == "." {
		return dir
	}
	// State and tfdev's record of it are tied to their folder.
	if slices.ContainsFunc(r.hasState, func(held string) bool { return strings.HasPrefix(held+"/", dir+"/") }) {
		return dir
	}
	return path.Join(r.newFolder(path.Dir(dir)), r.newFolderName(dir))
}

func (r *renamer) newFolderName(dir string) string {
	base := path.Base(dir)
	switch {
	case r.packages[dir] != "":
		return r.packages[dir]
	case base == repoPrefix+r.name:
		return repoPrefix + r.newName
	case slices.ContainsFunc(r.code, func(g *goFile) bool { return g.dir == dir }):
		return base
	case strings.HasPrefix(base, "Test"): // testdata is found by the test's name
		return cmp.Or(r.renamedTest(base), base)
	case base == r.name && !slices.Contains(pageFolders, path.Base(path.Dir(dir))):
		return base
	}
	return cmp.Or(r.types[base], base)
}

func (r *renamer) newFileName(name string) string {
	base := path.Base(name)
	old := stem(base)
	extension := base[len(old):]
	isPage := slices.Contains(pageFolders, path.Base(path.Dir(name)))
	switch {
	case old == repoPrefix+r.name:
		return repoPrefix + r.newName + extension
	case isPage && r.types[old] != "":
		return r.types[old] + extension
	case isPage && r.types[r.name+"_"+old] != "" && !r.renamesProvider() && path.Ext(name) != ".go":
		return r.short(r.types[r.name+"_"+old]) + extension
	}

	// A type's name inside a longer one, as in resource_acme_server_test.go.
	for _, typeName := range r.longestTypesFirst() {
		oldPart, newPart := typeName, r.types[typeName]
		if r.owned[name] {
			oldPart, newPart = r.short(oldPart), r.short(newPart)
		}
		for _, separator := range []string{"-", "_"} {
			at := strings.Index("_"+old+"_", "_"+strings.ReplaceAll(oldPart, "-", separator)+"_")
			if at < 0 || typeName == r.name {
				continue
			}
			if r.types[typeName] == "" {
				return base
			}
			if path.Ext(name) == ".go" {
				newPart = snakeName(newPart)
			}
			return old[:at] + newPart + old[at+len(oldPart):] + extension
		}
	}
	// The provider's name by itself, as in resource_acme.go.
	if at := strings.Index("_"+old+"_", "_"+snakeName(r.name)+"_"); at >= 0 && extension == ".go" && r.hasDistinctiveName() {
		return old[:at] + snakeName(r.newName) + old[at+len(r.name):] + extension
	}
	return base
}

// longestTypesFirst includes the types that stay, so that acme_grant_role is not taken for acme_grant.
func (r *renamer) longestTypesFirst() []string {
	if r.byLength == nil {
		r.byLength = slices.Collect(maps.Keys(r.types))
		for _, c := range r.components {
			if c.kind != Function {
				r.byLength = append(r.byLength, c.name)
			}
		}
		slices.SortFunc(r.byLength, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
		r.byLength = slices.Compact(r.byLength)
	}
	return r.byLength
}

// sameBuildRules reports whether go treats two file names alike; it reads _test, _linux and _arm.
func sameBuildRules(a, b string) bool {
	nowhere := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	matchA, _ := nowhere.MatchFile(".", a)
	matchB, _ := nowhere.MatchFile(".", b)
	return matchA == matchB && strings.HasSuffix(a, "_test.go") == strings.HasSuffix(b, "_test.go")
}

// pathEdits follows moved files in links, directives and arguments.
func (r *renamer) pathEdits(text string) edits {
	var found edits
	if !strings.ContainsAny(text, "./=") {
		return nil
	}
	for old, renamed := range r.mentions {
		for start, end := range occurrences(text, old) {
			if isWholeName(text, start, end) && (!slices.Contains(pageFolders, path.Dir(old)) || r.leadsToPage(text, start, end)) {
				found.replace(start, end, renamed)
			}
		}
	}
	for _, at := range relativeFolder.FindAllStringSubmatchIndex(text, -1) {
		if renamed := r.types[text[at[2]:at[3]]]; renamed != "" && text[at[2]:at[3]] != r.name {
			found.replace(at[2], at[3], renamed)
		}
	}
	return found
}

var (
	// What stands before resources/NAME in a path to one of the provider's own pages.
	beforePage = regexp.MustCompile(`(^|[\s(\["'` + "`" + `=])(\.\.?/)*((\w+/)?(docs|templates)/)?$`)
)

// leadsToPage tells a link to a page from an API's path, or another provider's page, with the same ending.
func (r *renamer) leadsToPage(text string, start, end int) bool {
	before, after := lineAround(text, start, end)
	if lead := beforePage.FindString(before); beforePage.MatchString(before) {
		return strings.Contains(lead, "/") || strings.HasPrefix(lead, "(") || strings.HasPrefix(after, ".")
	}
	url := before[strings.LastIndexAny(before, " (\"'")+1:]
	return strings.Contains(url, "docs/") && (strings.Contains(url, "/"+r.name+"/") || strings.Contains(url, repoPrefix+r.name+"/"))
}

// The last folder of a module's source, such as ../examples/resources/acme_server.
var relativeFolder = regexp.MustCompile(`^\.\.?/(?:[\w.-]+/)*([\w-]+)/?$`)

func (r *renamer) pathDoubts() []Doubt {
	var doubts []Doubt
	for _, dir := range slices.Compact(slices.Clone(r.hasState)) {
		if dir != "." && r.newFolderName(dir) != path.Base(dir) {
			doubts = append(doubts, Doubt{Path: dir, Text: "holds state, so the folder keeps its name"})
		}
	}
	for _, link := range r.links {
		if isHCL(link) || isGoSource(link) || r.newFolder(path.Dir(link)) != path.Dir(link) {
			doubts = append(doubts, Doubt{Path: link, Text: "a symbolic link, which was neither followed nor moved"})
		}
	}
	return doubts
}
