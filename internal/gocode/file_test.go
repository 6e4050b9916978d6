package gocode

import (
	"testing"

	"github.com/tfdev/tfdev/internal/source"
)

func TestImportsKeepClearOfTheAuthor(t *testing.T) {
	f := NewFile(func(name string) bool { return name == "path" },
		"context", source.FrameworkModule+"/path", source.FrameworkModule+"/diag")
	code := f.Codef("var a, b = path.Root(%q), %s.Error\n", "path.Text", f.Import("example.com/diag", "diag"))
	got, err := f.Text("", "p", code)
	const want = `package p

import (
	apidiag "example.com/diag"
	fwpath "github.com/hashicorp/terraform-plugin-framework/path"
)

var a, b = fwpath.Root("path.Text"), apidiag.Error
`
	if err != nil || got != want {
		t.Errorf("got %v and:\n%s", err, got)
	}
}
