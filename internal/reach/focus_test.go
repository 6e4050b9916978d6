package reach

import (
	"strings"
	"testing"
)

func TestFocus(t *testing.T) {
	type change struct{ file, old, new string }
	for name, c := range map[string]struct {
		edit        change
		types       string
		stays, goes []string
	}{
		"a framework resource keeps every method, and what those reach": {
			types: "acme_server",
			stays: []string{"newServer,", ") Import()", ") Reboot()", "func shared", "var Default", "func New()", ") Zone()"},
			goes:  []string{"newDisk", "type disk", "&disk{}", "func defaults", "NewRecord", "new(zone)", "acme_team", "role"},
		},
		"an SDKv2 resource under a constant": {
			types: "acme_user random_pet",
			stays: []string{"userType: user()", "func createUser", `_ "own/api"`},
			goes:  []string{"team", "server", "Quota"},
		},
		"an entry that is assigned":   {types: "acme_role", stays: []string{"= role()"}, goes: []string{"user()"}},
		"an entry that is appended":   {types: "acme_record", stays: []string{"NewRecord,"}, goes: []string{"new(zone)"}},
		"a constructor written there": {types: "acme_zone", stays: []string{"func First"}, goes: []string{"NewRecord"}},
		"init stays": {
			edit:  change{"main/disk.go", "", "func init() { _ = newDisk }"},
			types: "acme_server", stays: []string{"type disk"}, goes: []string{"newDisk,"},
		},
		"a name that is worked out at run time": {
			edit:  change{"main/disk.go", `"_disk"`, "shared()"},
			types: "acme_server", stays: []string{"newDisk,"},
		},
		"a constructor with two results": {
			edit:  change{"main/disk.go", "{ return &disk{} }", "{ if shared() == `` { return &server{} }; return &disk{} }"},
			types: "acme_zone", stays: []string{"newDisk,"}, goes: []string{"newServer,"},
		},
		"a constructor that changes a variable": {
			edit: change{
				"main/people.go", "{ return &schema.Resource{} }", "{ note(); return nil }\nfunc note() { api.Default.Limit++ }",
			},
			types: "acme_server", stays: []string{"= role()"}, goes: []string{"team()"},
		},
		"a file with line directives": {
			edit:  change{"main/disk.go", "type disk", "//line disk.tmpl:7\ntype disk"},
			types: "acme_server", stays: []string{"type disk", "func defaults"},
		},
		"a loop that only copies": {
			edit: change{"main/main.go", "	return p\n", `	for name, r := range p.ResourcesMap {
				if _, taken := p.DataSourcesMap[name]; taken { panic(name) }
				p.DataSourcesMap[name] = r
			}
			return p` + "\n"},
			types: "acme_user", goes: []string{"team()"},
		},
		"Windows line ends and a byte order mark": {
			edit:  change{"main/disk.go", "package main\n", "\ufeffpackage main\r\n"},
			types: "acme_server", goes: []string{"type disk"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := readSample(t)
			if c.edit.file != "" {
				s = s.with(t, c.edit.file, c.edit.old, c.edit.new)
			}
			cut, err := s.program(t).Focus(strings.Fields(c.types), nil)
			if err != nil {
				t.Fatal(err)
			}
			left := s.cut(cut)
			if err := left.compile(); err != nil {
				t.Errorf("%v\n%s", err, left.own())
			}
			for name, text := range s {
				if strings.Count(left[name], "\n") != strings.Count(text, "\n") {
					t.Errorf("the lines of %s have moved", name)
				}
			}
			for _, text := range c.stays {
				if !strings.Contains(left.own(), text) {
					t.Errorf("%q is gone", text)
				}
			}
			for _, text := range c.goes {
				if strings.Contains(left.own(), text) {
					t.Errorf("%q stays", text)
				}
			}
		})
	}
}

func TestNoFocus(t *testing.T) {
	const looks = "looks at the contents"
	for name, c := range map[string]struct{ code, types, why string }{
		"a misspelt type":      {types: "acme_sever", why: "acme_sever was not found"},
		"an alias by lookup":   {code: `p.ResourcesMap["acme_member"] = p.ResourcesMap[userType]`, why: looks},
		"through a variable":   {code: `m := p.ResourcesMap; _ = m["acme_team"]`, why: looks},
		"a list of the names":  {code: `for name := range p.ResourcesMap { println(name) }`, why: looks},
		"entries under others": {code: `for name, r := range p.ResourcesMap { p.DataSourcesMap[name+"s"] = r }`, why: looks},
		"a count":              {code: `println(len(dns.Resources()))`, why: looks},
		"an entry by place":    {code: `_ = resources()[0]`, why: looks},
	} {
		t.Run(name, func(t *testing.T) {
			s := readSample(t).with(t, "main/main.go", "	return p\n", c.code+"\nreturn p\n")
			_, err := s.program(t).Focus(strings.Fields("acme_user "+c.types), nil)
			if err == nil || !strings.Contains(err.Error(), c.why) {
				t.Errorf("got %v, want %q", err, c.why)
			}
		})
	}
}

func TestSameCode(t *testing.T) {
	for name, c := range map[string]struct {
		file, old, new string
		same           bool
	}{
		"a comment":            {"main/main.go", "func main() {", "func main() { /* note */ ", true},
		"code that is cut":     {"main/disk.go", "return m.Name", "return m.Name + m.Name", true},
		"code that stays":      {"main/server.go", `"shared"`, `"common"`, false},
		"a line that moves it": {"main/server.go", "func shared", "\nfunc shared", false},
		"a directive":          {"main/server.go", "\nfunc shared", "//go:noinline\nfunc shared", false},
	} {
		focus := func(s sample) *Cut {
			cut, err := s.program(t).Focus([]string{"acme_server"}, nil)
			if err != nil {
				t.Fatal(err)
			}
			return cut
		}
		before := readSample(t)
		if got := focus(before.with(t, c.file, c.old, c.new)).SameCode(focus(before)); got != c.same {
			t.Errorf("%s: same is %v", name, got)
		}
	}
}
