package locate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const thing = `package provider

import "github.com/hashicorp/terraform-plugin-framework/resource"

func (r *thing) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = fmt.Sprintf("%s_thing", req.ProviderTypeName)
}

func (r *thing) Create() {
	var plan model
	fmt.Printf("creating the thing %s\n", plan.Name)
}

type model struct {
	Name types.String "tfsdk:\"name\""
}
`

func writeThing(t *testing.T) (root, file string) {
	t.Helper()
	root = t.TempDir()
	file = filepath.Join(root, "thing.go")
	if err := os.WriteFile(file, []byte(thing), 0o666); err != nil {
		t.Fatal(err)
	}
	return root, file
}

func TestTypeNamedBySprintfHasItsPlaces(t *testing.T) {
	root, file := writeThing(t)
	code := Resource(root, "acme_thing")
	if place := code.Place(Create); place.File != file || place.Line != 9 {
		t.Errorf("Create is at %+v", place)
	}
	if fields := code.Fields(); len(fields) != 1 || fields[0].Attribute != "name" || fields[0].Place.Line != 15 {
		t.Errorf("the fields are %+v", fields)
	}
}

func TestWhatIsNotThereHasNoPlace(t *testing.T) {
	root, _ := writeThing(t)
	for name, file := range map[string]string{
		"a missing method":  Resource(root, "acme_thing").Place(Update).File,
		"another type":      Resource(root, "acme_other_thing").Place(Create).File,
		"another kind":      DataSource(root, "acme_thing").Place(Create).File,
		"others' own words": Printing(root, "creating a mess").File,
	} {
		if file != "" {
			t.Errorf("%s is in %s", name, file)
		}
	}
}

func TestPrinting(t *testing.T) {
	root, file := writeThing(t)
	if place := Printing(root, "creating the thing one"); place.File != file || place.Line != 11 {
		t.Errorf("got %+v", place)
	}
}

// sourceOf writes thing with more code after it.
func sourceOf(t *testing.T, imports, more string) Code {
	t.Helper()
	root, file := writeThing(t)
	text := strings.Replace(thing, "import ", imports+"import ", 1) + more
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Resource(root, "acme_thing")
}

func TestAttribute(t *testing.T) {
	code := sourceOf(t, "", `func (r *thing) Schema() {
	_ = Attributes{
		"rule": Nested{Attributes{
			"name": String{},
		}},
		"name": String{},
	}
}`)
	const start = 17
	for name, line := range map[string]int{"name": 5, "rule": 2, "rule.name": 3, "rule.other": 2, "other": 0} {
		if got := code.Attribute(name).Line; got != start+line {
			t.Errorf("%s is on line %d, want %d", name, got, start+line)
		}
	}
}

func TestIsStateOnly(t *testing.T) {
	const helpers = `
func (r *thing) Read() {}
func say()    { fmt.Println() }
func remove() { os.Remove("x") }
var client *Client
`
	for body, want := range map[string]bool{
		``: true, `say()`: true, `remove()`: false, `os.Remove("x")`: false, `r.api.Delete()`: false, `client.Do()`: false,
	} {
		code := sourceOf(t, "import \"fmt\"\nimport \"os\"\n", helpers+"func (r *thing) Delete() {"+body+"}")
		if got := code.IsStateOnly(); got != want {
			t.Errorf("with a Delete of {%s}: got %t", body, got)
		}
	}
}

func TestMayPrint(t *testing.T) {
	for format, want := range map[string]bool{
		"invalid %s or token": true, "invalid name": true, "invalid %-5s or %v\nmore": true,
		"invalid %s %q: %w": false, "inv%s": false, "%s or token": false,
	} {
		if got := mayPrint(format, "invalid name or token"); got != want {
			t.Errorf("%q: got %t", format, got)
		}
	}
}
