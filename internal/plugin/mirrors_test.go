package plugin

import (
	"os"
	"path/filepath"
	"testing"
)

func TestThePluginPathNeverHidesXDGSettings(t *testing.T) {
	for _, test := range []struct {
		system  string
		folders []string
		data    string
		want    string
	}{
		{"linux", nil, "", ".terraform.d/plugins"},
		{"darwin", nil, "", ".terraform.d/plugins"},
		{"linux", []string{"config/opentofu"}, "", ".local/share/terraform/plugins"},
		{"linux", []string{"config/opentofu"}, "data", "data/terraform/plugins"},
		{"darwin", []string{"config/opentofu"}, "data", "Library/Application Support/io.terraform/plugins"},
		{"darwin", []string{"config/opentofu", ".terraform.d"}, "", ".terraform.d/plugins"},
	} {
		home := t.TempDir()
		for _, folder := range test.folders {
			if err := os.MkdirAll(filepath.Join(home, folder), 0o755); err != nil {
				t.Fatal(err)
			}
		}
		env := map[string]string{"XDG_CONFIG_HOME": filepath.Join(home, "config")}
		if test.data != "" {
			env["XDG_DATA_HOME"] = filepath.Join(home, test.data)
		}
		got := unixRoot(test.system, home, func(name string) string { return env[name] })
		if got != filepath.Join(home, test.want) {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}
