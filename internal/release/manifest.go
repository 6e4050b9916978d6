package release

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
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

func manifestText(protocol int) []byte {
	return fmt.Appendf(nil, "{\n  \"version\": 1,\n  \"metadata\": {\n    \"protocol_versions\": [\"%d.0\"]\n  }\n}\n", protocol)
}

const manifestForm = `Write it as {"version": 1, "metadata": {"protocol_versions": ["6.0"]}}, with "5.0" for SDKv2.`

// judgeManifest checks a manifest's form, and that it names this protocol, unless that is 0 for unknown.
func judgeManifest(path string, text []byte, protocol int) *report.Problem {
	var m manifest
	problem := &report.Problem{Fix: manifestForm, Place: report.Place{File: path}}
	err := json.Unmarshal(text, &m)
	if len(m.Metadata.Protocols) == 0 {
		m.Metadata.Protocols = []string{"5.0"}
	}
	names := func(major int) bool {
		return slices.ContainsFunc(m.Metadata.Protocols, func(v string) bool { return strings.HasPrefix(v, fmt.Sprint(major, ".")) })
	}
	switch {
	case err != nil:
		problem.What, problem.Detail = "the manifest is not valid JSON of the right form", err.Error()
	case m.Version != 1:
		problem.What = fmt.Sprintf("the manifest's version is %d; it is that of the format, and must be 1", m.Version)
	case !names(5) && !names(6):
		problem.What = "the manifest names no protocol that the engines speak"
	case protocol != 0 && !names(protocol):
		problem.What = fmt.Sprintf("the manifest names protocol %s, but the provider speaks %d.0", strings.Join(m.Metadata.Protocols, " and "), protocol)
		problem.Fix = fmt.Sprintf(`Set protocol_versions to ["%d.0"].`, protocol)
	default:
		return nil
	}
	return problem
}

// checkManifest is matchManifest before the protocol is known.
func (j *job) checkManifest(context.Context) error { return j.matchManifest() }

// matchManifest judges the repository's manifest. The one that ships is written anew, so none is needed.
func (j *job) matchManifest() error {
	path := filepath.Join(j.project.Root, "terraform-registry-manifest.json")
	text, err := readSmall(path, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if problem := judgeManifest(path, bytes.TrimPrefix(text, []byte("\ufeff")), j.protocol); problem != nil {
		problem.Fix += " Or delete the file: tfdev writes the release's manifest from the binary."
		return problem
	}
	return nil
}
