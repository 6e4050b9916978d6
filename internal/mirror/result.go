package mirror

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

func (Mirror) Type() string { return "mirror" }

func (m Mirror) Lines() []report.Line {
	platforms := strings.Trim(fmt.Sprint(m.Platforms), "[]")
	lines := []report.Line{report.Good.Linef("wrote version %s for %s in %s", m.Version, platforms, m.Dir)}
	for _, address := range m.Addresses {
		lines = append(lines, report.Plain.Linef("  %s", address))
	}
	if m.Replaced {
		lines = append(lines, report.Warn.Linef(
			"it replaces another build of that version; a lock file that holds the old checksum must drop its entry"))
	}
	if !slices.ContainsFunc(m.Platforms, func(p plugin.Platform) bool { return p.OS == "linux" }) {
		lines = append(lines, report.Warn.Linef(
			"a container needs a Linux build too: add --platform linux_%s", plugin.Host.Arch))
	}
	return slices.Concat(
		lines,
		snippet("In the CLI configuration (~/.terraformrc or ~/.tofurc):", m.CLIConfig),
		snippet("Or in a Dockerfile, where both engines look unasked:", m.Dockerfile),
	)
}

func snippet(title, text string) []report.Line {
	lines := []report.Line{report.Plain.Linef(""), report.Dim.Linef("%s", title)}
	for line := range strings.Lines(text) {
		lines = append(lines, report.Plain.Linef("%s", line))
	}
	return lines
}

func (m Mirror) cliConfig() string {
	var addresses []cty.Value
	for _, address := range m.Addresses {
		addresses = append(addresses, cty.StringVal(address))
	}
	file := hclwrite.NewEmptyFile()
	methods := file.Body().AppendNewBlock("provider_installation", nil).Body()
	mirror := methods.AppendNewBlock("filesystem_mirror", nil).Body()
	mirror.SetAttributeValue("path", cty.StringVal(filepath.ToSlash(m.Dir)))
	mirror.SetAttributeValue("include", cty.ListVal(addresses))
	methods.AppendNewBlock("direct", nil).Body().SetAttributeValue("exclude", cty.ListVal(addresses))
	return string(file.Bytes())
}

func (m Mirror) dockerfile(from string) string {
	dir, err := filepath.Rel(from, m.Dir)
	if err != nil || !filepath.IsLocal(dir) {
		dir = filepath.Base(m.Dir) // COPY reads only from the build's context.
	}
	// Docker expands variables and globs even in the JSON form.
	dir = strings.NewReplacer("$", `\$`, "[", "[[]", "*", "[*]", "?", "[?]").Replace(filepath.ToSlash(dir))
	return "COPY [" + strconv.Quote(dir) + `, "/usr/local/share/terraform/plugins"]` + "\n"
}
