package release

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

// A Step is one part of a release.
type Step string

// The steps, in order.
const (
	Preflight Step = "preflight"
	Compare   Step = "compare"
	Build     Step = "build"
	Sign      Step = "sign"
	Prove     Step = "prove"
	Upload    Step = "upload"
)

type stepDone struct {
	Step Step   `json:"step"`
	Text string `json:"text"`
}

func (stepDone) Type() string { return "step" }

func (s stepDone) Lines() []report.Line {
	return []report.Line{report.Good.Linef("%-9s  %s", s.Step, s.Text)}
}

// A State is how far a release went.
type State string

// The states.
const (
	Built     State = "built"
	Proven    State = "proven"
	Drafted   State = "draft"
	Published State = "published"
)

// Released is the result of tfdev release.
type Released struct {
	Name      string            `json:"name"`
	Version   string            `json:"version"`
	State     State             `json:"state"`
	Platforms []plugin.Platform `json:"platforms"`
	Dir       string            `json:"dir"`
	Files     []string          `json:"files"`
	Key       string            `json:"key,omitempty"`
	URL       string            `json:"url,omitempty"`
	// First says that no earlier release was seen, so the registries have yet to be told of the provider.
	First bool `json:"first"`
}

func (Released) Type() string { return "released" }

func (r Released) headline() string {
	return r.Name + " " + r.Version + " is " + map[State]string{
		Built:     "built, in " + r.Dir,
		Proven:    "proven, in " + r.Dir + "; nothing was published",
		Drafted:   "a draft, until you publish it or run the release again: " + r.URL,
		Published: "published: " + r.URL,
	}[r.State]
}

func (r Released) firstSteps() []string {
	if !r.First {
		return nil
	}
	return []string{
		"This is a first release. The repository must be public, and each registry needs two things, once:",
		"- Terraform Registry: sign in with GitHub, add the public key " + r.Key + " under Signing Keys, then choose Publish, Provider.",
		"- OpenTofu Registry: among the issues of opentofu/registry, fill in \"Submit new Provider\" and \"Submit new Provider Signing Key\". For the key, you must be a public member of the organisation.",
	}
}

func (r Released) Lines() []report.Line {
	lines := []report.Line{report.Good.Linef("%s", r.headline())}
	for _, text := range r.firstSteps() {
		lines = append(lines, report.Plain.Linef("%s", text))
	}
	return lines
}

func (j *job) announce() error {
	r := &j.result
	r.Name, r.Version, r.Platforms, r.Dir, r.First = j.Name, j.Version, j.recipe.platforms, j.dist(), j.first
	if j.BuildOnly {
		r.State = Built
	} else if r.State == "" {
		r.State = Proven
	}
	j.r.Report(*r)

	var outputs strings.Builder
	for _, output := range [][2]string{{"version", r.Version}, {"tag", j.tag}, {"state", string(r.State)}, {"dist", r.Dir}, {"paths", strings.Join(r.Files, "\n")}, {"url", r.URL}} {
		if strings.ContainsAny(output[1], "\r\n") {
			fmt.Fprintf(&outputs, "%s<<%s\n%s\n%[2]s\n", output[0], rand.Text(), output[1])
		} else {
			fmt.Fprintf(&outputs, "%s=%s\n", output[0], output[1])
		}
	}
	return errors.Join(appendTo("GITHUB_OUTPUT", outputs.String), appendTo("GITHUB_STEP_SUMMARY", r.summary))
}

// summary is Markdown. The name and the version hold nothing that it would read as markup.
func (r Released) summary() string {
	var text strings.Builder
	fmt.Fprintf(&text, "## %s%s %s: %s\n\n| File | SHA-256 |\n|---|---|\n", plugin.Prefix, r.Name, r.Version, r.State)
	for _, path := range r.Files {
		sum, _ := plugin.Sum(path)
		fmt.Fprintf(&text, "| `%s` | `%s` |\n", filepath.Base(path), sum)
	}
	return text.String() + "\n" + strings.Join(r.firstSteps(), "\n") + "\n"
}

// appendTo adds to the file that Actions names in a variable, if it does.
func appendTo(variable string, text func() string) error {
	if os.Getenv(variable) == "" {
		return nil
	}
	file, err := os.OpenFile(os.Getenv(variable), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text())
	return errors.Join(err, file.Close())
}
