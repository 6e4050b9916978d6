package docs

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A pipeline is a Go file whose go:generate lines run tfplugindocs.
type pipeline struct{ file, text string }

var (
	mentionsTool  = regexp.MustCompile(`(?m)^//go:generate .*tfplugindocs`)
	callsBareTool = regexp.MustCompile(`(?m)^(//go:generate (?:.*[ /])?tfplugindocs(?:@\S+)?)( -|[ \t]*$)`)
	callsTool     = regexp.MustCompile(`(?m)^(//go:generate (?:.*[ /])?tfplugindocs(?:@\S+)? (?:generate|validate))\b`)
	callsEngine   = regexp.MustCompile(`(?m)^//go:generate terraform `)
	needsNewerGo  = regexp.MustCompile(`requires go >= .*GOTOOLCHAIN=`)
	generateLines = regexp.MustCompile(`(?m)^(//go:generate .*|package \w+)`)
)

// findPipeline returns nil for a provider that has none.
func findPipeline(root string) (found *pipeline, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, name == ".":
			return nil //nolint:nilerr // A folder that cannot be read has no pipeline to run.
		case entry.IsDir() && isOutsideTheSource(entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !strings.HasSuffix(name, ".go") || strings.HasPrefix(entry.Name(), "_"):
			return nil
		}
		file := filepath.Join(root, name)
		content, err := os.ReadFile(file)
		// Most files fail this quick test, which spares them the regexp.
		if err != nil || !bytes.Contains(content, []byte("tfplugindocs")) {
			return err
		}
		if text := normalised(string(content)); mentionsTool.MatchString(text) {
			found = &pipeline{file: file, text: text}
			return fs.SkipAll
		}
		return nil
	})
	return found, err
}

func isOutsideTheSource(folder string) bool {
	return strings.HasPrefix(folder, ".") || slices.Contains([]string{"vendor", "testdata", "node_modules"}, folder)
}

// runPipeline returns the pages that the pipeline makes, and puts back those that were there.
func (j Job) runPipeline(ctx context.Context, p *pipeline, scratch string, old pages) (pages, error) {
	root, dir, file := j.Project.Root, filepath.Dir(p.file), filepath.Base(p.file)
	rel, _ := filepath.Rel(root, p.file)
	report.Notef(j.Reporter, "running the provider's own go:generate lines in %s", filepath.ToSlash(rel))
	defer report.Busy(j.Reporter, "generating the pages")()

	flags, err := j.pipelineFlags(p, scratch, old)
	if err != nil {
		return nil, err
	}
	if len(flags) > 0 {
		// go generate runs a file's lines in its folder, so the copy has to be there.
		file = "tfdev_generate.go"
		if err := os.WriteFile(filepath.Join(dir, file), []byte(p.rewrite(j.Engine.Path, flags)), 0o600); err != nil {
			return nil, err
		}
		defer func() { _ = os.Remove(filepath.Join(dir, file)) }()
	}

	if err := backUpPages(root, old); err != nil {
		return nil, err
	}
	path := project.Env{"PATH": filepath.Dir(j.Engine.Path) + string(os.PathListSeparator) + os.Getenv("PATH")}
	output, runErr := run(ctx, j.Reporter, dir, path, "go", "generate", file)
	if runErr != nil && needsNewerGo.MatchString(output) {
		// Only now, as auto also heeds a toolchain line that the Go at hand would do without.
		output, runErr = run(ctx, j.Reporter, dir, path.With(anyToolchain), "go", "generate", file)
	}
	fresh, restoreErr := restorePages(root, old)
	if runErr != nil {
		const fix = "Correct that step. No page was changed."
		runErr = failure(ctx, "go generate failed in "+filepath.ToSlash(rel), output, runErr, fix)
	}
	return fresh, errors.Join(runErr, restoreErr)
}

// pipelineFlags returns what the pipeline's tfplugindocs must be told, which is mostly nothing.
func (j Job) pipelineFlags(p *pipeline, scratch string, old pages) (flags []string, err error) {
	root, skip := j.Project.Root, j.unreported()
	// It takes the name from the folder, which a rename or a clone may have left different.
	if filepath.Base(root) != plugin.Prefix+j.Project.Name && !strings.Contains(p.text, "-provider-name") {
		name := plugin.Prefix + j.Project.Name
		if old.title(j.Project.Name) == j.Project.Name {
			name = j.Project.Name
		}
		flags = []string{"--provider-name", name}
	}
	// Given no schema, it would download Terraform. Templates of kinds that the engine does not report would fail.
	needsOurSchema := j.Engine.Kind == engine.Tofu || slices.ContainsFunc(templatesIn(root), skip.coversTemplate)
	if !needsOurSchema {
		return flags, nil
	}
	schemaFile, err := j.writeSchema(scratch, skip)
	if err != nil {
		return nil, err
	}
	flags = append(flags, "--providers-schema", schemaFile)
	// The pipeline may name its own templates, and validate does not take the flag.
	if strings.Contains(p.text, "-website-source-dir") || strings.Contains(p.text, " validate") {
		return flags, nil
	}
	templates, _ := filepath.Rel(root, filepath.Join(scratch, "templates"))
	return append(flags, "--website-source-dir", templates), j.copyTemplates(filepath.Join(root, templates), skip)
}

// rewrite returns the pipeline with this engine for terraform, and more flags, in pairs, for tfplugindocs.
func (p *pipeline) rewrite(enginePath string, flags []string) string {
	// go generate expands variables, and so does a regexp's replacement.
	quote := func(text string) string { return strconv.Quote(strings.ReplaceAll(text, "$", "$${DOLLAR}")) }
	text := "//go:build ignore\n\n" + strings.Join(generateLines.FindAllString(p.text, -1), "\n") + "\n"
	text = callsBareTool.ReplaceAllString(text, "${1} generate${2}")
	more := ""
	for pair := range slices.Chunk(flags, 2) {
		more += " " + pair[0] + " " + quote(pair[1])
	}
	text = callsTool.ReplaceAllString(text, "${1}"+more)
	return callsEngine.ReplaceAllString(text, "//go:generate "+quote(enginePath)+" ")
}
