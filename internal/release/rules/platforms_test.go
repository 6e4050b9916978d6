package rules

import (
	"slices"
	"testing"

	"github.com/tfdev/tfdev/internal/plugin"
)

func TestJudgePlatforms(t *testing.T) {
	platforms, err := plugin.ParsePlatforms([]string{"solaris_amd64", "linux_s390x", "netbsd_amd64"})
	if err != nil {
		t.Fatal(err)
	}
	if problems := JudgePlatforms(platforms[:1]); problems != nil {
		t.Errorf("got %v for a listed platform", problems)
	}
	got := JudgePlatforms(platforms)
	if got.Err() != nil || len(got) != 1 || !slices.Equal(got[0].Objects, []string{"linux_s390x", "netbsd_amd64"}) {
		t.Errorf("got %+v", got)
	}
}
