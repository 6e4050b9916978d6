package rename

import (
	"path"
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/source"
)

// A goModEditor edits the module's path: in go.mod and go.work, and wherever else it is written outside Go's imports.
type goModEditor struct {
	names  *table
	module *source.Module
	paths  *mover
}

// ownGoMod edits the provider's go.mod. It replaces bytes, where printing the parsed file would reformat it.
func (e goModEditor) ownGoMod(text string) edit.Replacements {
	var found edit.Replacements
	line := e.module.GoMod.Module.Syntax
	// The last match, as a module may be called "module".
	if at := strings.LastIndex(text[line.Start.Byte:line.End.Byte], e.names.oldModule); at >= 0 {
		start := line.Start.Byte + at
		found.Add(start, start+len(e.names.oldModule), e.names.newModule)
	}
	return append(found, e.importPaths(text)...)
}

var packageSuffix = regexp.MustCompile(`^(/[\w-]+)*`)

// importPaths edits the paths of the module and of its packages in any text.
func (e goModEditor) importPaths(text string) edit.Replacements {
	oldModule := e.names.oldModule
	hasSlash := strings.Contains(oldModule, "/")
	if !hasSlash && !strings.HasPrefix(oldModule, naming.RepositoryPrefix) {
		return nil // It is just a word.
	}
	var found edit.Replacements
	for start, end := range occurrences(text, oldModule) {
		before, _ := lineAround(text, start, end)
		// A web link or a remote names the repository, which keeps its name.
		isInURL := strings.HasSuffix(before, "/") || strings.HasSuffix(before, "@")
		if isInURL || !isWholeName(text, start, end) {
			continue
		}
		suffix := packageSuffix.FindString(text[end:])
		isBinaryName := !hasSlash && suffix == ""
		if dir, isOwn := e.module.DirOf(oldModule + suffix); isOwn && !isBinaryName {
			found.Add(start, end+len(suffix), path.Join(e.names.newModule, e.paths.newFolder(dir)))
		}
	}
	return found
}
