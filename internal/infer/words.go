package infer

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// pluralInitialism finds the end of userIDs, whose last capital starts no word.
	pluralInitialism = regexp.MustCompile(`([A-Z]{2,})s($|[^a-z])`)
	wordStart        = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})`)
	notInName        = regexp.MustCompile(`[^a-z0-9]+`)
)

// snake turns TSIGKey, tsigKey and tsig-key into tsig_key. It drops whatever a name cannot hold.
func snake(name string) string {
	name = pluralInitialism.ReplaceAllString(name, "${1}S$2")
	name = wordStart.ReplaceAllString(name, "$1${3}_$2$4")
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(name), "_"), "_")
}

// legal gives a name that starts with a letter.
func legal(name string) string {
	if name == "" || name[0] < 'a' {
		return strings.TrimSuffix("value_"+name, "_")
	}
	return name
}

func joined(name string) string { return strings.ReplaceAll(snake(name), "_", "") }

var (
	sameInPlural = []string{
		"alias", "cors", "dns", "https", "kubernetes", "news", "nfs", "os", "saas", "series", "settings", "sys", "tls",
	}
	// pluralEndings are tried in order.
	pluralEndings = [][2]string{
		{"cookies", "cookie"}, {"movies", "movie"}, {"caches", "cache"}, {"indices", "index"}, {"people", "person"},
		{"aliases", "alias"}, {"statuses", "status"}, {"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"},
		{"shes", "sh"}, {"ss", "ss"}, {"us", "us"}, {"sis", "sis"}, {"s", ""},
	}
)

// singular takes a name in snake case.
func singular(name string) string {
	if slices.Contains(sameInPlural, name[strings.LastIndex(name, "_")+1:]) {
		return name
	}
	for _, ending := range pluralEndings {
		if stem, isPlural := strings.CutSuffix(name, ending[0]); isPlural && stem+ending[1] != "" {
			return strings.TrimSuffix(stem+ending[1], "_")
		}
	}
	return name
}

func isOneOf(name string, names ...string) bool { return slices.Contains(names, name) }
