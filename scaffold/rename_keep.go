package scaffold

import (
	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/rename"
)

// RenameResourceKeepingOld is [RenameResource] for a type that has users. The old name stays
// as a deprecated alias, and the new one gets a MoveState that takes the old one's state.
// It refuses a type that is written with SDKv2.
func RenameResourceKeepingOld(root, oldName, newName string) (*Plan, error) {
	return planEdit(root, func(code *codebase.Codebase) error { return rename.TypeKeepingOld(code, oldName, newName) })
}
