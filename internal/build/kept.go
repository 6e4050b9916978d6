package build

import (
	"os"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
)

// Path is where go's latest development build of the target is kept between runs. It is always a whole one.
func (t Target) Path() string {
	return filepath.Join(t.Root, private.Name, "bin", t.Platform.Exe(plugin.Prefix+t.Name))
}

// A receipt says which compiled packages the binary at Target.Path was linked from.
type receipt struct {
	private.Format
	Packages string `json:"packages"`
	ID       string `json:"id"`
}

func (t Target) receiptPath() string { return t.Path() + ".json" }

// reuseKeptBuild puts the binary at Target.Path at out, if it was linked from the packages with this digest.
func (t Target) reuseKeptBuild(digest, out string) (id string, reused bool) {
	kept, err := private.Load[receipt](t.receiptPath())
	if err != nil || kept.Packages != digest {
		return "", false
	}
	if err := plugin.Link(t.Path(), out); err != nil {
		return "", false
	}
	if id, _ := plugin.ID(out); id == kept.ID {
		return id, true
	}
	_ = os.Remove(out) // go build replaces it in any case.
	return "", false
}
