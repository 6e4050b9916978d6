package probe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A Care is why an argument may not be given just any value. It is told from names and values, so it errs
// on the side of leaving an argument alone.
type Care int

// The cares.
const (
	// Free takes any value.
	Free Care = iota
	// Name is never empty, and always unique.
	Name
	// Secret is never emptied or removed.
	Secret
	// Reference names another object or a file.
	Reference
	// Address is a URL, a host, a port or an e-mail address.
	Address
	// Amount may cost money.
	Amount
	// Access is only ever narrowed.
	Access
	// Keeping is retention, or protection from deletion. It is never turned on or raised.
	Keeping
)

var whyLeftAlone = map[Care]string{
	Free:      "tfdev cannot invent a value for it",
	Name:      "tfdev cannot invent a value for it",
	Secret:    "it is a secret that tfdev cannot invent",
	Reference: "it refers to something else, and tfdev invents no reference",
	Address:   "tfdev invents no URL, host, port or e-mail address",
	Amount:    "another value may cost more",
	Access:    "another value may open access",
	Keeping:   "another value may keep the object or its data from being deleted",
}

// words matches names that have one of these words, between underscores. Each may be a pattern.
func words(list string) *regexp.Regexp {
	return regexp.MustCompile(`(^|_)(` + strings.Join(strings.Fields(list), "|") + `)s?(_|$)`)
}

// lastWords matches names that end with one.
func lastWords(list string) *regexp.Regexp {
	return regexp.MustCompile(`(^|_)(` + strings.Join(strings.Fields(list), "|") + `)s?$`)
}

var (
	// opening and closing are the switches that give access when they are on, and those that take it away.
	opening = words(`public(ly)? visible anonymous guest admin superuser root privileged insecure unsafe allow(ed)?
		open shared? expose[d]? external internet can includes_all all trust(ed)? bypass cors sudo accessible`)
	closing = words(`private restrict(ed)? require[d]? enforce[d]? verify secure encrypt(ed|ion)? tls ssl https mfa 2fa
		auth(entication)? prohibit deny block(ed)? read_?only hidden internal confidential firewall`)
	granting = words(`visibility access acl permission privilege role scope grant polic(y|ie) principal action unit right
		capabilit(y|ie) effect ingress egress allowlist whitelist security auth(orization)? permitted mode_bits`)
	denying = words(`deny denied block(ed|list)? blacklist exclude[d]? exclusion forbid(den)? not`)
	// filtering names the lists of networks that may connect. With none, an API mostly lets in everyone.
	filtering = words(`ip ipv[46] range filter source client`)
	network   = regexp.MustCompile(`(?i)^([\d.]{7,}|[\da-f]*:[\da-f:]+)(/\d+)?$`)
	// negating turns a switch around, as in skip_verify.
	negating = regexp.MustCompile(`(^|_)(skip|disabled?|no|ignore|without)(_|$)`)

	keeping = words(`retention retain(ed)? protect(ed|ion)? prevent lock(ed)? immutable hold keep preserve backup snapshot
		archived? versioning worm soft_delete recovery abandon`)
	// deleting are the switches that must be on for a Delete to work.
	deleting = words(`force destroy delet(e|able|ion) purge terminat(e|ion)`)

	sizing = words(`size count tier plan sku class flavou?r capacity replica node instance machine cpu core memory ram
		disk storage iop throughput bandwidth gb mb tb quantity amount shard worker seat edition accelerator gpu`)
	// costly are the switches that are paid for.
	costly = words(`multi_?(az|zone|region) ha high_availability renew(al)? premium dedicated enterprise redundan(t|cy)
		paid autoscal(e|ing)`)
	limiting = words(`max(imum)? limit quota cap budget`)
	// opaque numbers are labels, and measure nothing.
	opaque       = words(`serial sequence seed nonce salt checksum hash fingerprint number code ref tag marker cookie big`)
	opaqueByWord = regexp.MustCompile(`(?i)\b(64[- ]?bit|int64|opaque|arbitrary)\b`)

	addressing = words(`url uri href link website homepage endpoint host(name)? domain fqdn server nameserver master
		e?mail recipient phone ip ipv[46] cidr address(es)? addr port webhook callback redirect proxy origin`)
	referring = lastWords(`id arn uid uuid guid urn path file dir(ectory)? folder source target destination image
		template branch`)
	// holders are the things that other objects belong to, or are given to.
	holders = strings.Fields(`owner org organization organisation parent project account tenant namespace user username
		team group member repo repository repositorie assignee reviewer collaborator network subnet vpc bucket cluster`)

	mailOrURL = regexp.MustCompile(`://|\S@\S`)
	hostLike  = regexp.MustCompile(`(?i)^(([\w*-]+\.)+[a-z]{2,}\.?|localhost|(\d+\.){3}\d+|[\da-f]*:[\da-f]*:[\da-f:]*)` +
		`([:/]\d+)?$`)
	uuidLike = regexp.MustCompile(`(?i)^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$`)
)

