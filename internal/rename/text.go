package rename

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/naming"
)

// A textEditor edits what has no parser: prose, comments, scripts and workflows.
// It changes a name only where the words around it show what is meant.
type textEditor struct {
	names     *table
	addresses ownAddresses
	// attributes are the names in the provider's schemas. One may be spelt as a type is.
	attributes map[string]bool
	goMod      goModEditor
	links      linkEditor
}

// edit lists the surest replacements first, since the first of two at one place wins.
func (e textEditor) edit(text string) edit.Replacements {
	found := slices.Concat(e.goMod.importPaths(text), e.links.edit(text), e.words(text))
	if !e.names.changesAddress() {
		return found
	}
	return slices.Concat(found, e.providerAddresses(text), e.providerNames(text))
}

// Markdown may escape the underscores.
var wordPattern = regexp.MustCompile(`[A-Za-z][\w-]*(\\_[\w-]+)*`)

// words edits variables, the names of tests, and types.
func (e textEditor) words(text string) edit.Replacements {
	var found edit.Replacements
	for _, match := range wordPattern.FindAllStringIndex(text, -1) {
		start, end := match[0], match[1]
		word := text[start:end]
		typeName := strings.ReplaceAll(word, `\_`, "_")

		var renamed string
		switch {
		case e.names.variables[word] != "":
			renamed = e.names.variables[word]
		case strings.HasPrefix(word, "TestAcc"):
			renamed = e.names.newTestName(word)
		case e.names.types[typeName] == "" || !e.meansType(typeName, text, start, end):
		case word == typeName:
			renamed = e.names.types[typeName]
		default:
			renamed = strings.ReplaceAll(e.names.types[typeName], "_", `\_`)
		}
		if renamed != "" {
			found.Add(start, end, renamed)
		}
	}
	return found
}

var (
	// The start of an address, such as "data." or "module.a[0].".
	beforeType = regexp.MustCompile(`(^|[^\w.-])((data|ephemeral|action|list)|(module\.[\w-]+(\[[^]]*\])?))\.$`)
	// The start of a block, such as `resource "`.
	beforeLabel = regexp.MustCompile(`(^|\W)(resource|data|ephemeral|action|list)\s+"$`)
	// The rest of an address, of a path, or of a page's title.
	afterType = regexp.MustCompile(`^(\.[a-zA-Z_%]|/| \(?(Resource|Data Source|Ephemeral Resource|List Resource|Action))`)
)

// meansType reports whether text[start:end], which spells a type's name, means the type.
func (e textEditor) meansType(typeName, text string, start, end int) bool {
	before, after := lineAround(text, start, end)
	isInLongerName := strings.HasPrefix(after, `\_`) || start > 0 && isDigit(text[start-1])
	switch {
	case isInLongerName:
		return false
	case beforeType.MatchString(before) || beforeLabel.MatchString(before):
		return true
	case strings.HasSuffix(before, "."): // an attribute, a variable or a local
		return false
	case typeName == e.names.oldName:
		// A type with the provider's own name needs a title, or a folder such as resources/, to show it.
		return afterType.MatchString(after) && (strings.HasPrefix(after, " ") || strings.HasSuffix(before, "s/"))
	case e.attributes[typeName]:
		return afterType.MatchString(after)
	}
	return true
}

var (
	// A container image, an action or a repository may be named as the provider is.
	beforeImage = regexp.MustCompile(`(^|\s)(image:|uses:|repository:|from|docker (run|pull).*) *["']?$`)
	afterImage  = regexp.MustCompile(`^[:@]\w`)
	// The groups are a host, and the path of a registry's pages or API.
	beforeAddress = regexp.MustCompile(`([a-z0-9.-]+\.[a-z]+)/((v1/)?providers?/)?$`)
	restOfLink    = regexp.MustCompile(`^[\w./-]*`)
)

// providerAddresses edits NAMESPACE/NAME, with or without a host.
func (e textEditor) providerAddresses(text string) edit.Replacements {
	var found edit.Replacements
	lower := lowerASCII(text)
	for _, own := range e.addresses.all {
		for start, end := range occurrences(lower, own.namespace+"/"+own.name) {
			before, after := lineAround(lower, start, end)
			if !isWholeName(text, start, end) || strings.HasSuffix(before, ".") {
				continue
			}
			match := beforeAddress.FindStringSubmatch(before)
			if match == nil {
				isImage := beforeImage.MatchString(before) || afterImage.MatchString(after)
				// Without its host, local/NAME is likelier a path too.
				isPath := strings.HasSuffix(before, "/") || own.namespace == "local"
				if !isImage && !isPath {
					found.Add(start, end, e.names.newAddress(text[start:end]))
				}
				continue
			}
			host, isRegistryLink := match[1], match[2] != ""
			switch {
			case !slices.Contains(e.addresses.hosts, host):
			case isRegistryLink && releasedVersion.MatchString(restOfLink.FindString(after)):
			case isRegistryLink:
				found.Add(end-len(own.name), end, e.names.newName)
			default:
				hostStart := start - len(match[0])
				found.Add(hostStart, end, e.names.newAddress(text[hostStart:end]))
			}
		}
	}
	return found
}

