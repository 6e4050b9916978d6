package importer

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// learnFromErrors finds the object that each error in these files is about, and corrects its choices.
func learnFromErrors(objects []*object, files map[string][]byte, all []engine.Diagnostic) map[*object]blockFault {
	byAddress, parsed := map[string]*object{}, map[string]*hcl.File{}
	for _, o := range objects {
		byAddress[o.address()] = o
	}
	texts, blamed := map[*object]string{}, map[*object][]string{}
	problems := map[*object]*report.Problem{}
	for _, d := range all {
		if d.Severity != tfjson.DiagnosticSeverityError {
			continue
		}
		address, key := d.Address, ""
		if d.Range != nil {
			if parsed[d.Range.Filename] == nil {
				parsed[d.Range.Filename], _ = hclsyntax.ParseConfig(files[d.Range.Filename], "", hcl.InitialPos)
			}
			if at, inside := placeOf(parsed[d.Range.Filename], hcl.Pos{Byte: d.Range.Start.Byte}); at != "" {
				address, key = at, inside
			}
		}
		if o := byAddress[address]; o != nil {
			texts[o] += " " + d.Summary + " " + d.Detail
			blamed[o] = append(blamed[o], key)
			problems[o] = &report.Problem{
				What:   "no configuration that tfdev could write is valid: " + d.Summary,
				Detail: d.Detail,
			}
		}
	}
	faults := map[*object]blockFault{}
	for o, problem := range problems {
		faults[o] = blockFault{problem: problem, corrected: o.learnFromError(texts[o], blamed[o])}
	}
	return faults
}

// placeOf returns the resource at a position, and the argument there as a key.
func placeOf(file *hcl.File, at hcl.Pos) (address, key string) {
	blocks := file.BlocksAtPos(at)
	if len(blocks) == 0 || blocks[0].Type != "resource" {
		return "", ""
	}
	var names []string
	for _, block := range blocks[1:] {
		names = append(names, block.Type)
	}
	if attribute := file.AttributeAtPos(at); attribute != nil {
		names = append(names, attribute.Name)
	}
	return strings.Join(blocks[0].Labels, "."), strings.Join(names, ".")
}

// These read the words of the SDKs' validators.
var (
	word = regexp.MustCompile(`\w+`)
	// tooFew takes "one of", but not "only one of".
	tooFew = regexp.MustCompile(`(?i)(^|[^y] )(one|all) of .* must be specified|No attribute specified|At least one|` +
		`must be specified when|must be configured together|Missing (required argument|Attribute Configuration)`)
	tooMany = regexp.MustCompile(`(?i)conflict|only one of|cannot be (specified|configured)|` +
		`\d+ attributes specified|Invalid Attribute Combination`)
)

// learnFromError adds the most telling argument that the provider asks for, or else takes out the least telling
// one that it refuses. blamed are the arguments that the errors point at.
func (o *object) learnFromError(text string, blamed []string) (corrected bool) {
	words := word.FindAllString(text, -1)
	mentioned := func(key string) bool { return slices.Contains(words, key[strings.LastIndex(key, ".")+1:]) }
	if tooFew.MatchString(text) {
		for _, key := range slices.Backward(leastTellingFirst(o.omitted)) {
			if mentioned(key) && !o.refused[key] {
				o.needed[key] = true
				return true
			}
		}
	}
	conflict := tooMany.MatchString(text)
	for _, key := range leastTellingFirst(o.written) {
		if slices.Contains(blamed, key) || conflict && mentioned(key) {
			o.refused[key] = true
			return true
		}
	}
	return false
}

// leastTellingFirst sorts the arguments' keys. Of two that weigh the same, the later name comes first.
func leastTellingFirst(arguments map[string]argument) []string {
	return slices.SortedFunc(maps.Keys(arguments), func(a, b string) int {
		return cmp.Or(arguments[a].weight()-arguments[b].weight(), strings.Compare(b, a))
	})
}

// weight is how much an argument tells a reader. Each test outranks all those after it.
func (a argument) weight() (weight int) {
	if !tfstate.Zero(a.value) {
		weight += 4
	}
	if !a.Deprecated {
		weight += 2
	}
	if !a.Computed {
		weight++
	}
	return weight
}
