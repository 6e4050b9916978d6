package importer

import (
	"regexp"
	"slices"
	"strings"
)

// This file reads from an argument's name what sort of object it may refer to. Schemas do not say.

var (
	// keyWords may follow the word for a thing, as in network_name.
	keyWords = []string{"name", "id", "slug", "key", "login", "handle"}
	// A role is filled by a principal, as an owner is a user or an organization.
	roles      = []string{"owner", "member", "admin", "author", "assignee", "reviewer", "collaborator", "username"}
	principals = []string{"user", "organization", "group", "team", "account"}
	// kin are of the type of the object that names them.
	kin = []string{"parent", "peer"}
	// captions describe an object, and point at nothing.
	captions = []string{"name", "title", "description", "comment", "note", "label", "tag"}

	longForms = map[string]string{
		"org": "organization", "organisation": "organization", "repo": "repository", "env": "environment",
		"app": "application", "db": "database", "username": "user",
	}
	versionSuffix = regexp.MustCompile(`_v\d+$`)
)

// typesMeant returns those of the provider's types that an argument of the type from speaks of.
// So security_group means a security group where the provider has one, and otherwise any type of group.
func typesMeant(from, argument string, types []string) (meant []string) {
	words := subject(argument)
	if len(words) == 0 {
		return nil
	}
	last, longest := words[len(words)-1], 1
	for _, name := range types {
		own := singulars(versionSuffix.ReplaceAllString(name, ""))
		shared := sharedEnd(words, own)
		fillsRole := isAmong(last, roles) && isAmong(own[len(own)-1], principals)
		if fillsRole || isAmong(last, kin) && name == from {
			shared = max(shared, 1)
		}
		if shared > longest {
			meant, longest = nil, shared
		}
		if shared == longest {
			meant = append(meant, name)
		}
	}
	return meant
}

// subject returns the words of an argument's path that say what it holds: network, for nic.network.name.
func subject(argument string) []string {
	words := singulars(argument)
	for len(words) > 0 && isAmong(words[len(words)-1], keyWords) {
		words = words[:len(words)-1]
	}
	return words
}

func isCaption(argument string) bool { return isAmong(singular(argument), captions) }

func isAmong(word string, words []string) bool {
	return slices.Contains(words, word) || slices.Contains(words, longForms[word])
}

// sharedEnd counts the last words that two names have in common.
func sharedEnd(a, b []string) (n int) {
	for n < min(len(a), len(b)) && longForm(a[len(a)-1-n]) == longForm(b[len(b)-1-n]) {
		n++
	}
	return n
}

func longForm(word string) string {
	if long, isShort := longForms[word]; isShort {
		return long
	}
	return word
}

func singulars(name string) []string {
	words := strings.Split(strings.ReplaceAll(name, ".", "_"), "_")
	for i, word := range words {
		words[i] = singular(word)
	}
	return words
}

// singular need not give English, so long as a word and its plural mostly give the same.
func singular(word string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"ches", "ch"}, {"xes", "x"}, {"ss", "ss"}} {
		if stem, found := strings.CutSuffix(word, ending[0]); found {
			return stem + ending[1]
		}
	}
	return strings.TrimSuffix(word, "s")
}
