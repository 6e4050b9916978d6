package importer

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

var linkSchemas = func() map[string]*tfjson.Schema {
	block := &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{
		"id":           {Computed: true},
		"name":         {Required: true},
		"display_name": {Optional: true},
		"bucket":       {Optional: true},
		"token":        {Optional: true, Sensitive: true},
	}}
	schemas := map[string]*tfjson.Schema{}
	const types = "org user team repository hook policy network_v2 user_group security_group bucket bucket_acl"
	for _, name := range strings.Fields(types) {
		schemas[name] = &tfjson.Schema{Block: block}
	}
	return schemas
}()

// described makes an object from its type, its import id, and its values as NAME=VALUE.
func described(text string) *object {
	fields := strings.Fields(text)
	o := &object{request: request{Type: fields[0], ID: fields[1], Name: "x"}, values: map[string]any{}}
	for _, field := range fields[2:] {
		name, value, _ := strings.Cut(field, "=")
		o.values[name] = value
	}
	return o
}

func TestWhatIsLinked(t *testing.T) {
	var objects []*object
	for _, text := range []string{
		"org acme id=1 name=acme display_name=acme",
		"user ada id=2 name=ada",
		"team ada id=t-1 name=ada",
		"team t-2 id=t-2 name=core",
		"repository acme/api id=3 name=api",
		"policy admin id=admin name=admin",
		"policy read-only id=read-only name=read-only",
		"network_v2 default id=n-1 name=default",
		"user_group web id=g-1 name=web",
		"bucket logs id=logs bucket=logs",
		"bucket_acl logs id=logs bucket=logs",
		"hook abc id=4 token=abc",
		"user 7 id=u-7 name=7",
		"hook same id=same", "team same id=same",
	} {
		objects = append(objects, described(text))
	}
	listed := described("team - id=t-9 name=ops")
	listed.ID = ""
	listed.identity = cty.ObjectVal(map[string]cty.Value{"org": cty.StringVal("acme"), "name": cty.StringVal("ops")})

	const byChance = "nothing but its value says that it means "
	for _, c := range []struct{ from, argument, value, want string }{
		{"hook h", "anything", "t-1", "team.id"},
		{"hook h", "organization", "acme", "org.name"},
		{"hook h", "org_name", "acme", "org.name"},
		{"hook h", "owner", "acme", "org.name"},
		{"hook h", "username", "acme", "org.name"},
		{"hook h", "users", "ada", "user.name"},
		{"hook h", "team_names", "ada", "team.name"},
		{"hook h", "nic.network.name", "default", "network_v2.name"},
		{"hook h", "groups", "web", "user_group.name"},
		{"hook h", "policies", "admin", "policy.id"},
		{"hook h", "grant", "read-only", "policy.id"},
		{"org o", "parent", "acme", "org.name"},
		{"bucket_acl logs", "bucket", "logs", "bucket.id"},
		// One part of an import id needs the others.
		{"hook h owner=acme", "repo", "api", "repository.name"},
		{"hook acme/api/1", "repo", "api", "repository.name"},
		{"hook h owner=acme", "team", "ops", "team.name"},
		{"hook h owner=other", "repo", "api", ""},
		{"hook h", "team", "ops", ""},
		// Coincidences.
		{"hook h", "network_mode", "default", byChance + "network_v2.x"},
		{"hook h", "security_group", "web", byChance + "user_group.x"},
		{"hook h", "permission", "admin", byChance + "policy.x"},
		{"hook h", "parent", "acme", byChance + "org.x"},
		{"hook h", "name", "acme", ""},
		{"hook h", "description", "read-only", ""},
		{"hook h", "team", "core", ""},
		{"team t", "hook", "abc", ""},
		{"hook h", "members", "ada", "it may mean user.x or team.x"},
		{"org o", "anything", "same", "it may mean hook.x or team.x"},
		{"hook h", "user", "7", "it is too plain to be sure that it means user.x"},
	} {
		from := described(c.from)
		l := newLinker(append([]*object{listed}, objects...), linkSchemas)
		target, got := l.target(from, c.argument, c.value)
		if target != nil {
			got = target.of.Type + "." + target.attribute
		}
		if got != c.want {
			t.Errorf("%s with %s = %s: got %q, want %q", c.from, c.argument, c.value, got, c.want)
		}
	}
}

// However objects refer to each other, the links have no cycle, and every other reference is listed.
func TestLinksNeverFormACycle(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		var objects []*object
		for i := range 2 + random.IntN(8) {
			objects = append(objects, described(fmt.Sprintf("team n%d id=id-%[1]d name=n%[1]d", i)))
		}
		l, references := newLinker(objects, linkSchemas), 0
		for range 20 {
			from, to := objects[random.IntN(len(objects))], objects[random.IntN(len(objects))]
			if from != to {
				l.link(from, "peer", []string{to.id(), to.ID}[random.IntN(2)])
				references++
			}
		}
		// An order exists in which each comes after all that it refers to.
		placed := map[*object]bool{}
		for range objects {
			for _, o := range objects {
				placed[o] = true
				for _, target := range l.refersTo[o] {
					placed[o] = placed[o] && placed[target]
				}
			}
		}
		for _, o := range objects {
			if !placed[o] || l.count+len(l.literal) != references {
				t.Fatalf("%d links and %d literals of %d references, with %s placed: %v",
					l.count, len(l.literal), references, o.ID, placed[o])
			}
		}
	}
}
