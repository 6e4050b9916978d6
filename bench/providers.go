package main

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A subject is the provider that a benchmark edits.
type subject interface {
	// create makes a copy of it, under this name if it can be given one.
	create(l *lab, name string) provider
}

// A provider is one contender's copy of a subject.
type provider struct {
	root, name string
	// resource is the file that Go edits go to.
	resource string
}

func (p provider) config() string { return filepath.Join(p.root, "testenv", "main.tf") }

// A shape is the provider from tfdev new, grown to some lines by copies of its resource.
type shape struct {
	lines int
	// services is how many packages share the resources. With none, they are in the provider's.
	services int
	// sdk has the provider written with SDKv2.
	sdk bool
}

//go:embed sdk
var sdkFiles embed.FS

func (s shape) create(l *lab, name string) provider {
	root := filepath.Join(must(os.MkdirTemp(l.dir, "")), "terraform-provider-"+name)
	l.run(l.dir, "tfdev", "new", name, "--dir", root)
	p := provider{root, name, filepath.Join(root, "internal", "provider", "example_resource.go")}
	if s.sdk {
		rewriteForSDK(l, p)
	}
	if s.services > 0 {
		return s.spread(p)
	}
	list := filepath.Join(filepath.Dir(p.resource), "provider.go")
	entry := regexp.MustCompile(`.*NewExampleResource.*,\n`).FindString(read(list))
	entries := copies(read(p.resource), filepath.Dir(p.resource), entry, "copy", s.lines)
	write(list, strings.Replace(read(list), entry, entries+entry, 1))
	return p
}

func rewriteForSDK(l *lab, p provider) {
	dir := filepath.Dir(p.resource)
	check(os.RemoveAll(dir))
	for _, path := range []string{filepath.Join(p.root, "main.go"), filepath.Join(dir, "provider.go"), p.resource} {
		text := must(sdkFiles.ReadFile("sdk/" + filepath.Base(path) + ".txt"))
		write(path, strings.ReplaceAll(string(text), "NAME", p.name))
	}
	l.run(p.root, "go", "mod", "tidy")
}

// copies fills a folder with so many lines of a resource, under new names. It returns their entries in the registry.
func copies(resource, dir, entry, word string, lines int) (entries string) {
	// The module path may have the old name too.
	head, body, _ := strings.Cut(resource, "\n)\n")
	for i := range lines / strings.Count(resource, "\n") {
		name := fmt.Sprint(word, i)
		rename := strings.NewReplacer("example", name, "Example", strings.ToUpper(name[:1])+name[1:])
		write(filepath.Join(dir, name+".go"), head+"\n)\n"+rename.Replace(body))
		entries += rename.Replace(entry)
	}
	return entries
}

const serviceFile = `package %s

import (
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-%s/internal/client"
)

func Resources() []func() resource.Resource {
	return []func() resource.Resource{
%s	}
}

func clientFrom(data any, _ *diag.Diagnostics) *client.Client {
	c, _ := data.(*client.Client)
	return c
}
`

// spread puts the resources in packages that each list their own. The one that is edited goes to the first.
func (s shape) spread(p provider) provider {
	const entry = "\t\tNewExampleResource,\n"
	list, original := filepath.Join(filepath.Dir(p.resource), "provider.go"), read(p.resource)
	var imports, lists string
	for i := range s.services {
		service := fmt.Sprint("service", i)
		dir := filepath.Join(p.root, "internal", service)
		resource := strings.Replace(original, "package provider", "package "+service, 1)
		entries := copies(resource, dir, entry, service+"copy", s.lines/s.services)
		if i == 0 {
			p.resource, entries = filepath.Join(dir, "example_resource.go"), entries+entry
			write(p.resource, resource)
		}
		write(filepath.Join(dir, "service.go"), fmt.Sprintf(serviceFile, service, p.name, entries))
		imports += fmt.Sprintf("\t\"terraform-provider-%s/internal/%s\"\n", p.name, service)
		lists += "\t\t" + service + ".Resources(),\n"
	}
	// The first copy of the resource stays behind, unregistered, as the data source uses its types.
	write(list, strings.NewReplacer(
		"import (\n", "import (\n\t\"slices\"\n"+imports,
		"[]func() resource.Resource{\n"+entry+"\t}", "slices.Concat(\n"+lists+"\t)",
	).Replace(read(list)))
	return p
}

// yours is a provider in a folder, with a workspace in testenv/ that needs no secrets.
type yours struct{ dir, name, resource string }

func (y yours) create(l *lab, _ string) provider {
	root := filepath.Join(must(os.MkdirTemp(l.dir, "")), "terraform-provider-"+y.name)
	check(os.CopyFS(root, os.DirFS(y.dir)))
	return provider{root, y.name, filepath.Join(root, y.resource)}
}
