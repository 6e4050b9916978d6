package edit

import (
	"golang.org/x/mod/modfile"

	"github.com/tfdev/tfdev/internal/report"
)

// EditGoMod changes the go.mod in the plan's folder, and formats it as the go command would. It leaves go.sum alone.
func (p *Plan) EditGoMod(change func(*modfile.File) error) error {
	const path = "go.mod"
	f := p.File(path)
	if f == nil {
		return &report.Problem{What: p.root + " has no go.mod", Fix: "give the folder of a provider's Go module"}
	}
	goMod, err := modfile.Parse(path, []byte(f.Text), nil)
	if err != nil {
		return &report.Problem{What: err.Error(), Fix: "fix go.mod first"}
	}
	if err := change(goMod); err != nil {
		return err
	}
	goMod.SortBlocks()
	goMod.Cleanup()
	return p.SetText(path, string(modfile.Format(goMod.Syntax)))
}
