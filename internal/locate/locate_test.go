package locate

import (
	"os"
	"path/filepath"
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
