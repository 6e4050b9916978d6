package reach

import (
	"flag"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

var slips = flag.Int("slips", 600, "how many random edits TestDoubtMissesNoError makes")

func TestDoubt(t *testing.T) {
	for name, c := range map[string]struct {
		file, old, new string
		// checked are in the text to compile, and spared are not.
		checked, spared []string
	}{
		"a body": {
			"main/disk.go", "return shared()", `return ""`,
			[]string{"m.Size == cloud.Large", "func defaults() model {for{}}"}, []string{"createTeam", "r.client.Zone()"},
		},
		"a field, which code uses without naming its type": {
			"main/server.go", "Name string", "Name, Label string",
			[]string{"len(defaults().Name)", "m.Size == cloud.Large"}, []string{"r.client.Zone()", "createUser"},
		},
		"a field in another package": {
			"api/api.go", "Region string", "Region, Town string",
			[]string{"r.client.Zone()", "m.client == nil"}, []string{"m.Size == cloud.Large"},
		},
		"the registry": {
			"main/main.go", "// The first.", "",
			[]string{"newDisk,", "func newDisk() resource.Resource {for{}}"}, []string{"type disk"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			before := readSample(t)
			after := before.with(t, c.file, c.old, c.new)
			left := after.cut(after.program(t).Since(before.program(t)).Cut())
			if err := left.compile(); err != nil {
				t.Error(err)
			}
			for _, text := range c.checked {
				if !strings.Contains(left.own(), text) {
					t.Errorf("%q is not checked", text)
				}
			}
			for _, text := range c.spared {
				if strings.Contains(left.own(), text) {
					t.Errorf("%q is checked", text)
				}
			}
		})
	}
}

var word = regexp.MustCompile(`\w+`)

// slip returns the sample after a random edit, which more often than not breaks it.
func slip(s sample, random *rand.Rand) sample {
	isLibrary := func(name string) bool { return !strings.HasPrefix(name, "own/") }
	files := slices.DeleteFunc(slices.Sorted(maps.Keys(s)), isLibrary)
	pick := func(among []string) string { return among[random.IntN(len(among))] }
	file, other := pick(files), pick(word.FindAllString(s.own(), -1))
	edited, text := maps.Clone(s), s[file]
	lines := strings.SplitAfter(text, "\n")
	switch random.IntN(8) {
	case 0:
		line := random.IntN(len(lines))
		edited[file] = strings.Join(slices.Delete(lines, line, line+1), "")
	case 1:
		edited[file] += pick([]string{"func " + other + "() {}", "type " + other + " int", "var " + other + " = 1"}) + "\n"
	case 2, 3, 4:
		// A rename within one file leaves the error in another.
		old := regexp.MustCompile(`\b` + pick(word.FindAllString(text, -1)) + `\b`)
		edited[file] = old.ReplaceAllString(text, pick([]string{other, "Renamed", "int"}))
	default:
		places := word.FindAllStringIndex(text, -1)
		at := places[random.IntN(len(places))]
		edited[file] = text[:at[0]] + other + text[at[1]:]
	}
	return edited
}

// Whatever the edit and the focus, the focused build and the check both compile if, and only if, the whole does.
func TestDoubtMissesNoError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	types := []string{"acme_server", "acme_disk", "acme_record", "acme_zone", "acme_user", "acme_team", "acme_role"}
	start := readSample(t)
	good, outsideFocus := start, 0
	for i := range *slips {
		if i%100 == 0 {
			good = start
		}
		edited, wanted := slip(good, random), types[random.IntN(len(types))]
		program, err := edited.parse()
		if err != nil {
			continue
		}
		focus, err := program.Focus([]string{wanted}, nil)
		if err != nil {
			continue
		}
		ofWhole, ofParts := edited.compile(), edited.cut(focus).compile()
		if doubt := program.Since(good.program(t)); ofParts == nil && !doubt.SettledBy(focus) {
			if ofParts = edited.cut(doubt.Cut()).compile(); ofParts != nil {
				outsideFocus++
			}
		}
		// A local variable may have served only entries that are gone. That costs a whole build, and hides nothing.
		isKnownLoss := ofParts != nil && strings.Contains(ofParts.Error(), "declared and not used")
		if (ofWhole == nil) != (ofParts == nil) && !isKnownLoss {
			t.Fatalf("edit %d, for %s: the whole gives %v, and its parts %v\n%s",
				i, wanted, ofWhole, ofParts, udiff.Unified("before", "after", good.own(), edited.own()))
		}
		if ofWhole == nil {
			good = edited
		}
	}
	if outsideFocus < *slips/20 {
		t.Errorf("only %d errors were outside the focus", outsideFocus)
	}
}
