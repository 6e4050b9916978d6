package scaffold

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// Names end up in file names, beside a version and a platform.
const maxNameLength = 64

var (
	// Stricter than an address: a resource type cannot start with a digit.
	providerName  = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	typeSuffix    = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)
	namespaceName = regexp.MustCompile(`^[A-Za-z0-9]+(-[A-Za-z0-9]+)*$`)
)

func checkProviderName(name string) error {
	const rule = "use lower-case letters, digits and single dashes, starting with a letter and not ending with a dash, such as my-cloud"
	switch short, prefixed := strings.CutPrefix(name, repoPrefix); {
	case len(name) > maxNameLength:
		return refuse("choose a shorter one", "a provider name can have at most %d characters", maxNameLength)
	case !providerName.MatchString(name):
		return refuse(rule, "%q is not a legal provider name", name)
	case prefixed:
		return refuse("give only the part after it: "+short, "a provider name cannot start with %q", repoPrefix)
	case name == "terraform" || strings.HasPrefix(name, "terraform-"):
		return refuse(`choose a name that is not "terraform" and does not start with "terraform-"`, "the engine reserves the provider name %q", name)
	}
	return nil
}

// checkName is for types without the provider's prefix, functions and attributes.
func checkName(what, name string) error {
	if len(name) > maxNameLength {
		return refuse("choose a shorter one", "%s names can have at most %d characters", what, maxNameLength)
	}
	if !typeSuffix.MatchString(name) {
		return refuse("use lower-case letters, digits and single underscores, starting with a letter, such as dns_zone", "%q is not a legal %s name", name, what)
	}
	return nil
}

func checkNamespace(namespace string) error {
	if len(namespace) > maxNameLength || !namespaceName.MatchString(namespace) {
		return refuse("use your GitHub user or organisation: letters, digits and single dashes", "%q is not a legal namespace", namespace)
	}
	return nil
}

// A module under one of these would collide with the standard library or a word of the go command.
var goRoots = strings.Fields(`all archive bufio builtin bytes cmd cmp compress container context crypto database debug embed
	encoding errors expvar flag fmt go hash html image index internal io iter log main maps math mime net os path plugin reflect
	regexp runtime slices sort std strconv strings structs sync syscall testing text time tool toolchain unicode unique unsafe
	vendor weak work`)

func checkModulePath(path string) error {
	const fix = "give a Go module path such as github.com/acme/terraform-provider-NAME"
	if err := module.CheckImportPath(path); err != nil {
		return refuse(fix, "%v", err)
	}
	if _, _, ok := module.SplitPathVersion(path); !ok {
		return refuse(fix, "module path %q ends in a version that Go does not allow", path)
	}
	if root, _, _ := strings.Cut(path, "/"); slices.Contains(goRoots, root) {
		return refuse(fix, "Go reserves the module path %q", root)
	}
	return nil
}

var initialisms = strings.Fields("acl api cidr cpu dns html http https id ip json sql ssh ssl tcp tls ttl udp uri url uuid vm vpc xml")

func words(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' })
}

// goName turns dns-zone and dns_zone into DNSZone.
func goName(name string) string {
	var b strings.Builder
	for _, word := range words(name) {
		if slices.Contains(initialisms, word) {
			b.WriteString(strings.ToUpper(word))
		} else {
			b.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return b.String()
}

// unexportedName turns dns_zone into dnsZone.
func unexportedName(name string) string {
	parts := words(name)
	return parts[0] + goName(strings.Join(parts[1:], "_"))
}

// joined turns my-cloud into mycloud.
func joined(name string) string {
	return strings.Join(words(name), "")
}

// snakeName turns my-cloud into my_cloud.
func snakeName(name string) string { return strings.ReplaceAll(name, "-", "_") }

// envName turns my-cloud into MY_CLOUD.
func envName(name string) string { return strings.ToUpper(snakeName(name)) }

// Words that code and prose use in their own right, whatever the provider is called.
var everydayWords = strings.Fields(`acc account action address api app array attribute auth base block body bool build cache call
	check client cloud cluster code command config configure count create current custom data date default delete dev directory disk dns
	echo env ephemeral error event example exec external field file filter for format framework from func function get group header host
	http https id identity import info input int ip is item job json key kind label link list local lock map message meta metadata mock
	model module name network new node null number object official old option other output page plan port project proto provider proxy
	query queue random read real remote request resource response result role rule same schema secret server service set shell size
	source sql ssh state status storage store stream string system tag task tcp template test tf the this tls to token type update url
	user util uuid valid value var version xml yaml zone`)

// isEveryday reports whether meeting a word is no sign that the provider is meant.
func isEveryday(name string) bool {
	return len(name) < 3 || slices.Contains(everydayWords, name) || slices.Contains(goRoots, name)
}