// careOf judges an argument by its dotted name, its field and its present value.
func (s *Seed) careOf(argument string, f *Field, present cty.Value) Care {
	texts := textsIn(present)
	isSecret := func(text string) bool { return s.expressions[text] != "" }
	isMap := f.Type.IsMapType() || len(f.Fields) > 0
	isSwitch := f.Type == cty.Bool
	switch {
	case slices.Contains(s.Names, argument):
		return Name
	case s.refers[argument] && !isMap && !granting.MatchString(f.Name):
		return Reference
	case s.Fields.IsSecret(argument), !isMap && slices.ContainsFunc(texts, isSecret):
		return Secret
	case keeping.MatchString(f.Name), deleting.MatchString(f.Name):
		return Keeping
	case isSwitch && (opening.MatchString(f.Name) || closing.MatchString(f.Name) || granting.MatchString(f.Name)):
		return Access
	case !isSwitch && (granting.MatchString(f.Name) || opening.MatchString(f.Name) && f.Type.IsCollectionType()):
		return Access
	case isFilter(f, texts):
		return Access
	case isSwitch && costly.MatchString(f.Name):
		return Amount
	case isSwitch:
		return Free
	case addressing.MatchString(f.Name), !isMap && slices.ContainsFunc(texts, isAddress):
		return Address
	case len(f.Fields) > 0:
		return Free
	case referring.MatchString(f.Name), s.namesAnother(f.Name), !isMap && slices.ContainsFunc(texts, uuidLike.MatchString):
		return Reference
	case f.itemType() == cty.Number && !isOpaque(f, present), sizing.MatchString(f.Name):
		return Amount
	}
	return Free
}

// isFilter reports whether an argument may say which networks are let in.
func isFilter(f *Field, texts []string) bool {
	isRange := func(text string) bool { return network.MatchString(text) && strings.Contains(text, "/") }
	mayHoldNetworks := f.isSequence() && (len(texts) == 0 || slices.ContainsFunc(texts, network.MatchString))
	return strings.Contains(f.Name, "cidr") || len(f.Fields) == 0 && slices.ContainsFunc(texts, isRange) ||
		mayHoldNetworks && f.itemType() == cty.String && filtering.MatchString(f.Name)
}

func isAddress(text string) bool { return mailOrURL.MatchString(text) || hostLike.MatchString(text) }

// isOpaque reports whether a number is sure to be no amount, so that a huge one costs nothing.
func isOpaque(f *Field, present cty.Value) bool {
	const digitsOfNoAmount = 16
	saysSo := opaque.MatchString(f.Name) || opaqueByWord.MatchString(f.Description)
	measures := sizing.MatchString(f.Name) || limiting.MatchString(f.Name) || strings.HasPrefix(f.Name, "number_of")
	return !measures && (saysSo || len(textOf(present)) >= digitsOfNoAmount)
}

// inherited returns the care of an argument inside a block. All that is in a firewall rule is about access.
func inherited(outer, own Care) Care {
	if (outer == Access || outer == Keeping) && own != Secret && own != Reference {
		return outer
	}
	return own
}

// safeSwitch returns the position of a switch that opens and keeps nothing. It is null if the name does not tell.
func safeSwitch(name string) cty.Value {
	var on bool
	switch {
	case keeping.MatchString(name):
		on = false
	case deleting.MatchString(name):
		on = true
	case opening.MatchString(name):
		on = false
	case closing.MatchString(name):
		on = true
	case granting.MatchString(name):
		on = false
	default:
		return Unset
	}
	return cty.BoolVal(on != negating.MatchString(name))
}

// narrowWords are the usual values of an argument about access, from the narrowest up.
var narrowWords = [][]string{
	{"private", "none", "deny", "closed", "secret", "disabled", "hidden"},
	{"read", "readonly", "read-only", "read_only", "reader", "viewer", "pull", "limited", "internal", "restricted"},
}

// isNarrower reports whether a word surely gives no more access than the present one, which may be empty.
func isNarrower(word, present string) bool {
	rank := func(word string) int {
		i := slices.IndexFunc(narrowWords, func(same []string) bool { return slices.Contains(same, strings.ToLower(word)) })
		if i < 0 {
			return len(narrowWords)
		}
		return i
	}
	return rank(word) == 0 && present == "" || present != "" && rank(word) < rank(present)
}

var lasting = words(`validity lifetime lifespan expir(y|e|ation) ttl duration lease`)

// EndsAtOnce reports whether a value is a lifetime of zero, with which an object is rightly gone or due again.
func (a *Argument) EndsAtOnce(value cty.Value) bool {
	return lasting.MatchString(a.Field.Name) && textOf(value) == "0"
}

// IsAddress reports whether an argument is named or written like one, whatever other care it has.
func (a *Argument) IsAddress() bool {
	return addressing.MatchString(a.Field.Name) || slices.ContainsFunc(textsIn(a.Present()), isAddress)
}
