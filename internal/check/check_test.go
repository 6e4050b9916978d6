package check

import (
	"context"
	"testing"

	"github.com/tfdev/tfdev/internal/check/deep"
)

func TestPicks(t *testing.T) {
	const name = "examples/resources/acme_dns_zone"
	for glob, want := range map[string]bool{
		"*": true, "acme_dns_*": true, "resources/*": true, "./examples/resources/acme_dns_zone/": true,
		"acme_dns": false, "data-sources/*": false, "examples/acme_dns_zone": false,
	} {
		if got := picks(glob, name); got != want {
			t.Errorf("%s: got %t", glob, got)
		}
	}
}

func TestALargeDeepCheckNeedsAYes(t *testing.T) {
	answer := func(yes bool) Options {
		return Options{Confirm: func(context.Context, string, []string) bool { return yes }}
	}
	for name, c := range map[string]struct {
		opts    Options
		objects int
		goesOn  bool
	}{
		"at the limit": {Options{}, MostUnasked, true},
		"past it":      {Options{}, MostUnasked + 1, false},
		"with --yes":   {Options{Yes: true}, MostUnasked + 1, true},
		"agreed":       {answer(true), MostUnasked + 1, true},
		"declined":     {answer(false), MostUnasked + 1, false},
	} {
		if err := c.opts.approve(t.Context(), deep.Outline{Objects: c.objects}); (err == nil) != c.goesOn {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
