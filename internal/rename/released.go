package rename

import (
	"context"
	"fmt"
	"slices"
	"strings"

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

// releasedWarning says what a type's users will have to do, as far as the type lets them.
func releasedWarning(tag string, components []source.Component, newType string) string {
	const (
		withoutState = "%[1]s was released in %[2]s: its users' configurations will break until they write %[3]s."
		withState    = "%[1]s was released in %[2]s: its users' state will break. "
		move         = "To move it, rename with --keep-old, which gives %[3]s a MoveState method, " +
			"so that they can write moved { from = %[1]s.NAME, to = %[3]s.NAME }. "
		keep = "SDKv2 cannot move state to another type: to spare them, keep %[1]s in ResourcesMap too, " +
			"with a DeprecationMessage. "
		reimport = "Otherwise they run `terraform state rm %[1]s.NAME` and `terraform import %[3]s.NAME ID`, " +
			"and lose any value that the API does not return%[4]s. "
		noImport = "There is no other way, as tfdev finds no import in it: " +
			"an object that is removed from the state is lost, with any secret that only the state holds. "
		major = "Release it as a new major version."
	)
	oldType := components[0].Name
	i := slices.IndexFunc(components, func(c source.Component) bool { return c.Kind == spec.Resource })
	if i < 0 {
		return fmt.Sprintf(withoutState, oldType, tag, newType)
	}
	resource := components[i]
	best, otherwise := move, reimport
	if !resource.IsFramework() {
		best = keep
	}
	if !hasImport(resource) {
		otherwise = noImport
	}
	var secrets string
	if names := sensitiveAttributes(resource); len(names) > 0 {
		secrets = ", which may include " + strings.Join(names, ", ")
	}
	return fmt.Sprintf(withState+best+otherwise+major, oldType, tag, newType, secrets)
}

func releasedProviderWarning(tag string, provider *source.Provider, newName string) string {
	warning := fmt.Sprintf("%s was released as %s. To its users %s is a new provider with new types: "+
		"their state will not load until they import each object again, or you give its type a MoveState method.",
		tag, provider.Prefix, newName)
	var without []string
	for _, c := range provider.Components {
		if c.Kind == spec.Resource && !hasImport(c) {
			without = append(without, c.Name)
		}
	}
	if len(without) > maxTypesListed {
		without = append(without[:maxTypesListed], "more")
	}
	if len(without) > 0 {
		warning += " tfdev finds no import in these, so only MoveState keeps their objects: " +
			strings.Join(without, ", ") + "."
	}
	return warning
}

func hasImport(resource source.Component) bool { return resource.Method("ImportState").Node != nil }

func sensitiveAttributes(resource source.Component) []string {
	if !resource.IsFramework() {
		return nil
	}
	var names []string
	attributes, _ := resource.Attributes()
	for _, a := range attributes {
		if a.Sensitive {
			names = append(names, a.Name)
		}
	}
	return names
}
