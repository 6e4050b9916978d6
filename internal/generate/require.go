package generate

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/tfdev/tfdev/internal/apigen"
	"github.com/tfdev/tfdev/internal/edit"
)

// A library is a module that generated code may import, and that a provider need not have yet.
type library struct {
	module.Version
	// zipSum and modSum are its lines in go.sum.
	zipSum, modSum string
}

var libraries = []library{
	{
		module.Version{Path: "github.com/hashicorp/terraform-plugin-framework-jsontypes", Version: "v0.2.0"},
		"h1:SJXL5FfJJm17554Kpt9jFXngdM6fXbnUnZ6iT2IeiYA=", "h1:p0phD0IYhsu9bR4+6OetVvvH59I6LwjXGnTVEr8ox6E=",
	},
	{
		module.Version{Path: "github.com/hashicorp/terraform-plugin-framework-validators", Version: "v0.19.0"},
		"h1:Zz3iGgzxe/1XBkooZCewS0nJAaCFPFPHdNJd8FgE4Ow=", "h1:GBKTNGbGVJohU03dZ7U8wHqc2zYnMUawgCN+gC0itLc=",
	},
	{
		module.Version{Path: "golang.org/x/oauth2", Version: "v0.34.0"},
		"h1:hqK/t4AKgbqWkdkcAeI8XLmbK+4m4G5YeQRrmiotGlw=", "h1:lzm5WQJQwKZ3nwavOZ3IS5Aulzxi68dUSgRHujetwEA=",
	},
}

// requireImported adds to go.mod and go.sum the libraries that the files import, and reports whether any was missing.
// So the provider builds at once, and no go command has to run.
func requireImported(plan *edit.Plan, files apigen.Files) (isExtended bool, err error) {
	texts := slices.Collect(maps.Values(files))
	for _, l := range libraries {
		isImported := slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "\t\""+l.Path) })
		if !isImported || strings.Contains(plan.File("go.mod").Text, l.Path+" v") {
			continue
		}
		isExtended = true
		err := plan.EditGoMod(func(f *modfile.File) error {
			f.SetRequireSeparateIndirect(append(slices.Clone(f.Require), &modfile.Require{Mod: l.Version}))
			return nil
		})
		if err != nil {
			return true, err
		}
		sums := ""
		if f := plan.File("go.sum"); f != nil {
			sums = f.Text
		}
		if err := setFile(plan, "go.sum", l.addedTo(sums)); err != nil {
			return true, err
		}
	}
	return isExtended, nil
}

// addedTo gives the text of a go.sum with the library's lines in their place.
func (l library) addedTo(sums string) string {
	start := l.Path + " " + l.Version.Version
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(sums)), func(line string) bool {
		return strings.HasPrefix(line, start+" ") || strings.HasPrefix(line, start+"/")
	})
	at := slices.IndexFunc(lines, func(line string) bool { return line > start })
	if at < 0 {
		at = len(lines)
	}
	return strings.Join(slices.Insert(lines, at, start+" "+l.zipSum+"\n", start+"/go.mod "+l.modSum+"\n"), "")
}
