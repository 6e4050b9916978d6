package rename

import (
	"go/ast"
	"path"
	"strings"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A table holds every old name with its new one. The editors only read it.
type table struct {
	// The provider's names and module paths are equal when only a type is renamed.
	oldName, newName     string
	oldModule, newModule string
	// newPublicAddress replaces the public address, namespace and all. Only a copy of a template has one.
	newPublicAddress string

	types       map[string]string
	variables   map[string]string // of the environment
	identifiers map[identifier]string
	packages    map[string]string        // the new name of the Go package in each folder
	literals    map[*ast.BasicLit]string // the new value of each Go string that is known to hold a name

	// typeFiles are the Go files of the one type that is renamed. They may be named after it without its prefix.
	typeFiles map[string]bool
}

// An identifier is a package-level Go name.
type identifier struct{ dir, name string }

// newTable gives a table that changes nothing.
func newTable(provider *source.Provider) *table {
	return &table{
		oldName:     provider.Prefix,
		newName:     provider.Prefix,
		oldModule:   provider.Module.Path,
		newModule:   provider.Module.Path,
		types:       map[string]string{},
		variables:   map[string]string{},
		identifiers: map[identifier]string{},
		packages:    map[string]string{},
		literals:    map[*ast.BasicLit]string{},
		typeFiles:   map[string]bool{},
	}
}

func (t *table) renamesProvider() bool { return t.newName != t.oldName }

func (t *table) changesAddress() bool { return t.renamesProvider() || t.newPublicAddress != "" }

// short is a type's name without the provider's old one.
func (t *table) short(typeName string) string { return strings.TrimPrefix(typeName, t.oldName+"_") }

// withNewPrefix renames the provider's name, or a type's name that starts with it. It gives "" for anything else.
func (t *table) withNewPrefix(name string) string {
	rest, ok := strings.CutPrefix(name, t.oldName)
	if !ok || rest != "" && rest[0] != '_' {
		return ""
	}
	return t.newName + rest
}

// newTestName gives the new name of a test function in any package, or "".
func (t *table) newTestName(name string) string {
	for old, renamed := range t.identifiers {
		if old.name == name {
			return renamed
		}
	}
	return ""
}

// newAddress gives the new form of one of this provider's addresses.
func (t *table) newAddress(address string) string {
	isLocal := strings.HasPrefix(address, project.LocalAddress("").Hostname.String()+"/local/")
	hasHost := strings.Count(address, "/") != 1
	switch {
	case !t.changesAddress():
		return address
	case t.newPublicAddress == "" || isLocal:
		return path.Dir(address) + "/" + t.newName
	case hasHost:
		return t.newPublicAddress
	}
	return strings.TrimPrefix(t.newPublicAddress, tfconf.TerraformHost+"/")
}
