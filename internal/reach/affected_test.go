package reach

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func sampleTests(p *Program) (tests []Test) {
	for d := range p.decls() {
		if d.kind == function && strings.HasPrefix(d.names[0], "Test") && d.names[0] != "TestMain" {
			tests = append(tests, Test{Package: strings.TrimSuffix(d.file.pkg, "_test"), Name: d.names[0]})
		}
	}
	return tests
}

// chosen gives the reason for each test that an edit reaches, by its name less Test.
func chosen(t *testing.T, before, after sample, others ...OtherFile) map[string]string {
	program := after.program(t)
	impact, reasons := program.Suite().Since(before.program(t), others), map[string]string{}
	for _, test := range sampleTests(program) {
		if why := impact.Why(test); why != "" {
			reasons[strings.TrimPrefix(test.Name, "Test")] = why
		}
	}
	return reasons
}

func TestAffected(t *testing.T) {
	const inMain = "Defaults Disk Fixture Server Team User"
	const all = "Defaults Disk First Fixture Server Team User"
	for name, c := range map[string]struct{ file, old, new, want, why string }{
		"a method": {
			"main/disk.go", "return m.Name", `return ""`, "Disk", "uses acme_disk, which reaches disk.Create in disk.go",
		},
		"a method that is gone": {
			"main/server.go", "func (m *machine) Reboot() bool { return m.client == nil }", "", "Server", "machine.Reboot",
		},
		"a type that two tests use": {"main/people.go", "return api.Limit +", "return", "Team User", "uses acme_user"},
		"a shared function":         {"main/server.go", "model{} }", "model{Size: 1} }", "Defaults Disk Team", ""},
		"another package":           {"api/api.go", "all[0]", "all[1]", "First", "reaches First in api.go"},
		"an entry that is gone":     {"main/main.go", "		newDisk,\n", "", "Disk", "its entry in main.go"},
		"a new entry":               {"main/main.go", `team()}`, `team(), "acme_more": team()}`, "", ""},
		"a type's name":             {"main/disk.go", `"_disk"`, `"_volume"`, "Disk", "uses acme_disk"},
		"a test":                    {"main/main_test.go", "_ = defaults()", "defaults()", "Defaults", "has changed"},
		"a test's helper":           {"main/main_test.go", `%q {}`, `%q { }`, "Team User", "reaches userConfig"},
		"the provider":              {"main/main.go", "	return p\n", "	return nil\n", inMain, ""},
		"a new init":                {"api/api.go", "", "func init() {}", all, "init"},
		"a new TestMain":            {"main/main_test.go", "", "func TestMain() {}", inMain, "may depend on TestMain"},
		"an import for its effect":  {"main/disk.go", "import (", `import (_ "os"`, inMain, "may depend on disk.go"},
		"an import's path":          {"main/disk.go", `"own/api"`, `"own/dns"`, "Disk", ""},
		"a build constraint":        {"main/disk.go", "package main", "//go:build x\n\npackage main", "Disk", ""},
		"lines that only move":      {"main/disk.go", "type disk", "\n\ntype disk", "", ""},
		"line ends":                 {"main/disk.go", "return m.Name\n", "return m.Name\r\n", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			before := readArchives(t, "provider", "tests")
			got := chosen(t, before, before.with(t, c.file, c.old, c.new))
			if !slices.Equal(slices.Sorted(maps.Keys(got)), strings.Fields(c.want)) {
				t.Errorf("got %q, want %s", got, c.want)
			}
			for test, why := range got {
				if !strings.Contains(why, c.why) {
					t.Errorf("%s %s, want %q", test, why, c.why)
				}
			}
		})
	}
}

func TestInDoubtATestRuns(t *testing.T) {
	const server = "apply(`resource \"acme_server\" \"a\" {}`); "
	for body, want := range map[string]hiding{
		`_ = resources()`:                                          namesNoType,
		server + `apply(os.ReadFile("main.tf"))`:                   readsFiles,
		server + `apply("module \"m\" {}")`:                        readsFiles,
		server + `apply(fmt.Sprintf("data \"acme_%s\" \"a\" {}"))`: makesName,
		server + `apply(fmt.Sprintf("resource %[1]q %[2]q {}"))`:   makesName,
		server + `apply("resource \"acme_" + shared())`:            makesName,
		server + `_ = older().ResourcesMap[shared()]`:              readsEntries,
		`exec.Command("terraform")`:                                runsProgram,
		server:                                                     "",
		`apply("resource \"acme_server\" \"" + shared())`:          "",
	} {
		before := readArchives(t, "provider", "tests").with(t, "main/main_test.go", "", "func TestNew() {"+body+"}")
		why := chosen(t, before, before.with(t, "main/disk.go", "return m.Name", `return ""`))["New"]
		needsAll := before.program(t).Suite().NeedsAll(Test{"own/main", "TestNew"})
		if inDoubt := want != ""; !strings.HasPrefix(why, string(want)) || inDoubt != (why != "") || inDoubt != needsAll {
			t.Errorf("%s: got %q and %v, want %q", body, why, needsAll, want)
		}
	}
}

func TestOtherFiles(t *testing.T) {
	s := readArchives(t, "provider", "tests")
	for pkg, want := range map[string]int{"": 1, "own/api_test": 2, "own/dns": 6, "own/api": 7} {
		if got := chosen(t, s, s, OtherFile{Path: "data.json", Package: pkg}); len(got) != want || got["Fixture"] == "" {
			t.Errorf("in %q: got %q", pkg, got)
		}
	}
}

func TestFocusOnTests(t *testing.T) {
	s := readArchives(t, "provider", "tests")
	program := s.program(t)
	left := s.cut(program.Suite().Since(program, nil).Focus([]Test{{"own/main", "TestTeam"}}))
	if err := left.compile(); err != nil {
		t.Error(err)
	}
	for text, stays := range map[string]bool{
		"func TestTeam": true, "func createTeam": true, "func createUser": true,
		"func TestUser": false, "type server": false, "role()": false,
	} {
		if strings.Contains(left.own(), text) != stays {
			t.Errorf("%q: stays should be %v", text, stays)
		}
	}
}
