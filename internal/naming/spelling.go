// Package naming says which names are legal, and how Terraform, Go and the environment each spell one.
package naming

import (
	"slices"
	"strings"
)

// RepositoryPrefix starts the name of a provider's repository, and of its binary.
const RepositoryPrefix = "terraform-provider-"

// Go writes these words in one case: DNSZone, not DnsZone.
var initialisms = strings.Fields(`acl api cidr cpu dns html http https id ip json sql ssh ssl tcp tls ttl udp uri url
	uuid vm vpc xml`)

// Words splits a name at its dashes and underscores.
func Words(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' })
}

// Exported turns dns-zone and dns_zone into DNSZone.
func Exported(name string) string {
	var b strings.Builder
	for _, word := range Words(name) {
		if slices.Contains(initialisms, word) {
			b.WriteString(strings.ToUpper(word))
		} else {
			b.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return b.String()
}

// Unexported turns dns_zone into dnsZone.
func Unexported(name string) string {
	words := Words(name)
	return words[0] + Exported(strings.Join(words[1:], "_"))
}

// Joined turns my-cloud into mycloud.
func Joined(name string) string { return strings.Join(Words(name), "") }

// Prose turns dns_zone into "dns zone".
func Prose(name string) string { return strings.Join(Words(name), " ") }

// Snake turns my-cloud into my_cloud.
func Snake(name string) string { return strings.ReplaceAll(name, "-", "_") }

// Env turns my-cloud into MY_CLOUD.
func Env(name string) string { return strings.ToUpper(Snake(name)) }
