package generate

import (
	"maps"
	"path"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/apigen"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/merge"
	"github.com/tfdev/tfdev/internal/report"
)

// versions are the texts of one file: as last generated, as the author has it, and as now generated.
// Each is empty where there is no such file.
type versions struct{ base, mine, theirs string }

// settle gives the text that a file is to have, which is empty if it is to be absent. Where the two sides conflict,
// that is the author's.
func settle(name string, v versions) (text string, conflicts []merge.Conflict) {
	isUntouched := v.mine != "" && asKept(name, v.mine) == v.base
	isUnchanged := v.theirs != "" && asKept(name, v.theirs) == v.base
	switch {
	case isUntouched, v.mine == v.theirs, v.mine == "" && v.base == "":
		return v.theirs, nil
	case isUnchanged, v.mine == "", name == apigen.WorkspaceFile:
		return v.mine, nil
	case name == apigen.SettingsFile:
		if text, isSettled := settleSettings(v); isSettled {
			return text, nil
		}
		return v.mine, []merge.Conflict{{}}
	case v.theirs == "" || v.base == "" || isPage(name):
		return v.mine, []merge.Conflict{{}}
	case path.Ext(name) == ".go":
		return merge.Go(v.base, v.mine, v.theirs)
	}
	return merge.Text(v.base, v.mine, v.theirs)
}

// merge plans each file that was or is generated, and the new base. Its error has every conflict.
func (j Job) merge(plan *edit.Plan, base, files apigen.Files) error {
	all := maps.Clone(base)
	maps.Copy(all, files)
	var problems report.Problems
	hasStalePage := false
	for _, name := range all.Paths() {
		v := versions{base: base[name], theirs: files[name]}
		if f := plan.File(name); f != nil {
			v.mine = f.Text
		}
		text, conflicts := settle(name, v)
		switch {
		case len(conflicts) == 0:
		case isPage(name):
			hasStalePage = true
		case name == apigen.SettingsFile:
			plan.Warn("%s stays as you have it. For `tfdev check`, it needs these lines:\n%s", name, v.theirs)
		case j.KeepMine && (v.base != "" || len(base) == 0):
		default:
			for _, conflict := range conflicts {
				problems = append(problems, j.conflictProblem(name, v, conflict))
			}
		}
		if err := setFile(plan, name, text); err != nil {
			return err
		}
	}
	if hasStalePage {
		plan.Warn("Pages that you changed stay as they are. Run `tfdev docs` to bring them up to date.")
	}
	if err := problems.Err(); err != nil {
		return err
	}
	return setFile(plan, baseName, formatBase(files))
}

// setFile deletes a file that is to have no text.
func setFile(plan *edit.Plan, name, text string) error {
	switch f := plan.File(name); {
	case f == nil && text == "", f != nil && f.Text == text:
		return nil
	case f == nil:
		return plan.Create(name, text)
	case text == "":
		return plan.Delete(name)
	}
	return plan.SetText(name, text)
}

func (j Job) conflictProblem(name string, v versions, conflict merge.Conflict) *report.Problem {
	place := report.Place{File: filepath.Join(j.Root, filepath.FromSlash(name)), Line: conflict.Line}
	switch {
	case v.theirs == "":
		return &report.Problem{
			What: "you changed " + name + ", which is no longer generated", Place: place,
			Fix: "Nothing was written. Delete the file, or keep it as your own with `tfdev generate --keep-mine`.",
		}
	case v.base == "":
		return &report.Problem{
			What: name + " exists, and " + baseName + " does not say that it was generated", Place: place,
			Fix: "Nothing was written. Move the file away, or restore " + baseName + " from git.",
		}
	}
	var detail strings.Builder
	for _, side := range [][2]string{
		{"it was generated as", conflict.Base}, {"you have", conflict.Mine}, {"it is now generated as", conflict.Theirs},
	} {
		detail.WriteString(side[0] + ":\n")
		for line := range strings.Lines(side[1]) {
			detail.WriteString("  │ " + strings.ReplaceAll(line, "\t", "  "))
		}
	}
	return &report.Problem{
		What: "your edit conflicts with the new code", Detail: strings.TrimSpace(detail.String()), Place: place,
		Fix: "Nothing was written. Undo that edit and make it again afterwards, or run `tfdev generate --keep-mine`.",
	}
}