// providerNames edits the provider's name by itself.
func (e textEditor) providerNames(text string) edit.Replacements {
	var found edit.Replacements
	oldName, newName := e.names.oldName, e.names.newName
	for start, end := range occurrences(text, oldName) {
		if e.isNameInCode(text, start, end) {
			found.Add(start, end, newName)
		}
	}
	lower := lowerASCII(text)
	for _, spelling := range slices.Compact([]string{oldName, naming.Joined(oldName)}) {
		for start, end := range occurrences(lower, spelling) {
			switch {
			case !isWholeName(text, start, end) || !e.isNameInProse(lower, start, end):
			case isUpper(text[start]):
				found.Add(start, end, naming.Exported(newName))
			default:
				found.Add(start, end, newName)
			}
		}
	}
	return found
}

var (
	// HCL, an argument of tfplugindocs, or a page's front matter.
	beforeName = regexp.MustCompile(
		`((^|\W)provider\s+"|provider::|-provider-name[ =]"?|^\s*provider\s*=\s*|^layout: "|^page_title: .* - )$`,
	)
	beforeMakeValue  = regexp.MustCompile(`^(PROVIDER|PROVIDER_NAME|NAME)\s*[:?]?=\s*$`)
	beforeRepository = regexp.MustCompile(`(://\S*|git@\S*|[a-z]\.(com|org|io|net|dev)/[\w.-]+/)$`)
	// The rest of an entry of required_providers, in a fragment that does not parse. The group is its source.
	afterLocalName = regexp.MustCompile(`^\s*=\s*\{[^{}]*?source\s*=\s*"([^"]+)"`)
)

const longestRequirement = 500

// isNameInCode reports whether the bare name stands in a command, a file name or a fragment of HCL.
func (e textEditor) isNameInCode(text string, start, end int) bool {
	before, after := lineAround(text, start, end)
	if beforePrefix, hasPrefix := strings.CutSuffix(before, naming.RepositoryPrefix); hasPrefix {
		// The binary is renamed, with any _VERSION after it. The repository keeps its name.
		endsHere := !isInName(text, end) || text[end] == '_'
		return endsHere && !e.leadsToRepository(beforePrefix)
	}
	if !isWholeName(text, start, end) {
		return false
	}
	if entry := afterLocalName.FindStringSubmatch(text[end:min(len(text), end+longestRequirement)]); entry != nil {
		return e.addresses.hasSource(entry[1])
	}
	isMakeValue := beforeMakeValue.MatchString(before) && after == ""
	return isMakeValue || beforeName.MatchString(before)
}

func (e textEditor) leadsToRepository(before string) bool {
	return beforeRepository.MatchString(before) || slices.ContainsFunc(e.addresses.all, func(own shortAddress) bool {
		return own.namespace != "local" && strings.HasSuffix(lowerASCII(before), own.namespace+"/")
	})
}

var (
	beforeTitle    = regexp.MustCompile(`^(#+ |page_title: ")(terraform )?$`)
	beforeSubtitle = regexp.MustCompile(`^#+ terraform provider(:| for)? $`)
)

// isNameInProse reports whether lower-cased text speaks of "the NAME provider".
func (e textEditor) isNameInProse(lower string, start, end int) bool {
	before, after := lineAround(lower, start, end)
	isRareWord := !isEveryday(e.names.oldName)
	if beforeSubtitle.MatchString(before) || isRareWord && strings.HasSuffix(before, "terraform provider ") {
		return true
	}
	rest, isBeforeProvider := strings.CutPrefix(strings.TrimPrefix(after, "`"), " provider")
	if !isBeforeProvider || isInName(rest, 0) {
		return false
	}
	// "The test provider" could be any.
	isCode := strings.HasSuffix(before, "`")
	isWholeTitle := beforeTitle.MatchString(before) && strings.Trim(rest, `"`) == ""
	return isRareWord || isCode || isWholeTitle
}
