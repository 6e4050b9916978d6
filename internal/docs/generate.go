package docs

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/report"
)

// generate runs tfplugindocs with a folder of its own to clear and fill.
func (j Job) generate(ctx context.Context, scratch string, old pages) (pages, error) {
	skip := j.unreported()
	tool, err := installTool(ctx, j.Reporter)
	if err != nil {
		return nil, err
	}
	defer report.Busy(j.Reporter, "generating the pages")()
	schemaFile, err := j.writeSchema(scratch, skip)
	if err != nil {
		return nil, err
	}
	if err := j.copyTemplates(filepath.Join(scratch, "templates"), skip); err != nil {
		return nil, err
	}
	root := j.Project.Root
	rel, err := filepath.Rel(root, scratch) // It takes these two only from the provider's root.
	if err != nil {
		return nil, err
	}
	args := []string{
		"generate",
		"--providers-schema", schemaFile,
		"--website-source-dir", filepath.Join(rel, "templates"),
		"--rendered-website-dir", filepath.Join(rel, "docs"),
	}
	args = append(args, nameFlags(j.Project.Name, old.title(j.Project.Name))...)
	output, err := run(ctx, j.Reporter, root, nil, tool, args...)
	if err != nil {
		const fix = "Correct the template or example that it names. No page was changed."
		return nil, failure(ctx, "tfplugindocs failed", output, err, fix)
	}
	return readPages(scratch)
}

// writeSchema writes the build's schema in the form of `providers schema -json`.
func (j Job) writeSchema(scratch string, skip unreported) (string, error) {
	s := j.Schema.ProviderSchema
	s.ResourceSchemas = maps.Clone(s.ResourceSchemas)
	for name := range s.ResourceSchemas {
		if skip.covers(j.resourcePage(name)) {
			delete(s.ResourceSchemas, name)
		}
	}
	// Without --provider-name, tfplugindocs goes by the folder's name.
	folder := strings.TrimPrefix(filepath.Base(j.Project.Root), "terraform-provider-")
	data, err := json.Marshal(tfjson.ProviderSchemas{
		FormatVersion: "1.0",
		Schemas:       map[string]*tfjson.ProviderSchema{j.Project.Name: &s, folder: &s},
	})
	if err != nil {
		return "", err
	}
	file := filepath.Join(scratch, "schema.json")
	return file, os.WriteFile(file, data, 0o600)
}

// copyTemplates leaves out those that would fail for lack of a schema.
func (j Job) copyTemplates(to string, skip unreported) error {
	from := filepath.Join(j.Project.Root, "templates")
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist), skip.coversTemplate(name):
			return nil
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o700)
		}
		content, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, name), content, 0o600)
	})
}
