package packaging

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A schema is the part of a package's schema that says what it is called and holds.
type schema struct {
	Name, PluginDownloadURL string
	Resources, Functions    map[string]struct{}
	Language                struct {
		NodeJS, Python struct{ PackageName string }
		Go             struct{ ImportBasePath string }
	}
}

// dataSources counts the functions, less the methods that the bridge gives every provider.
func (s schema) dataSources() (count int) {
	for token := range s.Functions {
		if !strings.HasPrefix(token, "pulumi:providers:") {
			count++
		}
	}
	return count
}

// executable is the name that Pulumi looks for.
func (s schema) executable(platform plugin.Platform) string {
	return platform.Exe("pulumi-resource-" + s.Name)
}

func (m module) generator() string { return m.file("bin/" + plugin.Host.Exe("generate")) }

// prepare writes the module and its schema, which the plugin embeds.
func (m module) prepare(ctx context.Context) (s schema, err error) {
	if err := m.write(ctx); err != nil {
		return s, err
	}
	done := report.Busy(m.reporter, "fetching Pulumi's bridge")
	err = m.tidy(ctx, m.dir)
	done()
	if err != nil {
		return s, err
	}
	defer report.Building(m.reporter, "the Pulumi schema")()
	if err := m.build(ctx, generatorDir, plugin.Host, m.generator()); err != nil {
		return s, err
	}
	if err := m.generate(ctx, "schema", "--out", pluginDir); err != nil {
		return s, err
	}
	text, err := os.ReadFile(m.file(schemaFile))
	if err != nil {
		return s, err
	}
	// The bridge also leaves a project file, which nothing reads.
	return s, errors.Join(json.Unmarshal(text, &s), os.RemoveAll(m.file(pluginDir+"/Pulumi.yaml")))
}

// writeSDKs leaves each SDK ready for its language's package tool.
func (m module) writeSDKs(ctx context.Context) error {
	defer report.Busy(m.reporter, "writing the SDKs")()
	if err := m.generate(ctx, append([]string{"sdks", schemaFile, "sdk"}, m.project.Licences()...)...); err != nil {
		return err
	}
	return m.tidy(ctx, m.file("sdk/go"))
}

// generate runs the module's generator without the author's variables, which could end up in the schema as defaults.
func (m module) generate(ctx context.Context, args ...string) (err error) {
	home, err := private.NewTemp()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, home.Close()) }()
	m.reporter.Report(report.Trace{Text: filepath.Base(m.generator()) + " " + strings.Join(args, " ")})
	cmd := proc.Command(ctx, m.generator(), args...)
	cmd.Dir = m.dir
	cmd.Env = project.Environ().Bare().With(project.Env{
		// The bridge's own converter translates the examples in the docs. The other needs Pulumi, and a plugin.
		"PULUMI_CONVERT": "0",
		// The schema must not depend on the plugins that this machine has, or could fetch.
		"PULUMI_HOME": home.Dir,
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
	}).List()
	out, err := cmd.CombinedOutput()
	m.reporter.Report(report.Trace{Text: string(out)})
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return &report.Problem{
		What:   fmt.Sprintf("the bridge could not generate the %s: %v", args[0], err),
		Detail: causeIn(string(out)),
		Fix:    "Correct the provider, or its mapping in " + authorsFile + ". --verbose shows all that the bridge said.",
	}
}

var (
	firstError = regexp.MustCompile(`(?im)^(error|panic)`)
	// After an error, the bridge prints its statistics, the error again, and its usage.
	afterError = regexp.MustCompile(`(?s)\nAdditional example conversion.*?(\nerror: |$)|\nError: [^\n]*\nUsage:.*`)
)

// causeIn drops what the bridge prints around the cause of a failure.
func causeIn(output string) string {
	if at := firstError.FindStringIndex(output); at != nil {
		output = output[at[0]:]
	}
	return strings.TrimSpace(afterError.ReplaceAllString(output, "$1"))
}
