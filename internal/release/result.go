package release

import (
	"fmt"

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
	Pulumi    Step = "pulumi"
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

func reportStep(r report.Reporter, step Step, format string, args ...any) {
	r.Report(stepDone{Step: step, Text: fmt.Sprintf(format, args...)})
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
	// PublishSDKs are the commands that publish the Pulumi SDKs, which is left to the author.
	PublishSDKs []string `json:"publish_sdks,omitempty"`
}

func (Released) Type() string { return "released" }

// unpublished returns the result of a run that goes no further than dist/.
func (j job) unpublished(p plan, files []string) Released {
	result := Released{
		Name:      p.revision.Name,
		Version:   p.revision.Version,
		State:     Built,
		Platforms: p.recipe.Platforms,
		Dir:       j.dist(),
		Files:     files,
		First:     p.isFirstRelease(),
	}
	if j.signs() {
		result.State, result.Key = Proven, p.key.ID()
	}
	return result
}

func (r Released) stateInWords() string {
	switch r.State {
	case Built:
		return "built, in " + r.Dir
	case Proven:
		return "proven, in " + r.Dir + "; nothing was published"
	case Drafted:
		return "a draft, until you publish it on its page or run the release with --draft=false: " + r.URL
	}
	return "published: " + r.URL
}

func (r Released) firstSteps() []string {
	if !r.First {
		return nil
	}
	return []string{
		"This is a first release. The repository must be public, and each registry needs two things, once:",
		"- Terraform Registry: sign in with GitHub, add the public key " + r.Key + " under Signing Keys, " +
			"then choose Publish, Provider.",
		"- OpenTofu Registry: among the issues of opentofu/registry, " +
			`fill in "Submit new Provider" and "Submit new Provider Signing Key". ` +
			"For the key, you must be a public member of the organisation.",
	}
}

func (r Released) Lines() []report.Line {
	lines := []report.Line{report.Good.Linef("%s %s is %s", r.Name, r.Version, r.stateInWords())}
	for _, text := range r.firstSteps() {
		lines = append(lines, report.Plain.Linef("%s", text))
	}
	if len(r.PublishSDKs) > 0 {
		lines = append(lines, report.Plain.Linef("Once the release is public, publish the Pulumi SDKs from its tag:"))
	}
	for _, command := range r.PublishSDKs {
		lines = append(lines, report.Plain.Linef("  %s", command))
	}
	return lines
}
