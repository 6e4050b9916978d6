package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// Fork returns the commit at which HEAD parted from another. If the history does not tell, that is the other itself.
func (r Repo) Fork(ctx context.Context, commit string) string {
	if fork, err := r.Run(ctx, "merge-base", commit, "HEAD"); err == nil {
		return fork
	}
	return commit
}

// Changed lists the files of the whole working tree that differ from a commit's, new and deleted ones included.
// Their paths lead from this folder's, which may be a link.
func (r Repo) Changed(ctx context.Context, commit string) (paths []string, err error) {
	prefix, err := r.Run(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	for _, args := range [][]string{
		{"-c", "diff.relative=false", "diff", "--name-only", "--no-renames", "-z", commit, "--"},
		{"ls-files", "--others", "--exclude-standard", "--full-name", "-z", "--", ":/"},
	} {
		out, err := r.Run(ctx, args...)
		if err != nil {
			return nil, err
		}
		for name := range strings.FieldsFuncSeq(out, func(c rune) bool { return c == 0 }) {
			relative, err := filepath.Rel(filepath.FromSlash("./"+prefix), filepath.FromSlash(name))
			if err != nil {
				return nil, err
			}
			paths = append(paths, filepath.Join(string(r), relative))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths))), nil
}

// Text returns what a commit has in a file, less any final line breaks. It is empty if the commit has no such file.
func (r Repo) Text(ctx context.Context, commit, path string) []byte {
	relative, _ := filepath.Rel(string(r), path)
	text, _ := r.Run(ctx, "cat-file", "blob", commit+":./"+filepath.ToSlash(relative))
	return []byte(text)
}
