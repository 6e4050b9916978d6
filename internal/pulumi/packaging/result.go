package packaging

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// Built is the result of tfdev pulumi package.
type Built struct {
	Dir     string `json:"dir"`
	Package string `json:"package"`
	Version string `json:"version"`
	// Tagged says that the version is that of a tag at HEAD.
	Tagged      bool   `json:"tagged"`
	Resources   int    `json:"resources"`
	DataSources int    `json:"data_sources"`
	Plugin      string `json:"plugin"`
	SDKs        SDKs   `json:"sdks"`
	// Install is the command that gives this machine's Pulumi the plugin, and Publish are those for the SDKs.
	Install string   `json:"install"`
	Publish []string `json:"publish"`
}

// SDKs are the names that programs import.
type SDKs struct {
	Python     string `json:"python"`
	TypeScript string `json:"typescript"`
	Go         string `json:"go"`
}

func (m module) result(ctx context.Context, s schema, executable string, isTagged bool) Built {
	published := m.version
	if !isTagged {
		published = "VERSION"
	}
	install := command("pulumi", "plugin", "install", "resource", s.Name, m.version, "--reinstall", "--file", executable)
	return Built{
		Dir:         m.dir,
		Package:     s.Name,
		Version:     m.version,
		Tagged:      isTagged,
		Resources:   len(s.Resources),
		DataSources: s.dataSources(),
		Plugin:      executable,
		SDKs:        SDKs{s.Language.Python.PackageName, s.Language.NodeJS.PackageName, s.Language.Go.ImportBasePath},
		Install:     install,
		Publish:     PublishCommands(ctx, m.project, published),
	}
}

func (Built) Type() string { return "pulumi_package" }

func (b Built) Lines() []report.Line {
	types := report.Count(b.Resources, "resource") + " and " + report.Count(b.DataSources, "data source")
	lines := []report.Line{
		report.Good.Linef("built the Pulumi package %s %s in %s, with %s", b.Package, b.Version, b.Dir, types),
		report.Dim.Linef("  sdk/python  %s", b.SDKs.Python),
		report.Dim.Linef("  sdk/nodejs  %s", b.SDKs.TypeScript),
		report.Dim.Linef("  sdk/go      %s", b.SDKs.Go),
		report.Plain.Linef("To try it here:"),
		report.Plain.Linef("  %s", b.Install),
	}
	if b.Tagged {
		lines = append(lines, report.Plain.Linef("Once the release with the plugin is public, publish the SDKs:"))
	} else {
		lines = append(lines,
			// A pushed tag starts the workflow, which passes no --pulumi, and a published version stays as it is.
			report.Plain.Linef("To publish the plugin: set `release: {pulumi: true}` in tfdev.yaml, commit, and push a tag."),
			report.Plain.Linef("Then run this again at the tag, so that the SDKs have its version, and publish them:"))
	}
	for _, command := range b.Publish {
		lines = append(lines, report.Plain.Linef("  %s", command))
	}
	return lines
}

// PublishCommands are those with which the author publishes one version of the SDKs.
func PublishCommands(ctx context.Context, p *project.Project, version string) []string {
	m := module{project: p, dir: dirOf(p)}
	sdk := func(language string) string { return report.ShellWord(filepath.Join(m.dir, "sdk", language)) }
	commands := []string{
		"(cd " + sdk("python") + " && python -m build && python -m twine upload dist/*)",
		"(cd " + sdk("nodejs") + " && npm install && npm publish --access public" + npmTag(version) + ")",
	}
	// go fetches a module in a folder by a tag that starts with that folder's path.
	if folder := m.folderInRepository(ctx); folder != "" {
		tag := folder + "/sdk/go/v" + version
		commands = append(commands,
			"git add "+report.ShellWord(m.dir)+" && "+command("git", "commit", "--allow-empty", "-m", "Pulumi SDK "+version),
			command("git", "tag", tag)+" && "+command("git", "push", "origin", tag))
	}
	return commands
}

// npmTag keeps a prerelease from becoming npm's latest.
func npmTag(version string) string {
	if strings.Contains(version, "-") {
		return " --tag next"
	}
	return ""
}

func command(words ...string) string {
	for i, word := range words {
		words[i] = report.ShellWord(word)
	}
	return strings.Join(words, " ")
}
