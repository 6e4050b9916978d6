package codebase

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/git"
)

// InitRepository makes a folder a git repository, unless it is in one already or git is not installed.
func InitRepository(ctx context.Context, dir string) (isMade bool, err error) {
	// Git itself would deny a repository that belongs to another user.
	for at, below := resolved(dir), ""; at != below; at, below = filepath.Dir(at), at {
		if edit.Exists(filepath.Join(at, ".git")) {
			return false, nil
		}
	}
	// The flag outranks a GIT_DIR that names some other repository.
	_, err = git.Repo(dir).Run(ctx, "--git-dir=.git", "init", "--quiet")
	if errors.Is(err, exec.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}
