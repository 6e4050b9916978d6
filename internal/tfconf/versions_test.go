package tfconf

import (
	"strings"
	"testing"

	"github.com/hashicorp/go-version"
)

func TestEngineVersions(t *testing.T) {
	required := func(constraint string) string { return `terraform { required_version = "` + constraint + `" }` }
	const language = "language {\n compatible_with { opentofu = \"< 1.14\" }\n}"
	for _, test := range []struct {
		files files
		tofu  bool
		want  string
	}{
		{files{"a.tf": required(">= 1.14")}, false, "1.14.0"},
		{files{"a.tf": required(">= 1.14")}, true, "1.12.6 1.14.0"},
		{files{"a.tf": required("~> 1.11.0")}, true, "1.11.5 1.12.6 1.14.0"},
		{files{"a.tofu": required("~> 1.11.0")}, true, "1.11.5"},
		{files{"a.tofu.json": `{"terraform": {"required_version": ">= 1.14"}}`}, true, "1.14.0"},
		{files{"a.tf": `module "m" { source = "./m" }`, "m/a.tf": language}, true, "1.12.6"},
	} {
		versions := test.files.load(t, Options{Tofu: test.tofu}).EngineVersions()
		var admitted []string
		for _, v := range []string{"1.9.0", "1.11.5", "1.12.6", "1.14.0"} {
			if versions.Admit(version.Must(version.NewVersion(v))) {
				admitted = append(admitted, v)
			}
		}
		if got := strings.Join(admitted, " "); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}
