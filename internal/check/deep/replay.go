package deep

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// writeReplay writes a workspace that shows a finding: the one block, and as much of the author's files as it needs.
func (r *run) writeReplay(f *finding.Finding, s *sighting) error {
	dir, err := r.replayDir(folderName(f))
	if err != nil {
		return err
	}
	shown := dir
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, dir); err == nil {
			shown = filepath.ToSlash(relative)
		}
	}
	shown = report.ShellWord(shown)
	blocks, hasTwoSteps := r.replayBlocks(s)
	f.Folder, f.Replay = dir, replayCommands(s, shown, hasTwoSteps)
	const heading = "# %s: %s\n#\n# To see it:\n#   %s\n# To destroy it: tfdev reset --workspace %s\n\n"
	reason, _, _ := strings.Cut(f.Reason, "\n")
	main := append(fmt.Appendf(nil, heading, f.Subject, reason, strings.Join(f.Replay, "\n#   "), shown), blocks...)
	config := r.Session.Config()
	files := map[string][]byte{
		"main.tf": main, "workspace.tf": config.Excerpt(main, dir), "terraform.tfvars": config.OpenValues(),
	}
	if hasTwoSteps {
		files["second.tfvars"] = []byte("tfdev_step = \"second\"\n")
	}
	for name, content := range files {
		if err := private.Write(filepath.Join(dir, name), content); err != nil {
			return err
		}
	}
	return nil
}

// replayCommands lists those that show a sighting. An apply alone shows only an error.
func replayCommands(s *sighting, dir string, hasTwoSteps bool) []string {
	commands := []string{"tfdev up --workspace " + dir}
	check := "tfdev check --workspace " + dir
	if hasTwoSteps {
		commands = append(commands, commands[0]+" --var tfdev_step=second")
		check += " --update " + dir + "/second.tfvars"
	}
	last := len(commands) - 1
	switch {
	case s.byImport, s.method == locate.ImportState, s.cause == finding.DeleteFails:
		return []string{check}
	case s.cause == finding.NeedlessReplace, s.cause == finding.Unsettled:
		commands[last] += " --plan"
	case s.problem == nil && !s.inResult, s.method == locate.Read && !s.inResult, s.cause == finding.KeptRefused:
		commands = append(commands, commands[last]+" --plan")
	}
	return commands
}

// replayDir returns a folder that no other finding has, and whose state holds no object from an earlier replay.
func (r *run) replayDir(name string) (string, error) {
	for n := 1; ; n++ {
		dir, err := private.Dir(r.Tools.Project.Root, "findings", strings.TrimSuffix(fmt.Sprint(name, "-", n), "-1"))
		if err != nil {
			return "", err
		}
		raw, _ := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
		state, err := tfstate.Parse(raw)
		isTaken := slices.ContainsFunc(r.Findings, func(f *finding.Finding) bool { return f.Folder == dir })
		if err == nil && len(state.Objects) == 0 && !isTaken {
			return dir, nil
		}
	}
}

func (r *run) replayBlocks(s *sighting) (text []byte, hasTwoSteps bool) {
	const name, spareName = "finding", "other"
	block := r.block(s.origin, s.word, s.second)
	if s.isOfPlainCopy() {
		block = r.CopyAfterSeed(s.origin.Seed, s.word, s.second)
	}
	block.Head[2] = name
	needsSpare := false
	block.Refer = func(link probe.Link, elsewhere bool) string {
		if !elsewhere {
			return referenceTo(link)
		}
		needsSpare = true
		return link.To.Type + "." + spareName + "." + link.Attribute
	}
	var others [][]byte
	switch p := s.unknown; {
	case p == nil && s.first != cty.NilVal:
		block.Values, block.Second, hasTwoSteps = s.first, s.second, true
	case p == nil:
	case p.provider != nil:
		return slices.Concat(r.unknownConfiguration(p), []byte("\n"+probe.UnknownSource)), false
	case p.exists:
		block.Unknown, hasTwoSteps = p.path, true
		others = append(others, []byte(probe.UnknownAtEachStep))
	default:
		block.Unknown = p.path
		others = append(others, []byte(probe.UnknownSource))
	}
	text = block.HCL()
	if spare := r.spareOf(s.argument); needsSpare {
		second := r.block(spare, s.word+spareEnding, spare.BaseWith(spare.advice))
		second.Head[2] = spareName
		others = append(others, second.HCL())
	}
	if s.dependent != nil {
		others = append(others, r.dependentBlock(s, name))
	}
	if hasTwoSteps {
		others = append(others, []byte(probe.StepVariable))
	}
	for _, other := range others {
		text = slices.Concat(text, []byte("\n"), other)
	}
	return text, hasTwoSteps
}

// dependentBlock writes the object that a sighting's step replaces, with its reference to the block of that name.
func (r *run) dependentBlock(s *sighting, name string) []byte {
	child := s.dependent
	block := r.PlainCopy(child.Seed, s.word, child.BaseWith(child.advice))
	block.Head[2] = "replaced"
	block.Refer = func(link probe.Link, _ bool) string {
		if link.To.Type == s.origin.Object.Type {
			return link.To.Type + "." + name + "." + link.Attribute
		}
		return referenceTo(link)
	}
	return block.HCL()
}

// referenceTo writes a link as the author would. It is empty for an object in a module, which no reference reaches.
func referenceTo(link probe.Link) string {
	if len(tfconf.ParseAddress(link.To.Address)) != 2 {
		return ""
	}
	return link.To.Address + "." + link.Attribute
}
