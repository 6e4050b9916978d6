package testenv

import (
	"bytes"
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
)

// LockPath is the dependency lock file, which need not exist.
func (w *Workspace) LockPath() string { return filepath.Join(w.Dir, ".terraform.lock.hcl") }

// RemoveLockEntries drops the entries of providers, each named by its full
// address, and the lock file itself when nothing else is in it.
func (w *Workspace) RemoveLockEntries(addresses ...string) error {
	return w.editLock(addresses, func(file *hclwrite.Body, entry *hclwrite.Block) bool { return file.RemoveBlock(entry) })
}

// UnpinLockEntries drops only the checksums of those entries. The engine then
// takes any build of the locked version, with no init.
func (w *Workspace) UnpinLockEntries(addresses ...string) error {
	return w.editLock(addresses, func(_ *hclwrite.Body, entry *hclwrite.Block) bool {
		return entry.Body().RemoveAttribute("hashes") != nil
	})
}

func (w *Workspace) editLock(addresses []string, edit func(file *hclwrite.Body, entry *hclwrite.Block) (changed bool)) error {
	src, err := os.ReadFile(w.LockPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	file, diags := hclwrite.ParseConfig(bytes.TrimPrefix(src, []byte("\ufeff")), w.LockPath(), hcl.InitialPos)
	if diags.HasErrors() {
		return fmt.Errorf("the lock file does not parse; correct it, or restore it from version control: %w", diags)
	}
	changed := false
	for _, entry := range file.Body().Blocks() {
		named := func(address string) bool { return strings.EqualFold(address, strings.Join(entry.Labels(), " ")) }
		if entry.Type() == "provider" && slices.ContainsFunc(addresses, named) {
			changed = edit(file.Body(), entry) || changed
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
