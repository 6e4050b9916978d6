package rename

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/source"
)

// A wordChange replaces one word inside Go identifiers, such as blog in NewBlogProvider.
type wordChange struct {
	oldWord, newWord string
	// means reports whether ident[start:end], which spells the old word, means what is being renamed.
	means func(ident string, start, end int) bool
}

// addProviderIdentifiers adds the package-level names that are made from the provider's.
func addProviderIdentifiers(names *table, provider *source.Provider) {
	var typeWords []string
	for typeName := range names.types {
		typeWords = append(typeWords, naming.Joined(names.short(typeName)))
	}
	isDistinctive := hasDistinctiveName(provider)

	// After an everyday word, only "provider" or a type's name shows that the provider is meant:
	// timeProvider and timeSleepResource, but not parseTime or httpClient.
	meansProvider := func(ident string, start, end int) bool {
		isFollowedBy := func(word string) bool { return hasWordAt(ident, word, end) }
		if isDistinctive || isFollowedBy("provider") {
			return true
		}
		return !isConventionalPrefix(ident, start, end) && slices.ContainsFunc(typeWords, isFollowedBy)
	}
	change := wordChange{oldWord: names.oldName, newWord: names.newName, means: meansProvider}
	addIdentifiers(names, provider.Module, provider.Module.Files(), change)
}

// hasDistinctiveName reports whether the provider's name, in a Go name or a file's, can only mean the provider.
// In a provider post with a type post_post, PostResource is named after the type.
func hasDistinctiveName(provider *source.Provider) bool {
	name := provider.Prefix
	isInATypeName := slices.ContainsFunc(provider.Components, func(c source.Component) bool {
		return c.Name != name && indexOfWords(provider.Short(c.Name), naming.Snake(name)) >= 0
	})
	return !isEveryday(name) && !isInATypeName
}

// addTypeIdentifiers adds the names in a type's own files that are made from its name.
func addTypeIdentifiers(names *table, provider *source.Provider, oldType string) {
	var typeWords []string
	for _, typeName := range provider.TypeNames() {
		typeWords = append(typeWords, naming.Joined(names.short(typeName)))
	}
	meansType := func(ident string, start, end int) bool {
		// GrantRole belongs to grant_role, and not to role.
		isInOtherType := slices.ContainsFunc(typeWords, func(word string) bool {
			return isInsideLongerWord(ident, start, end, word)
		})
		return !isInOtherType && !isConventionalPrefix(ident, start, end)
	}
	files := slices.DeleteFunc(provider.Module.Files(), func(f *source.File) bool { return !names.typeFiles[f.Path] })
	change := wordChange{oldWord: names.short(oldType), newWord: names.short(names.types[oldType]), means: meansType}
	addIdentifiers(names, provider.Module, files, change)
}

// isInsideLongerWord reports whether ident[start:end] is only a part of a place where ident spells word.
func isInsideLongerWord(ident string, start, end int, word string) bool {
	if len(word) <= end-start {
		return false
	}
	for from, to := range occurrences(lowerASCII(ident), word) {
		if from <= start && end <= to && hasWordAt(ident, word, from) {
			return true
		}
	}
	return false
}

// isConventionalPrefix reports whether ident[start:end] is in the New or TestAcc at its start.
// For something called new or test, the word has its usual job there.
func isConventionalPrefix(ident string, start, end int) bool {
	for _, prefix := range []string{"testacc", "test", "new"} {
		if hasWordAt(ident, prefix, 0) {
			// The test of testModel is the name, but the first of testTestModel is not.
			comesAgain := hasWordAt(ident, lowerASCII(ident[start:end]), len(prefix))
			return end <= len(prefix) && (isUpper(ident[0]) || comesAgain)
		}
	}
	return false
}

// addIdentifiers applies a change to each name that files declare, unless the result could clash with another name.
func addIdentifiers(names *table, module *source.Module, files []*source.File, change wordChange) {
	isImportName := map[string]bool{}
	isInUse := map[identifier]bool{}
	for _, f := range module.Files() {
		for name := range f.Imports {
			isImportName[name] = true
		}
		for ident := range source.Nodes[*ast.Ident](f.Syntax) {
			isInUse[identifier{f.Dir, ident.Name}] = true
		}
	}
	for _, f := range files {
		for _, name := range f.Declared() {
			renamed := change.apply(name)
			if renamed == "" || isReserved(renamed) || isImportName[renamed] || isInUse[identifier{f.Dir, renamed}] {
				continue
			}
			names.identifiers[identifier{f.Dir, name}] = renamed
			isInUse[identifier{f.Dir, renamed}] = true
		}
	}
}

// apply replaces the first use of the word that means what is being renamed. It gives "" if there is none.
func (c wordChange) apply(ident string) string {
	if ident == "main" {
		return ""
	}
	word := naming.Joined(c.oldWord)
	for start, end := range occurrences(lowerASCII(ident), word) {
		if !hasWordAt(ident, word, start) || !c.means(ident, start, end) {
			continue
		}
		if isLower(ident[start]) {
			return ident[:start] + naming.Unexported(c.newWord) + ident[end:]
		}
		return ident[:start] + naming.Exported(c.newWord) + ident[end:]
	}
	return ""
}

func isReserved(name string) bool {
	return token.IsKeyword(name) || types.Universe.Lookup(name) != nil || name == "main" || name == "init"
}

// hasWordAt reports whether a mixed-case identifier has a lower-case word at an offset, as whole words of its own.
func hasWordAt(ident, word string, start int) bool {
	return strings.HasPrefix(lowerASCII(ident[start:]), word) &&
		isWordEdge(ident, start) && isWordEdge(ident, start+len(word))
}

func isWordEdge(ident string, i int) bool {
	if i == 0 || i == len(ident) || ident[i] == '_' || ident[i-1] == '_' {
		return true
	}
	// An upper-case letter starts a word, except inside an initialism.
	isBeforeLower := i+1 < len(ident) && isLower(ident[i+1])
	return isUpper(ident[i]) && (!isUpper(ident[i-1]) || isBeforeLower)
}
