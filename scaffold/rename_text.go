package scaffold

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// textEdits edits what has no parser: prose, comments, scripts and workflows.
// It changes a name only where the words around it show what is meant.
func (r *renamer) textEdits(text string) edits {
	var found edits
	r.moduleEdits(&found, text)
	found = append(found, r.pathEdits(text)...)
	for _, at := range wordPattern.FindAllStringIndex(text, -1) {
		if renamed := r.renameWord(text, at[0], at[1]); renamed != "" {
			found.replace(at[0], at[1], renamed)
		}
	}
	if !r.renamesProvider() && r.address == "" {
		return found
	}
	r.addressEdits(&found, text)
	lower := lowerASCII(text)
	for start, end := range occurrences(lower, r.name) {
		if text[start:end] == r.name && r.isNameInCode(text, start, end) {
			found.replace(start, end, r.newName)
		}
	}
	for _, spelling := range slices.Compact([]string{r.name, joined(r.name)}) {
		for start, end := range occurrences(lower, spelling) {
			if !isWholeName(text, start, end) || !r.isNameInProse(lower, start, end) {
				continue
			}
			if isUpper(text[start]) {
				found.replace(start, end, goName(r.newName))
			} else {
				found.replace(start, end, r.newName)
			}
		}
	}
	return found
}

var (
	// Markdown may escape the underscores.
	wordPattern = regexp.MustCompile(`[A-Za-z][\w-]*(\\_[\w-]+)*`)
	beforeType  = regexp.MustCompile(`(^|[^\w.-])((data|ephemeral|action|list)|(module\.[\w-]+(\[[^]]*\])?))\.$`)
	beforeLabel = regexp.MustCompile(`(^|\W)(resource|data|ephemeral|action|list)\s+"$`)
	afterType   = regexp.MustCompile(`^(\.[a-zA-Z_%]|/| \(?(Resource|Data Source|Ephemeral Resource|List Resource|Action))`)
)

// renameWord gives the new form of a type, a variable or a test's name, or "".
func (r *renamer) renameWord(text string, start, end int) string {
	word := text[start:end]
	if renamed := r.variables[word]; renamed != "" {
		return renamed
	}
	if strings.HasPrefix(word, "TestAcc") {
		return r.renamedTest(word)
	}
	typeName := strings.ReplaceAll(word, `\_`, "_")
	renamed := r.types[typeName]
	if renamed == "" {
		return ""
	}
	before, after := lineAround(text, start, end)
	if strings.HasPrefix(after, `\_`) || start > 0 && isDigit(text[start-1]) {
		return ""
	}
	certain := beforeType.MatchString(before) || beforeLabel.MatchString(before)
	switch {
	case certain:
	case strings.HasSuffix(before, "."): // an attribute, a variable or a local
		return ""
	case typeName == r.name:
		if !strings.HasPrefix(after, " ") && !strings.HasSuffix(before, "s/") || !afterType.MatchString(after) {
			return ""
		}
	case r.attributes[typeName] && !afterType.MatchString(after):
		return ""
	}
	if word != typeName {
		return strings.ReplaceAll(renamed, "_", `\_`)
	}
	return renamed
}

func (r *renamer) renamedTest(name string) string {
	for key, renamed := range r.idents {
		if strings.HasSuffix(key, " "+name) {
			return renamed
		}
	}
	return ""
}

// moduleEdits leaves web links, which name the repository.
func (r *renamer) moduleEdits(found *edits, text string) {
	if !strings.Contains(r.module, "/") && !strings.HasPrefix(r.module, repoPrefix) {
		return
	}
	for start, end := range occurrences(text, r.module) {
		if before, _ := lineAround(text, start, end); !isWholeName(text, start, end) || strings.HasSuffix(before, "/") || strings.HasSuffix(before, "@") {
			continue
		}
		rest := packagePath.FindString(text[end:])
		dir, own := r.folderOf(r.module + rest)
		// A bare terraform-provider-NAME is the binary, unless a package follows.
		if own && (rest != "" || strings.Contains(r.module, "/")) {
			found.replace(start, end+len(rest), path.Join(r.newModule, r.newFolder(dir)))
		}
	}
}

var (
	packagePath = regexp.MustCompile(`^(/[\w-]+)*`)
	// A container image, an action or a repository may be named as the provider is.
	beforeImage   = regexp.MustCompile(`(^|\s)(image:|uses:|repository:|from|docker (run|pull).*) *["']?$`)
	afterImage    = regexp.MustCompile(`^[:@]\w`)
	beforeAddress = regexp.MustCompile(`([a-z0-9.-]+\.[a-z]+)/((v1/)?providers?/)?$`)
)

