package packaging

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

// These are only where a module starts: its author may upgrade them. .ci/pulumi/go.mod has the same.
const (
	bridgeModule  = "github.com/pulumi/pulumi-terraform-bridge/v3"
	bridgeVersion = "v3.133.0"
	// The bridge compiles only against Pulumi's fork of the plugin SDK, whatever the provider is written with.
	sdkFork        = "github.com/pulumi/terraform-plugin-sdk/v2"
	sdkForkVersion = "v2.0.0-20260318212141-5525259d096b"
)

const (
	// ownMark, in a go.mod, tells a folder that tfdev may write in from any other.
	ownMark    = "// Started by `tfdev pulumi package`."
	firstGoMod = ownMark + "\nmodule m\n\ngo 1.25.9\n\nrequire " + bridgeModule + " " + bridgeVersion + "\n\n" +
		"replace " + sdkModule + " => " + sdkFork + " " + sdkForkVersion + "\n"
	// copiedMark ends each replace line that follows the provider's go.mod.
	copiedMark = "// kept by tfdev"
)

// path is below the provider's own, which lets the module import the provider's internal packages.
func (m module) path() string { return m.project.Module + "/" + defaultDir }

// goMod gives the module's go.mod, with what must follow the provider's brought up to date.
func (m module) goMod() ([]byte, error) {
	own, err := readGoMod(m.dir)
	if errors.Is(err, os.ErrNotExist) {
		own, err = modfile.Parse("go.mod", []byte(firstGoMod), nil)
	}
	if err != nil {
		return nil, err
	}
	provider, err := readGoMod(m.project.Root)
	if err != nil {
		return nil, err
	}
	for _, line := range own.Replace {
		if suffix := line.Syntax.Suffix; len(suffix) > 0 && suffix[0].Token == copiedMark {
			err = errors.Join(err, own.DropReplace(line.Old.Path, line.Old.Version))
		}
	}
	// go heeds only the replace lines of the module that it builds.
	whole := &modfile.Replace{}
	whole.Old.Path, whole.New.Path = m.project.Module, "."
	for _, line := range append(provider.Replace, whole) {
		if line.Old.Path == sdkModule {
			m.reporter.Report(&report.Problem{
				Warning: true,
				What:    "the provider replaces the plugin SDK, but the Pulumi plugin must be built with Pulumi's fork",
			})
			continue
		}
		err = errors.Join(err, copyReplace(own, line, m.project.Root, m.dir))
	}
	err = errors.Join(err, own.AddModuleStmt(m.path()))
	own.SortBlocks()
	own.Cleanup()
	return modfile.Format(own.Syntax), err
}

// copyReplace adds a line of the go.mod in the folder from to that in the folder to, unless the author has one there.
func copyReplace(goMod *modfile.File, line *modfile.Replace, from, to string) error {
	for _, have := range goMod.Replace {
		if have.Old == line.Old {
			return nil
		}
	}
	err := goMod.AddReplace(line.Old.Path, line.Old.Version, rebase(line, from, to), line.New.Version)
	goMod.Replace[len(goMod.Replace)-1].Syntax.Suffix = []modfile.Comment{{Token: copiedMark, Suffix: true}}
	return err
}

// rebase gives a replacement of the go.mod in one folder as one in another must write it.
func rebase(line *modfile.Replace, from, to string) string {
	if line.New.Version != "" || filepath.IsAbs(line.New.Path) {
		return line.New.Path
	}
	target := relative(to, project.Abs(from, line.New.Path))
	if modfile.IsDirectoryPath(target) {
		return target
	}
	return "./" + path.Clean(target)
}

func readGoMod(dir string) (*modfile.File, error) {
	name := filepath.Join(dir, "go.mod")
	text, err := textfile.Read(name, textfile.MiB)
	if err != nil {
		return nil, err
	}
	parsed, err := modfile.Parse(name, text, nil)
	if err != nil {
		return nil, &report.Problem{What: err.Error(), Fix: "Correct the file."}
	}
	return parsed, nil
}

// isOwn reports whether tfdev started the module in a folder.
func isOwn(dir string) bool {
	text, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	return strings.Contains(string(text), ownMark)
}
