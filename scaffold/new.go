// Package scaffold writes and edits the source of a Terraform provider.
//
// Each operation works out a [Plan] without touching the disk, or refuses with
// an [*Error]. [Plan.Apply] then writes all of it or none.
package scaffold

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"strings"
)

const (
	repoPrefix       = "terraform-provider-"
	localNamespace   = "terraform.local/local"
	publicHost       = "registry.terraform.io"
	providerTemplate = "templates/provider"
)

// NewOptions describes a provider to write.
type NewOptions struct {
	// Name is the provider's type, such as my-cloud.
	Name string
	// Dir is the provider's own folder, terraform-provider-NAME if empty. It may
	// exist if it holds nothing but .git.
	Dir string
	// Namespace is the registry namespace. It defaults to the owner in a
	// github.com Module; with neither, the provider has only its local address.
	Namespace string
	// Module is the Go module path. It defaults to terraform-provider-NAME,
	// under github.com/NAMESPACE if there is one.
	Module string
}

// New plans a terraform-plugin-framework provider that runs with no account.
func New(opts NewOptions) (*Plan, error) {
	opts, err := opts.complete()
	if err != nil {
		return nil, err
	}
	data := opts.data()
	plan := &Plan{root: opts.Dir}
	err = fs.WalkDir(templates, providerTemplate, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := render(name, data)
		path := strings.TrimSuffix(strings.TrimPrefix(name, providerTemplate+"/"), ".tmpl")
		plan.create(strings.ReplaceAll(path, "NAME", opts.Name), content)
		return err
	})
	if err != nil {
		return nil, err
	}
	example := exampleResource(data)
	content, err := render("templates/add/resource.go.tmpl", example)
	if err != nil {
		return nil, err
	}
	plan.create(example.File, content)
	return plan, nil
}

// exampleResource is what Add would write, so the two cannot drift apart.
func exampleResource(p providerData) *addition {
	return &addition{
		kindInfo: kinds[0], Name: "example", Provider: p.Name, Description: "Manages an object with one attribute.",
		GoPackage: "provider", File: "internal/provider/example_resource.go",
		Client: p.Module + "/internal/client", Backed: true, Identity: true,
		Attributes: []attribute{{
			Name: "configurable_attribute", Element: stringType, Mode: optional,
			Description: "Any text. Changing it updates the object in place.",
		}},
	}
}

// providerData is what the files under templates/provider are filled with.
type providerData struct {
	Name, GoName, EnvName string
	Module                string
	Address               string // served by main.go
	Source                string // what users put in required_providers
}

func (o NewOptions) data() providerData {
	data := providerData{
		Name:    o.Name,
		GoName:  goName(o.Name),
		EnvName: envName(o.Name),
		Module:  cmp.Or(o.Module, repoPrefix+o.Name),
		Address: localNamespace + "/" + o.Name,
		Source:  localNamespace + "/" + o.Name,
	}
	if o.Namespace != "" {
		data.Source = strings.ToLower(o.Namespace) + "/" + o.Name
		data.Address = publicHost + "/" + data.Source
	}
	return data
}

// complete checks the options and derives Namespace and Module from each other.
func (o NewOptions) complete() (NewOptions, error) {
	if err := checkProviderName(o.Name); err != nil {
		return o, err
	}
	if o.Module != "" {
		if err := checkModulePath(o.Module); err != nil {
			return o, err
		}
	}
	if o.Namespace != "" {
		if err := checkNamespace(o.Namespace); err != nil {
			return o, err
		}
		o.Module = cmp.Or(o.Module, "github.com/"+o.Namespace+"/"+repoPrefix+o.Name)
	} else if parts := strings.Split(o.Module, "/"); len(parts) > 2 && parts[0] == "github.com" && checkNamespace(parts[1]) == nil {
		o.Namespace = parts[1]
	}
	o.Dir = cmp.Or(o.Dir, repoPrefix+o.Name)
	return o, checkEmpty(o.Dir)
}

func checkEmpty(dir string) error {
	const fix = "choose another name or folder; a new provider needs an empty one"
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && !info.IsDir() {
		return refuse(fix, "%s is a file", dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return refuse(fix, "%v", err)
	}
	for _, entry := range entries {
		if entry.Name() != ".git" {
			return refuse(fix, "%s is not empty: it holds %s", dir, entry.Name())
		}
	}
	return nil
}
