package naming

import (
	"slices"
	"testing"
)

func TestSpellings(t *testing.T) {
	for name, want := range map[string][]string{
		"blog":      {"Blog", "blog", "blog", "BLOG"},
		"my-cloud":  {"MyCloud", "myCloud", "mycloud", "MY_CLOUD"},
		"dns_zone":  {"DNSZone", "dnsZone", "dnszone", "DNS_ZONE"},
		"zone_id_2": {"ZoneID2", "zoneID2", "zoneid2", "ZONE_ID_2"},
	} {
		got := []string{Exported(name), Unexported(name), Joined(name), Env(name)}
		if !slices.Equal(got, want) {
			t.Errorf("%s is spelt %q, want %q", name, got, want)
		}
	}
}
