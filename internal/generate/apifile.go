package generate

import (
	"bytes"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/openapi"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

// apiFile reads api.yaml as the plan has it.
func (j Job) apiFile(plan *edit.Plan) (*apifile.File, error) {
	f := plan.File(apifile.Name)
	switch {
	case f == nil:
		return nil, &report.Problem{
			What: j.Root + " has no " + apifile.Name,
			Fix:  "Run `tfdev add resource NAME --openapi FILE_OR_URL`, which writes one.",
		}
	case f.Binary:
		return nil, &report.Problem{What: apifile.Name + " is not text, or is too large", Fix: "Save it as UTF-8."}
	}
	return apifile.Parse(filepath.Join(j.Root, apifile.Name), f.Text)
}

// createAPIFile refers to a description that is a file, and keeps a copy of one that may not be there another time.
func (j Job) createAPIFile(
	plan *edit.Plan, source openapi.Source, d *openapi.Description, picked []infer.Candidate,
) error {
	location, origin := source.Path, ""
	if source.IsFleeting {
		location, origin = "openapi.yaml", source.Path
		if bytes.HasPrefix(bytes.TrimSpace(source.Text), []byte("{")) {
			location = "openapi.json"
		}
		if err := plan.Create(location, string(source.Text)); err != nil {
			return err
		}
	} else if fromRoot, err := filepath.Rel(j.Root, source.Path); err == nil {
		location = filepath.ToSlash(fromRoot)
	}
	if !filepath.IsLocal(filepath.FromSlash(location)) {
		plan.Warn("%s refers to %s, outside the provider. For `tfdev generate` to work in other checkouts, "+
			"move the description in, and correct that line.", apifile.Name, location)
	}
	text, err := apifile.Format(infer.Propose(d, location, picked), origin)
	if err != nil {
		return err
	}
	return plan.Create(apifile.Name, text)
}

func (j Job) extendAPIFile(plan *edit.Plan, source openapi.Source, picked []infer.Candidate) error {
	file, err := j.apiFile(plan)
	if err != nil {
		return err
	}
	if location := j.locationIn(file); !openapi.IsURL(location) {
		own, _ := textfile.Read(location, openapi.MaxSize) // One that cannot be read is not the same either.
		if !bytes.Equal(own, source.Text) {
			return file.Problem([]string{"openapi"}, "a provider has one description, and "+source.Path+" is another",
				"Give "+file.OpenAPI+", or first replace that with the new one.")
		}
	}
	added := map[string]apifile.Resource{}
	for _, c := range picked {
		if _, exists := file.Resources[c.Name]; exists {
			return file.Problem([]string{"resources", c.Name}, "the provider already has the resource "+c.Name,
				"Run `tfdev generate` to write it again, or give the new one another name as NEW="+c.Name+".")
		}
		// The file's own paging would otherwise be taken for this resource's.
		if file.Paging != nil && c.Entry.List != "" && c.Entry.Paging == nil {
			c.Entry.Paging = &apifile.Paging{}
		}
		added[c.Name] = c.Entry
	}
	text, err := file.WithResources(added)
	if err != nil {
		return err
	}
	return plan.SetText(apifile.Name, text)
}
