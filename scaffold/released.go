package scaffold

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfdev/tfdev/internal/git"
)

// releaseTags lists the version tags that hold this module, newest first.
// Without git or a repository there are none.
func releaseTags(ctx context.Context, root string) []string {
	tags := git.Repo(root).Versions(ctx)
	if len(tags) > 0 {
		// The tags may be those of a repository that the provider merely sits in.
		if _, err := git.Repo(root).Run(ctx, "cat-file", "-e", "refs/tags/"+tags[0]+":./go.mod"); err != nil {
			return nil
		}
	}
	return tags
}

// releasedIn gives the newest tag whose code spells out the type's name, or "".
func releasedIn(ctx context.Context, root string, renamed []component) string {
	const recent = 20
	args := []string{"grep", "--quiet", "--fixed-strings", "-e", `"` + renamed[0].name + `"`}
	for _, c := range renamed {
		args = append(args, "-e", c.literal.Value)
	}
	tags := releaseTags(ctx, root)
	for _, tag := range tags[:min(len(tags), recent)] {
		if _, err := git.Repo(root).Run(ctx, slices.Concat(args, []string{"refs/tags/" + tag, "--", "*.go", ":!*_test.go"})...); err == nil {
			return tag
		}
	}
	return ""
}

func releasedWarning(tag string, renamed []component, newType string) string {
	oldType := renamed[0].name
	if !slices.ContainsFunc(renamed, func(c component) bool { return c.kind == Resource }) {
		return fmt.Sprintf("%s was released in %s: its users' configurations will break until they write %s.", oldType, tag, newType)
	}
	return fmt.Sprintf("%[1]s was released in %[2]s: its users' state will break. To move it, give %[3]s a MoveState method "+
		"(framework only), so that they can write moved { from = %[1]s.NAME, to = %[3]s.NAME }. Otherwise they run "+
		"`terraform state rm %[1]s.NAME` and `terraform import %[3]s.NAME ID`. Release it as a new major version.", oldType, tag, newType)
}
