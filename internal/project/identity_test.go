package project

import (
	"maps"
	"strings"
	"testing"
)

func TestAnIllegalNameGetsTheRule(t *testing.T) {
	const (
		stale   = "examples/provider/main.tf"
		refused = `"my_cloud" is not a legal provider name`
	)
	served := strings.ReplaceAll(blog, "acme/blog", "acme/my_cloud")
	typeName := strings.ReplaceAll(inhouseProvider, "inhouse", "my_cloud")
	respelt := strings.ReplaceAll(shopExample, "shop", "my-cloud")
	for name, c := range map[string]struct {
		files        files
		remote, want string
	}{
		"in the address":   {files: files{"main.go": served}, want: refused},
		"in the TypeName":  {files: files{"p/p.go": typeName}, want: refused},
		"in the module":    {files: files{"go.mod": "module example.com/terraform-provider-my_cloud"}, want: refused},
		"in the remote":    {files: files{stale: shopExample}, remote: "h:a/terraform-provider-my_cloud", want: refused},
		"a stale example":  {files: files{"main.go": served, stale: shopExample}, want: refused},
		"a stale module":   {files: files{"main.go": served, "go.mod": "module terraform-provider-old"}, want: refused},
		"a stale part":     {files: files{"main.go": served, "go.mod": "module terraform-provider-cloud"}, want: refused},
		"a longer remote":  {files: files{stale: shopExample}, remote: "h:a/terraform-provider-shop_v2", want: "shop"},
		"a legal spelling": {files: files{"main.go": served, stale: respelt}, want: "my-cloud"},
		"the setting":      {files: files{"main.go": served, "tfdev.yaml": "name: cloudy"}, want: "cloudy"},
		"a legal address":  {files: files{"main.go": blog}, remote: "h:a/terraform-provider-my_cloud", want: "blog"},
	} {
		t.Run(name, func(t *testing.T) {
			all := files{"go.mod": "module x", "main.go": anonymous}
			maps.Copy(all, c.files)
			top := all.write(t)
			if c.remote != "" {
				addRemote(t, top, c.remote)
			}
			p, err := Load(top, nil)
			if err != nil && err.Error() != c.want || err == nil && p.Name != c.want {
				t.Errorf("got %v and %v, want %s", p, err, c.want)
			}
		})
	}
}
