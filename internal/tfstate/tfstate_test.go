package tfstate

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

const sample = `{
  "version": 4, "lineage": "l", "serial": 7,
  "outputs": {"key": {"value": ["out"], "sensitive": true}, "plain": {"value": "shown"}},
  "resources": [
    {"mode": "data", "type": "p_user", "name": "me", "provider": "provider[\"example.com/a/p\"]", "instances": [
      {"attributes": {"token": "read"}, "sensitive_attributes": [[{"type": "get_attr", "value": "token"}]]}
    ]},
    {"mode": "managed", "type": "p_db", "name": "a", "provider": "provider[\"example.com/a/p\"]", "instances": [
      {"deposed": "d1", "attributes": {"id": "old"}},
      {"attributes": {"id": 9007199254740993, "users": [{"pw": "first"}, {"pw": "second"}]}, "private": "cA==",
       "sensitive_attributes": [[
         {"type": "get_attr", "value": "users"},
         {"type": "index", "value": {"value": 1, "type": "number"}},
         {"type": "get_attr", "value": "pw"}
       ]]},
      {"deposed": "d2", "attributes": {"id": "older"}}
    ]},
    {"mode": "managed", "type": "p_db", "name": "n", "provider": "provider[\"example.com/a/p\"].eu", "instances": [
      {"index_key": 0, "status": "tainted", "dependencies": ["p_db.a"], "attributes": {"id": "n0"}}
    ]},
    {"module": "module.m[1]", "mode": "managed", "type": "p_db", "name": "k",
     "provider": "module.m.provider[\"example.com/a/p\"]", "instances": [{"index_key": "a\"${b}"}]},
    {"mode": "managed", "type": "p_db", "name": "each", "instances": [
      {"provider": "provider[\"example.com/a/p\"].zone[\"x\"]"}
    ]}
  ]
}`

func parse(t *testing.T, raw string) *State {
	t.Helper()
	state, err := Parse([]byte(raw))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestAddressesAndAliases(t *testing.T) {
	state := parse(t, sample)
	if address := state.Data[0].Address; address != "data.p_user.me" {
		t.Errorf("the data source is at %s", address)
	}
	if state.Lineage != "l" || state.Serial != 7 || len(state.Objects) != 6 || len(state.Data) != 1 {
		t.Fatalf("got %+v", state)
	}
	for _, c := range []struct{ address, resource, alias, id string }{
		{"p_db.a", "p_db.a", "", "9007199254740993"},
		{"p_db.n[0]", "p_db.n", "eu", "n0"},
		{`module.m[1].p_db.k["a\"$${b}"]`, "module.m[1].p_db.k", "module.m.", ""},
		{"p_db.each", "p_db.each", `zone["x"]`, ""},
	} {
		o := state.Find(c.address)
		if o == nil {
			t.Fatalf("%s is not among %v", c.address, Addresses(state.Objects))
		}
		if o.Resource() != c.resource || o.Alias != c.alias || o.ID() != c.id || o.Provider.String() != "example.com/a/p" {
			t.Errorf("%s: got %s, alias %q, id %q, of %s", c.address, o.Resource(), o.Alias, o.ID(), o.Provider)
		}
	}
}

func TestFindGivesADeposedObjectOnlyAlone(t *testing.T) {
	state := parse(t, sample)
	if found := state.Find("p_db.a"); found.Deposed != "" {
		t.Errorf("got the deposed %s beside a live object", found.Deposed)
	}
	state.Objects = state.Objects[:1]
	if found := state.Find("p_db.a"); found == nil || found.Deposed != "d1" {
		t.Errorf("got %+v, want the deposed object", found)
	}
}

func TestParseOfWhatIsNoState(t *testing.T) {
	if state := parse(t, " \n"); len(state.Raw)+len(state.Objects) != 0 {
		t.Errorf("an empty file gave %+v", state)
	}
	if _, err := Parse([]byte(`{"encrypted_data": "eA=="}`)); !errors.Is(err, ErrEncrypted) {
		t.Errorf("an encrypted state gave %v", err)
	}
	const badInstance = `{"version": 4, "resources": [{"instances": [1]}]}`
	for _, raw := range []string{`{"version": 3}`, `{}`, sample[:200], badInstance} {
		if _, err := Parse([]byte(raw)); err == nil {
			t.Errorf("%s was taken for a state", raw)
		}
	}
}

func TestSecrets(t *testing.T) {
	state := parse(t, sample)
	if got := slices.Sorted(slices.Values(state.Secrets())); !slices.Equal(got, []string{"out", "read", "second"}) {
		t.Errorf("got %q", got)
	}
	if o := state.Find("p_db.a"); !o.Sensitive("users") || o.Sensitive("id") {
		t.Errorf("users is sensitive: %v, and id: %v", o.Sensitive("users"), o.Sensitive("id"))
	}
}

func TestCompose(t *testing.T) {
	state := parse(t, sample)
	objects := append(state.Objects, state.Find("p_db.n[0]").Detached("copy"))
	raw, err := Compose(slices.Concat(objects, state.Data))
	if err != nil {
		t.Fatal(err)
	}
	again := parse(t, string(raw))
	if !slices.Equal(Describe(again.Objects), Describe(objects)) || len(again.Data) != 1 {
		t.Errorf("got %v, want %v", Describe(again.Objects), Describe(objects))
	}
	if !strings.Contains(string(raw), `"private":"cA=="`) {
		t.Error("a field that tfdev does not read was lost")
	}
	if o := again.Find("p_db.copy"); o == nil || o.Alias != "eu" || o.Status != "" || o.Dependencies != nil {
		t.Errorf("the detached object is %+v", o)
	}
}

func TestUndynamic(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":{"type":"string","value":"x"}}`:      `{"a":"x"}`,
		`[{"type":["list","number"],"value":[1]}]`: `[[1]]`,
		`{"type":"CNAME","value":"x"}`:             `{"type":"CNAME","value":"x"}`,
		`{"name":"n","type":"string","value":"x"}`: `{"name":"n","type":"string","value":"x"}`,
	} {
		var value any
		if err := decode([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		if got := Display(Undynamic(value)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