func (r *renamer) addressEdits(found *edits, text string) {
	lower := lowerASCII(text)
	for _, own := range r.sources {
		for start, end := range occurrences(lower, own.namespace+"/"+own.name) {
			before, after := lineAround(lower, start, end)
			host := beforeAddress.FindStringSubmatch(before)
			switch {
			case !isWholeName(text, start, end) || strings.HasSuffix(before, "."):
			case host == nil && (beforeImage.MatchString(before) || afterImage.MatchString(after)):
			case host == nil:
				// Without its host, local/NAME is likelier a path.
				if !strings.HasSuffix(before, "/") && own.namespace != "local" {
					found.replace(start, end, r.newSource(text[start:end]))
				}
			case !r.isRegistry(host[1]):
			case host[2] != "": // a link to the registry's page
				found.replace(end-len(own.name), end, r.newName)
			default:
				start -= len(host[0])
				found.replace(start, end, r.newSource(text[start:end]))
			}
		}
	}
}

func (r *renamer) isRegistry(host string) bool {
	for _, lit := range r.served {
		if strings.HasPrefix(stringValue(lit), host+"/") {
			return true
		}
	}
	return slices.Contains([]string{"terraform.local", "registry.terraform.io", "registry.opentofu.org", "search.opentofu.org"}, host)
}

// newSource gives the new form of one of this provider's addresses.
func (r *renamer) newSource(address string) string {
	switch {
	case !r.renamesProvider() && r.address == "":
		return address
	case r.address == "" || strings.HasPrefix(address, localNamespace+"/"):
		return path.Dir(address) + "/" + r.newName
	case strings.Count(address, "/") == 1:
		return strings.TrimPrefix(r.address, publicHost+"/")
	}
	return r.address
}

var (
	beforeName      = regexp.MustCompile(`((^|\W)provider\s+"|provider::|-provider-name[ =]"?|^\s*provider\s*=\s*|^layout: "|^page_title: .* - )$`)
	beforeMakeValue = regexp.MustCompile(`^(PROVIDER|PROVIDER_NAME|NAME)\s*[:?]?=\s*$`)
	beforeRepo      = regexp.MustCompile(`(://\S*|git@\S*|[a-z]\.(com|org|io|net|dev)/[\w.-]+/)$`)
	afterLocalName  = regexp.MustCompile(`^\s*=\s*\{[^{}]*?source\s*=\s*"([^"]+)"`)
)

// isNameInCode reports whether the bare name stands in a command, a file name or a fragment of HCL.
func (r *renamer) isNameInCode(text string, start, end int) bool {
	before, after := lineAround(text, start, end)
	if rest, isBinary := strings.CutSuffix(before, repoPrefix); isBinary {
		// The repository keeps its name.
		isRepo := beforeRepo.MatchString(rest) || slices.ContainsFunc(r.sources, func(own source) bool {
			return strings.HasSuffix(lowerASCII(rest), own.namespace+"/") && own.namespace != "local"
		})
		return !isRepo && (!inName(text, end) || text[end] == '_')
	}
	if !isWholeName(text, start, end) {
		return false
	}
	if entry := afterLocalName.FindStringSubmatch(text[end:min(len(text), end+500)]); entry != nil {
		return r.isOwnSource(entry[1])
	}
	return beforeName.MatchString(before) || beforeMakeValue.MatchString(before) && after == ""
}

var (
	beforeTitle    = regexp.MustCompile(`^(#+ |page_title: ")(terraform )?$`)
	beforeSubtitle = regexp.MustCompile(`^#+ terraform provider(:| for)? $`)
)

// isNameInProse reports whether lower-cased text speaks of "the NAME provider".
func (r *renamer) isNameInProse(lower string, start, end int) bool {
	before, after := lineAround(lower, start, end)
	if beforeSubtitle.MatchString(before) || !isEveryday(r.name) && strings.HasSuffix(before, "terraform provider ") {
		return true
	}
	rest, ok := strings.CutPrefix(strings.TrimPrefix(after, "`"), " provider")
	if !ok || inName(rest, 0) {
		return false
	}
	return !isEveryday(r.name) || strings.HasSuffix(before, "`") || beforeTitle.MatchString(before) && strings.Trim(rest, `"`) == ""
}

var fence = regexp.MustCompile("(?ms)^[ \t]*```[ \t]*(?:terraform|hcl|tf)[^\n]*\n(.*?)^[ \t]*```")

func (r *renamer) markdownEdits(text string) edits {
	var found edits
	done := 0
	for _, at := range fence.FindAllStringSubmatchIndex(text, -1) {
		found.include(done, r.textEdits(text[done:at[2]]))
		found.include(at[2], r.snippetEdits(text[at[2]:at[3]]))
		done = at[3]
	}
	found.include(done, r.textEdits(text[done:]))
	return found
}
