package release

import "testing"

func TestATokenGoesOnlyToItsRepositorysHost(t *testing.T) {
	const enterprise = "git@git.example.com:acme/p.git"
	for _, c := range []struct {
		named, remote, api string
		path               string
		refused            bool
	}{
		{remote: "git@github.com:acme/p.git", path: "acme/p"},
		{remote: "https://user:token@GitHub.com/acme/p/", path: "acme/p"},
		{remote: "ssh://git@ssh.github.com:443/acme/p", path: "acme/p"},
		{remote: "/srv/acme/p", path: "acme/p"},
		{remote: "C:/src/acme/p", path: "acme/p"},
		{remote: enterprise, path: "acme/p", refused: true},
		{remote: "https://github.com.example.com/acme/p", path: "acme/p", refused: true},
		{remote: enterprise, named: "Acme/p", path: "Acme/p", refused: true},
		{remote: enterprise, api: "https://git.example.com/api/v3", path: "acme/p"},
		{remote: enterprise, named: "other/p", path: "other/p"},
		{remote: enterprise, named: "p"},
		{},
	} {
		found := findRepository(c.named, c.remote)
		if refused := found.checkHost(c.api) != nil; found.path != c.path || refused != c.refused {
			t.Errorf("%+v: got %+v, refused %v", c, found, refused)
		}
	}
}
