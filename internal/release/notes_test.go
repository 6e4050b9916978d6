package release

import "testing"

func TestChangelogEntry(t *testing.T) {
	const changelog = "# Changelog\n" +
		"## [1.2.10] - 2026-01-02\nten\n### Fixed\n```\n# not a heading\n```\n" +
		"### [1.2.1](compare/v1.2.0...v1.2.1)\none\n### Added\nmore\n" +
		"## v1.2.0-rc.1 (June 1)\ncandidate\n" +
		"## 1.2.0\nzero\n" +
		"## Older\nrest\n"
	for version, want := range map[string]string{
		"1.2.10":     "ten\n### Fixed\n```\n# not a heading\n```\n",
		"1.2.1":      "one\n### Added\nmore\n",
		"1.2.0-rc.1": "candidate\n",
		"1.2.0":      "zero\n",
		"2.0.0":      "",
	} {
		if got := changelogEntry(changelog, version); got != want {
			t.Errorf("%s: got %q, want %q", version, got, want)
		}
	}
}
