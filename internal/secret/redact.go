package secret

import (
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// These match names in the form that squash gives.
var (
	// likelyLabel mostly names a credential, and maybeLabel often does. Neither is sure enough for Labelled,
	// whose values are masked wherever they come up.
	likelyLabel = regexp.MustCompile(
		`^(pass|pw|pwd|pin|otp|totp)$|(credentials?|passwords|secrets|tokens|apikeys|passcode|assertion|jwt)$`)
	maybeLabel  = regexp.MustCompile(`^(sig|sid|code)$|(key|auth|signature|session|sessionid|verifier)$`)
	codeLabel   = regexp.MustCompile(`^(pin|otp|totp|passcode)$`)
	headerLabel = regexp.MustCompile(`auth|token|secret|key|passw|cookie|signature|credential|session|otp|jwt`)
)

var (
	startLine = regexp.MustCompile(`(?m)^(?:[A-Z]+ \S+ HTTP/\d|HTTP/\d)`)
	// headerName tells a header from a word of a sentence, where there is no request around it.
	headerName = regexp.MustCompile(`^(?:[A-Z]\w*-[\w-]+|(?i:x-[\w-]+|authorization|cookie|set-cookie))$`)

	// In each of these, the one group that matches is what to mask.
	delimited = regexp.MustCompile(
		`^(?:"((?:\\"|[^"])*)"|\\"((?:.*?[^\\])??)\\"|'([^']*)'|\[((?:"(?:\\"|[^"])*"|[^\]"])*)\])`)
	restOfLine = regexp.MustCompile(`^(?:(?:Basic|Bearer|Digest|OAuth|[Tt]oken) )?([^\r\n]+)`)
	word       = regexp.MustCompile(`^([^\s&"'\\<]+)`)
	number     = regexp.MustCompile(`^(\d+)\b`)
	shapes     = []*regexp.Regexp{
		regexp.MustCompile(`://[^\s/:@"]*:([^\s/"]+)@`),
		regexp.MustCompile(`://([\w.~%-]{16,})@`),
		regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.+?)(?:-----END|$)`),
		regexp.MustCompile(`\b(eyJ[\w-]{8,}\.[\w-]+\.[\w-]*)`),
	}

	// These have a name, and then its value: an XML element, and a part of a multipart form.
	namedValues = []*regexp.Regexp{
		regexp.MustCompile(`<(?:\w+:)?([\w-]+)(?: [^<>]*)?>(<!\[CDATA\[.*?\]\]>|[^<]+)</`),
		regexp.MustCompile(`form-data; name="([\w-]+)"\r?\n(?:.+\n)*?\r?\n([^\r\n]+)`),
	}
)

// Redact masks what has the place or the shape of a credential in an HTTP request or response: in a header,
// a URL or a body. It needs no value to be known, and changes nothing but this text.
func Redact(text string) string {
	for _, shape := range shapes {
		text = maskGroup(text, shape, func([]string) bool { return true })
	}
	for _, named := range namedValues {
		text = maskGroup(text, named, func(match []string) bool { return isCredential(match[1], match[2]) })
	}
	return redactLabelled(text)
}

// maskGroup masks the last group of each match that is picked.
func maskGroup(text string, re *regexp.Regexp, picked func(match []string) bool) string {
	return re.ReplaceAllStringFunc(text, func(found string) string {
		at := re.FindStringSubmatchIndex(found)
		if at == nil || !picked(re.FindStringSubmatch(found)) {
			return found
		}
		return found[:at[len(at)-2]] + report.Masked + found[at[len(at)-1]:]
	})
}

func redactLabelled(text string) string {
	var out strings.Builder
	isHTTP, copied := startLine.MatchString(text), 0
	for _, at := range label.FindAllStringSubmatchIndex(text, -1) {
		if at[0] < copied {
			continue
		}
		p := pair{before: text[:at[0]], name: text[at[2]:at[3]], sign: text[at[4]-1], after: text[at[1]:]}
		if start, end := p.secretPart(isHTTP); start < end {
			out.WriteString(text[copied:at[1]+start] + report.Masked)
			copied = at[1] + end
		}
	}
	return out.String() + text[copied:]
}

// A pair is a name in a text, with the colon or equals sign that sets its value off.
type pair struct {
	before, name, after string
	sign                byte
}

// secretPart returns where the text after the sign has a credential. isHTTP says that the text is a whole message.
func (p pair) secretPart(isHTTP bool) (start, end int) {
	// Go's JSON writes the & of a URL as \u0026.
	name, afterAmpersand := strings.CutPrefix(p.name, "u0026")
	startsLine := p.before == "" || strings.HasSuffix(p.before, "\n")
	isHeader := isSecretHeader(name) && (headerName.MatchString(name) || isHTTP && startsLine && p.sign == ':')

	if start, end, ok := group(delimited, p.after); ok {
		value := p.after[start:end]
		if isHeader || isCredential(name, value) && strings.TrimSpace(value) != "" {
			return start, end
		}
		return 0, 0
	}
	if isHeader && p.sign == ':' {
		start, end, _ = group(restOfLine, p.after)
		return start, end
	}
	if start, end, ok := group(number, p.after); ok && codeLabel.MatchString(squashed(name)) {
		return start, end
	}
	start, end, _ = group(word, p.after)
	inQuery := p.sign == '=' && (afterAmpersand || strings.HasPrefix(p.after[end:], "&") ||
		strings.HasSuffix(p.before, "?") || strings.HasSuffix(p.before, "&") || strings.HasSuffix(p.before, "&amp;"))
	// A usual name is left to Labelled, as a known secret may go on past the end of this word.
	mayBeSecret := likelyLabel.MatchString(squashed(name)) || maybeLabel.MatchString(squashed(name))
	if isHeader || mayBeSecret && (inQuery || looksRandom(p.after[start:end])) {
		return start, end
	}
	return 0, 0
}

// group returns where the one group that matched is.
func group(re *regexp.Regexp, text string) (start, end int, ok bool) {
	at := re.FindStringSubmatchIndex(text)
	for i := 2; i < len(at); i += 2 {
		if at[i] >= 0 {
			return at[i], at[i+1], true
		}
	}
	return 0, 0, false
}

func squashed(name string) string { return strings.ToLower(squash.Replace(name)) }

func isSecretHeader(name string) bool {
	// WWW-Authenticate only says what the server wants.
	return headerLabel.MatchString(squashed(name)) && !strings.HasSuffix(squashed(name), "authenticate")
}

func isCredential(name, value string) bool {
	name = squashed(name)
	return usualLabel.MatchString(name) || likelyLabel.MatchString(name) ||
		maybeLabel.MatchString(name) && looksRandom(value)
}

var randomText = regexp.MustCompile(`^[\w+=.%~-][\w+/=.%~-]{15,}$`)

func looksRandom(value string) bool {
	return randomText.MatchString(value) && strings.ContainsAny(value, "0123456789")
}
