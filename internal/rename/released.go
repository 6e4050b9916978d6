package rename

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// releaseTags lists the version tags that hold this module, newest first. Without git or a repository there are none.
func releaseTags(ctx context.Context, root string) []string {
	repo := git.Repo(root)
	tags := repo.Versions(ctx)
	if len(tags) == 0 {
		return nil
	}
	// The tags may be those of a repository that the provider merely sits in.
	if _, err := repo.Run(ctx, "cat-file", "-e", "refs/tags/"+tags[0]+":./go.mod"); err != nil {
		return nil
	}
	return tags
}

const maxTagsSearched = 20

// releasedIn gives the newest tag whose code spells out the name that some components share, or "".
func releasedIn(ctx context.Context, root string, components []source.Component) string {
	grep := []string{"grep", "--quiet", "--fixed-strings", "-e", `"` + components[0].Name + `"`}
	for _, c := range components {
		grep = append(grep, "-e", c.Literal.Value)
	}
	tags := releaseTags(ctx, root)
	for _, tag := range tags[:min(len(tags), maxTagsSearched)] {
		args := slices.Concat(grep, []string{"refs/tags/" + tag, "--", "*.go", ":!*_test.go"})
		if _, err := git.Repo(root).Run(ctx, args...); err == nil {
			return tag
		}
	}
	return ""
}

func releasedWarning(tag string, components []source.Component, newType string) string {
	const (
		withoutState = "%[1]s was released in %[2]s: its users' configurations will break until they write %[3]s."
		withState    = "%[1]s was released in %[2]s: its users' state will break. " +
			"To move it, give %[3]s a MoveState method (framework only), " +
			"so that they can write moved { from = %[1]s.NAME, to = %[3]s.NAME }. " +
			"Otherwise they run `terraform state rm %[1]s.NAME` and `terraform import %[3]s.NAME ID`. " +
			"Release it as a new major version."
	)
	oldType := components[0].Name
	if slices.ContainsFunc(components, func(c source.Component) bool { return c.Kind == spec.Resource }) {
		return fmt.Sprintf(withState, oldType, tag, newType)
	}
	return fmt.Sprintf(withoutState, oldType, tag, newType)
}
