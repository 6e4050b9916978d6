package testenv

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/textfile"
)

// LockPath is the dependency lock file, which need not exist.
func (w *Workspace) LockPath() string { return filepath.Join(w.Dir, ".terraform.lock.hcl") }

// RemoveLockEntries drops the entries of providers, each named by its full
// address, and the lock file itself when nothing else is in it.
func (w *Workspace) RemoveLockEntries(addresses ...string) error {
	return w.editLock(addresses, (*hclwrite.Body).RemoveBlock)
}

// UnpinLockEntries drops only the checksums of those entries. The engine then
// takes any build of the locked version, with no init.
func (w *Workspace) UnpinLockEntries(addresses ...string) error {
	return w.editLock(addresses, func(_ *hclwrite.Body, entry *hclwrite.Block) bool {
		return entry.Body().RemoveAttribute("hashes") != nil
	})
}

// A lockEdit changes one entry of a lock file, and reports whether that made a difference.
type lockEdit func(file *hclwrite.Body, entry *hclwrite.Block) (changed bool)

func (w *Workspace) editLock(addresses []string, edit lockEdit) error {
	src, err := os.ReadFile(w.LockPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	file, diags := hclwrite.ParseConfig(textfile.Decode(src), w.LockPath(), hcl.InitialPos)
	if diags.HasErrors() {
		return fmt.Errorf("the lock file does not parse; correct it, or restore it from version control: %w", diags)
	}
	changed := false
	for _, entry := range file.Body().Blocks() {
		named := func(address string) bool { return strings.EqualFold(address, strings.Join(entry.Labels(), " ")) }
		if entry.Type() == "provider" && slices.ContainsFunc(addresses, named) {
			edited := edit(file.Body(), entry)
			changed = changed || edited
		}
	}
	switch {
	case !changed:
		return nil
	case len(file.Body().Blocks()) == 0:
		return os.Remove(w.LockPath())
	}
	return private.Write(w.LockPath(), hclwrite.Format(file.Bytes()))
}
