package rules

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// A manifest tells the registries which protocol a provider speaks. Without one, they assume 5.
type manifest struct {
	Version  int `json:"version"`
	Metadata struct {
		Protocols []string `json:"protocol_versions"`
	} `json:"metadata"`
}

const manifestTemplate = `{
  "version": 1,
  "metadata": {
    "protocol_versions": ["%d.0"]
  }
}
`

// Manifest returns the manifest of a provider that speaks this protocol.
func Manifest(protocol int) []byte { return fmt.Appendf(nil, manifestTemplate, protocol) }

const manifestFix = `Write it as {"version": 1, "metadata": {"protocol_versions": ["6.0"]}}, with "5.0" for SDKv2.`

// JudgeManifest checks a manifest's form, and that it names this protocol, unless that is 0 for unknown.
// It returns nil if there is no fault.
func JudgeManifest(path string, text []byte, protocol int) *report.Problem {
	var m manifest
	err := json.Unmarshal(text, &m)
	protocols := m.Metadata.Protocols
	if len(protocols) == 0 {
		protocols = []string{"5.0"}
	}
	lists := func(major int) bool {
		return slices.ContainsFunc(protocols, func(v string) bool { return strings.HasPrefix(v, strconv.Itoa(major)+".") })
	}
	problem := &report.Problem{Fix: manifestFix, Place: report.Place{File: path}}
	switch {
	case err != nil:
		problem.What = "the manifest is not valid JSON of the right form"
		problem.Detail = err.Error()
	case m.Version != 1:
		problem.What = fmt.Sprintf("the manifest's version is %d; it is that of the format, and must be 1", m.Version)
	case !lists(5) && !lists(6):
		problem.What = "the manifest names no protocol that the engines speak"
	case protocol != 0 && !lists(protocol):
		listed := strings.Join(protocols, " and ")
		problem.What = fmt.Sprintf("the manifest names protocol %s, but the provider speaks %d.0", listed, protocol)
		problem.Fix = fmt.Sprintf(`Set protocol_versions to ["%d.0"].`, protocol)
	default:
		return nil
	}
	return problem
}

func (f folder) judgeManifest(protocol int) *report.Problem {
	if text, err := f.read(f.Manifest()); err == nil {
		return JudgeManifest(f.path(f.Manifest()), text, protocol)
	}
	problem := f.fault(f.Manifest(), "there is no manifest, so the registries assume protocol 5",
		manifestFix+" Then sum it with the zips.")
	switch protocol {
	case 5:
		problem.Warning = true
	case 6:
		problem.What += ", but the provider speaks 6"
	}
	return problem
}
