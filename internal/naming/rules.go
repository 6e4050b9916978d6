package naming

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/tfdev/tfdev/internal/report"
)

// Names end up in file names, beside a version and a platform.
const maxLength = 64

var (
	// Stricter than an address: a resource type cannot start with a digit.
	providerPattern  = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	snakePattern     = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)
	namespacePattern = regexp.MustCompile(`^[A-Za-z0-9]+(-[A-Za-z0-9]+)*$`)
)

// IsProvider reports whether a name has the form of a provider's.
func IsProvider(name string) bool { return providerPattern.MatchString(name) }

// CheckProvider refuses a name that a provider cannot be given.
func CheckProvider(name string) error {
	switch {
	case len(name) > maxLength:
		return &report.Problem{
			What: fmt.Sprintf("a provider name can have at most %d characters", maxLength),
			Fix:  "choose a shorter one",
		}
	case !IsProvider(name):
		return &report.Problem{
			What: fmt.Sprintf("%q is not a legal provider name", name),
			Fix: "use lower-case letters, digits and single dashes, " +
				"starting with a letter and not ending with a dash, such as my-cloud",
		}
	case strings.HasPrefix(name, RepositoryPrefix):
		return &report.Problem{
			What: fmt.Sprintf("a provider name cannot start with %q", RepositoryPrefix),
			Fix:  "give only the part after it: " + strings.TrimPrefix(name, RepositoryPrefix),
		}
	case name == "terraform" || strings.HasPrefix(name, "terraform-"):
		return &report.Problem{
			What: fmt.Sprintf("the engine reserves the provider name %q", name),
			Fix:  `choose a name that is not "terraform" and does not start with "terraform-"`,
		}
	}
	return nil
}

// Check refuses a name that an attribute, a function, or a type after the provider's prefix cannot be given.
// The refusal calls the thing what.
func Check(what, name string) error {
	if len(name) > maxLength {
		return &report.Problem{
			What: fmt.Sprintf("%s names can have at most %d characters", what, maxLength),
			Fix:  "choose a shorter one",
		}
	}
	if !snakePattern.MatchString(name) {
		return &report.Problem{
			What: fmt.Sprintf("%q is not a legal %s name", name, what),
			Fix:  "use lower-case letters, digits and single underscores, starting with a letter, such as dns_zone",
		}
	}
	return nil
}

// CheckNamespace refuses what cannot be a registry namespace.
func CheckNamespace(namespace string) error {
	if len(namespace) > maxLength || !namespacePattern.MatchString(namespace) {
		return &report.Problem{
			What: fmt.Sprintf("%q is not a legal namespace", namespace),
			Fix:  "use your GitHub user or organisation: letters, digits and single dashes",
		}
	}
	return nil
}

// CheckModulePath refuses a path that the go command would not build a provider under.
func CheckModulePath(path string) error {
	const fix = "give a Go module path such as github.com/acme/terraform-provider-NAME"
	if err := module.CheckImportPath(path); err != nil {
		return &report.Problem{What: err.Error(), Fix: fix}
	}
	if _, _, ok := module.SplitPathVersion(path); !ok {
		what := fmt.Sprintf("module path %q ends in a version that Go does not allow", path)
		return &report.Problem{What: what, Fix: fix}
	}
	first, _, _ := strings.Cut(path, "/")
	if IsReservedPath(first) {
		return &report.Problem{What: fmt.Sprintf("Go reserves the module path %q", first), Fix: fix}
	}
	return nil
}

var reservedPaths = strings.Fields(`all archive bufio builtin bytes cmd cmp compress container context crypto
	database debug embed encoding errors expvar flag fmt go hash html image index internal io iter log main maps math
	mime net os path plugin reflect regexp runtime slices sort std strconv strings structs sync syscall testing text
	time tool toolchain unicode unique unsafe vendor weak work`)

// IsReservedPath reports whether import paths that start with a word belong to the standard library or the go command.
func IsReservedPath(word string) bool { return slices.Contains(reservedPaths, word) }

// GitHubOwner gives acme for the module path github.com/acme/repository, and "" for a module that is elsewhere.
func GitHubOwner(modulePath string) string {
	parts := strings.Split(modulePath, "/")
	if len(parts) < 3 || parts[0] != "github.com" {
		return ""
	}
	return parts[1]
}
