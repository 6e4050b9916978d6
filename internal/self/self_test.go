package self

import (
	"runtime/debug"
	"testing"
)

func TestOnlyAReleaseHasATag(t *testing.T) {
	for version, want := range map[string]string{
		"1.2.3":                              "v1.2.3",
		"v1.2.3-rc.1":                        "v1.2.3-rc.1",
		"v1.2.3+dirty":                       "",
		"1.2.3-SNAPSHOT-0ac9c92":             "",
		"v0.0.0-20260102030405-0123456789ab": "",
		"v1":                                 "",
		unknown:                              "",
	} {
		if got := tagOf(version); got != want {
			t.Errorf("%s: got %q, want %q", version, got, want)
		}
	}
}

func TestALibraryHasItsOwnVersion(t *testing.T) {
	library := &debug.Module{Path: modulePath, Version: "v1.2.3"}
	info := &debug.BuildInfo{Main: debug.Module{Path: "example.com/other", Version: "v9.0.0"}}
	info.Deps = []*debug.Module{library}
	if got := versionIn(info); got != "v1.2.3" {
		t.Errorf("got %s", got)
	}
	library.Replace = &debug.Module{Path: "../tfdev"}
	if got := versionIn(info); got != unknown {
		t.Errorf("got %s for a replaced module", got)
	}
}
